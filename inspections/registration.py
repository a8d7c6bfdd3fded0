from typing import Any

from django.db.models import Count, Q
from django.utils import timezone

from inspections import backtest, dispatching, ranking, stores
from inspections.models import Dispatch
from inspections.readers import READERS
from modeling.recipes import Metric, Recipe, recipes
from modeling.venues import catalog
from surveillance.accounts.models import User
from surveillance.accounts.roles import Right
from surveillance.backtests import backtests
from surveillance.sources.datasets import Dataset, Export, datasets, exports
from surveillance.today.navigation import Section, sections
from surveillance.today.panels import Panel, panels

SHOWN_TODAY = 5


def my_visits(user: User) -> dict[str, Any] | None:
    mine = dispatching.visible_to(user).open().filter(inspector=user)
    waiting = list(mine.order_by("due_on", "position"))
    return {"waiting": waiting} if waiting or not user.can(Right.DISPATCH) else None


def venues_today(user: User) -> dict[str, Any]:
    unsent = ranking.RankFilter({"dispatched": "false"}, ranking.ranked()).qs
    late = Q(due_on__lt=timezone.localdate())
    return {
        "as_of": stores.present(),
        "top": list(unsent[:SHOWN_TODAY]),
        **Dispatch.objects.open().aggregate(open=Count("pk"), overdue=Count("pk", filter=late)),
    }


datasets.register(
    Dataset(
        stores.VENUES,
        "Food venues",
        READERS,
        export="venues",
        columns="venue_id, name, address, city, postal_code, latitude, longitude, cuisine, …",
    ),
    Dataset(
        stores.INSPECTIONS,
        "Inspections",
        READERS,
        export="inspections",
        columns="inspection_id, venue_id, date, kind, score, grade, failed, …",
    ),
    Dataset(
        stores.COMPLAINTS,
        "Complaints",
        READERS,
        export="complaints",
        columns="complaint_id, received_at, descriptor, address, latitude, longitude",
    ),
)
exports.register(
    Export("venues", Right.SEE_VENUES, stores.VENUES.tidy),
    Export("inspections", Right.SEE_VENUES, stores.INSPECTIONS.tidy),
    Export("complaints", Right.DISPATCH, stores.COMPLAINTS.tidy),  # they can hold personal details
    Export("ranking", Right.SEE_VENUES, lambda _: ranking.export(ranking.ranked()), estimated=True),
)
recipes.register(
    Recipe(
        "venues",
        "Venues",
        models={name: model.summary for name, model in catalog.MODELS.items()},
        default=catalog.DEFAULT,
        baseline=catalog.BASELINE,
        metric=Metric(
            "auc",
            "AUC",
            "how often a venue that fails is ranked above one that passes; 0.5 is chance",
            higher_is_better=True,
        ),
        score_labels={
            "auc": "AUC",
            "lift_top_tenth": "Failures in the top tenth, as a multiple of the average",
            "days_sooner": "Days sooner that failures would be found",
            "rows": "Inspections scored",
        },
        datasets=("venues", "inspections", "complaints"),
        trainer="inspections.trainer.VenueTrainer",
        page="venues",
    )
)
backtests.register(backtest.VENUES)
sections.register(
    Section("venues", "Venues", Right.SEE_VENUES, order=40),
    Section("board", "Dispatch", Right.DISPATCH, order=50),
    Section("my-visits", "My visits", Right.RECORD_VISITS, order=60),
)
panels.register(
    Panel("visits/panel.html", Right.RECORD_VISITS, my_visits, order=15),
    Panel("venues/panel.html", Right.SEE_VENUES, venues_today, order=40),
)
