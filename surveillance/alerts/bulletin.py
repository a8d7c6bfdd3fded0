from datetime import timedelta
from typing import Any

from django.db.models import F, Q
from django.utils import timezone

from surveillance.accounts.models import User
from surveillance.accounts.roles import Right
from surveillance.alerts.models import Episode
from surveillance.alerts.rules import rules
from surveillance.today.panels import Panel, chapters

MOST_ALERTS = 8


def alerts_this_week(user: User) -> dict[str, Any] | None:
    recent = Q(ended_on=None) | Q(ended_on__gte=timezone.localdate() - timedelta(weeks=1))
    # A bulletin is passed around, so it leaves out alerts that name a business.
    urgent = [rule.name for rule in rules if rule.urgent and rule.right == Right.SEE_SIGNALS]
    episodes = Episode.objects.visible_to(user).filter(
        recent, rule_name__in=urgent, withdrawn=False
    )
    found = list(episodes.gravest_first(F("ended_on").desc(nulls_first=True)))
    still_open = sum(not episode.ended_on for episode in found)
    counts = {"count": len(found), "open": still_open, "closed": len(found) - still_open}
    return {"shown": found[:MOST_ALERTS], **counts} if found else None


chapters.register(Panel("bulletin/alerts.html", Right.SEE_ALERTS, alerts_this_week, order=10))
