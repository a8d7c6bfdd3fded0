from modeling.flu import catalog
from modeling.recipes import Metric, Recipe, recipes
from modeling.studies import studies
from surveillance.accounts.roles import Right
from surveillance.alerts.rules import rules
from surveillance.backtests import backtests
from surveillance.flu import alerts, backtest, readers, reports
from surveillance.flu.exports import hubverse, nowcasts
from surveillance.flu.options import FluOptions
from surveillance.flu.panels import most_pressing
from surveillance.flu.studies import STUDIES
from surveillance.sources.datasets import Dataset, Export, datasets, exports
from surveillance.today.navigation import Section, sections
from surveillance.today.panels import Panel, panels

SHOWN_TODAY = 4

datasets.register(
    Dataset(
        reports.STORE,
        "Flu reports (ILI)",
        readers.READERS,
        export="ili",
        columns="location, week_ending, ili_percent; optionally issued",
    ),
    Dataset(
        reports.OTHERS,
        "Other weekly indicators",
        readers.READERS,
        export="indicators",
        columns="location, week_ending, indicator, value",
    ),
)
exports.register(
    Export("ili", Right.SEE_SIGNALS, reports.STORE.tidy),
    Export("nowcasts", Right.SEE_SIGNALS, nowcasts, estimated=True),
    Export("hubverse", Right.SEE_SIGNALS, hubverse, estimated=True),
    Export("indicators", Right.SEE_SIGNALS, reports.OTHERS.tidy),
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
        datasets=("ili", "indicators", "weekly-queries"),
        trainer="surveillance.flu.trainer.FluTrainer",
        page="flu",
        options=FluOptions,
        right=Right.TRAIN_FLU,
    )
)
studies.register(*STUDIES)
rules.register(alerts.SEASON)
backtests.register(backtest.FLU)
sections.register(Section("flu", "Flu", Right.SEE_SIGNALS, order=10))
panels.register(
    Panel("flu/panel.html", Right.SEE_SIGNALS, lambda _: most_pressing(SHOWN_TODAY), order=20)
)
