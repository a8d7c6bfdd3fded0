from collections.abc import Iterator
from typing import Any

import pandas as pd
from django.db.models import F

from modeling import frames
from modeling.flu import catalog
from modeling.recipes import Metric, Recipe, recipes
from surveillance.accounts.models import User
from surveillance.accounts.roles import Right
from surveillance.alerts.rules import rules
from surveillance.backtests import backtests
from surveillance.flu import alerts, backtest, charts, readers, reports
from surveillance.flu.models import QUANTILES, Nowcast
from surveillance.flu.outlook import most_pressing, outlooks
from surveillance.sources.datasets import Dataset, Export, datasets, exports
from surveillance.today.navigation import Section, sections
from surveillance.today.panels import Panel, panels


def export_nowcasts(source: str) -> Iterator[pd.DataFrame]:
    current = Nowcast.objects.filter(current=True).order_by("place", "week_ending")
    rows = current.annotate(location=F("place__code"), as_of=F("run__as_of"))
    yield frames.select(rows, ["location", "week_ending", *QUANTILES, "model", "as_of", "replayed"])


def flu_today(user: User) -> dict[str, Any]:
    as_of = reports.present()
    group = next(iter(reports.groups().values()), None)
    pressing = most_pressing(outlooks(group, as_of, weeks=53))[:4] if group else []
    return {"as_of": as_of, "outlooks": [(o, charts.sparkline(o)) for o in pressing]}


datasets.register(
    Dataset(
        reports.STORE,
        "Flu reports (ILI)",
        readers.READERS,
        export="ili",
        columns="location, week_ending, ili_percent; optionally issued",
    )
)
exports.register(
    Export("ili", Right.SEE_SIGNALS, reports.STORE.tidy),
    Export("nowcasts", Right.SEE_SIGNALS, export_nowcasts, estimated=True),
)
recipes.register(
    Recipe(
        "flu",
        "Flu",
        models={name: model.summary for name, model in catalog.MODELS.items()},
        default=catalog.DEFAULT,
        baseline=catalog.BASELINE,
        metric=Metric(
            "mae",
            "mean error",
            "how far a nowcast is from the later report, on average, in percentage points",
            higher_is_better=False,
        ),
        score_labels={
            "mae": "Mean absolute error",
            "r": "Correlation with the reports",
            "cover_50": "Share of reports inside the 50% interval",
            "cover_95": "Share of reports inside the 95% interval",
            "rows": "Weeks scored, over all places",
        },
        datasets=("ili", "weekly-queries"),
        trainer="surveillance.flu.trainer.FluTrainer",
        page="flu",
    )
)
rules.register(alerts.SEASON)
backtests.register(backtest.FLU)
sections.register(Section("flu", "Flu", Right.SEE_SIGNALS, order=10))
panels.register(Panel("flu/panel.html", Right.SEE_SIGNALS, flu_today, order=20))
