from typing import Any

from modeling.estimates import Provenance
from surveillance.accounts.models import User
from surveillance.accounts.roles import Right
from surveillance.flu.panels import most_pressing
from surveillance.today.panels import Panel, chapters

MOST_PLACES = 12


def flu_this_week(user: User) -> dict[str, Any] | None:
    chapter = most_pressing(MOST_PLACES)
    return chapter | {"provenance": Provenance.of("flu")} if chapter.get("summary") else None


chapters.register(Panel("bulletin/flu.html", Right.SEE_SIGNALS, flu_this_week, order=20))
