from typing import Any

from surveillance.accounts.models import User
from surveillance.accounts.roles import Right
from surveillance.today.navigation import Section, sections
from surveillance.today.panels import Panel, panels
from surveillance.training.standing import standings


def models_needing_attention(user: User) -> dict[str, Any] | None:
    jobs = [job for job in standings(user).values() if job.needs_attention]
    return {"jobs": jobs} if jobs else None


sections.register(Section("models", "Models", Right.SEE_MODELS, order=70))
panels.register(Panel("training/panel.html", Right.TRAIN, models_needing_attention, order=5))
