from collections.abc import Iterator
from typing import Any

import pandas as pd
from django.db.models import F
from django.db.models.signals import post_save

from modeling import frames
from modeling.signals import job_refreshed
from surveillance.accounts.models import User
from surveillance.accounts.roles import Right
from surveillance.alerts.episodes import review_job
from surveillance.alerts.models import Delivery, Episode
from surveillance.alerts.subscriptions import subscribe_newcomer
from surveillance.sources.datasets import Export, exports
from surveillance.today.navigation import Section, sections
from surveillance.today.panels import Panel, panels

SHOWN_TODAY = 3


def open_alerts(user: User) -> dict[str, Any] | None:
    episodes = Episode.objects.visible_to(user).open().urgent()
    unseen_first = F("acknowledged_at").asc(nulls_first=True)
    gravest = episodes.gravest_first(unseen_first).select_related("acknowledged_by")
    count, failing = episodes.count(), Delivery.objects.failing(user).count()
    if not (count or failing):
        return None
    return {"episodes": gravest[:SHOWN_TODAY], "count": count, "failing": failing}


def export(user: User | None) -> Iterator[pd.DataFrame]:
    """Nobody, which is the command line, sees every rule."""
    visible = Episode.objects.visible_to(user) if user else Episode.objects.all()
    episodes = visible.annotate(location=F("place__code"))
    columns = [
        "id",
        "rule_name",
        "location",
        "title",
        "level",
        "predicted",
        "reason",
        "started_on",
        "ended_on",
        "withdrawn",
    ]
    yield frames.select(episodes, columns).rename(columns={"rule_name": "rule"})


job_refreshed.connect(review_job)
post_save.connect(subscribe_newcomer, User)
exports.register(
    Export("alerts", Right.SEE_ALERTS, lambda _: export(None), estimated=True, seen_by=export)
)
sections.register(Section("alerts", "Alerts", Right.SEE_ALERTS, order=30))
panels.register(Panel("alerts/panel.html", Right.SEE_ALERTS, open_alerts, order=10))
