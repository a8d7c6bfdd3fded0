from typing import Any

from django.conf import settings

from modeling.models import Deployment, Run
from surveillance.accounts.models import User
from surveillance.accounts.roles import Right
from surveillance.alerts.rules import rules
from surveillance.sources.connectors.catalog import starters
from surveillance.sources.connectors.models import FirstRun
from surveillance.sources.connectors.staleness import STALE_FEED
from surveillance.sources.models import Import
from surveillance.today.panels import Panel, panels


def ways_to_start(user: User) -> dict[str, Any] | None:
    """Offered while the site is empty, and for as long as one is unfinished."""
    if settings.DEMO:
        return None
    begun = FirstRun.objects.filter(needed__isnull=False).exclude(run__status=Run.Status.SUCCEEDED)
    unfinished = {each.pk for each in begun.distinct() if not Deployment.of(each.starter.job).live}
    empty = not Import.objects.filter(status=Import.Status.PUBLISHED).exists()
    return {"starters": list(starters), "unfinished": unfinished} if empty or unfinished else None


rules.register(STALE_FEED)
panels.register(Panel("feeds/panel.html", Right.LOAD_DATA, ways_to_start, order=-1))
