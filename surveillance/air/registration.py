from collections.abc import Iterator
from typing import Any

import pandas as pd
from django.db.models import F

from modeling import frames
from modeling.air import catalog
from modeling.recipes import Metric, Recipe, recipes
from modeling.studies import studies
from surveillance.accounts.models import User
from surveillance.accounts.roles import Right
from surveillance.air import alerts, backtest, measurements
from surveillance.air.conditions import RECENT_DAYS, conditions, of_concern
from surveillance.air.measurements import MONITORS, NAMES, WEATHER
from surveillance.air.models import FIGURES, Prediction
from surveillance.air.options import LEVEL_OPTIONS, AirOptions
from surveillance.air.readers import READERS
from surveillance.air.studies import STUDIES
from surveillance.alerts.rules import rules
from surveillance.backtests import backtests
from surveillance.sources.datasets import Dataset, Export, datasets, exports
from surveillance.today.navigation import Section, sections
from surveillance.today.panels import Panel, panels


def export_predictions(source: str) -> Iterator[pd.DataFrame]:
    current = Prediction.objects.filter(current=True).order_by("place", "pollutant", "date")
    rows = current.annotate(location=F("place__code"), as_of=F("run__as_of"))
    columns = ["location", "date", "pollutant", *FIGURES, "model", "as_of", "replayed"]
    yield frames.select(rows, columns)


def air_today(user: User) -> dict[str, Any]:
    as_of, cities = measurements.present(), measurements.cities()
    grid = conditions(cities, as_of, days=RECENT_DAYS + 1)
    return {"as_of": as_of, "cities": len(cities), **of_concern(grid)}


datasets.register(
    Dataset(
        MONITORS,
        "Air monitors",
        READERS,
        export="monitors",
        columns="location, date (or time, for hours), pollutant, value, unit; optionally site",
    ),
    Dataset(
        WEATHER,
        "Weather",
        READERS,
        export="weather",
        columns="location, date, temp_max_c, temp_mean_c, humidity_percent, dew_point_c",
    ),
)
exports.register(
    Export("monitors", Right.SEE_SIGNALS, MONITORS.tidy),
    Export("weather", Right.SEE_SIGNALS, WEATHER.tidy),
    Export("predictions", Right.SEE_SIGNALS, export_predictions, estimated=True),
)
recipes.register(
    Recipe(
        "air",
        "Air",
        models={name: model.summary for name, model in catalog.MODELS.items()},
        default=catalog.DEFAULT,
        baseline=catalog.BASELINE,
        metric=Metric(
            "f1",
            "F1 score",
            "from 0 to 1; high when elevated days are caught and false alarms are few",
            higher_is_better=True,
        ),
        score_labels={
            "f1": "F1 score, mean of the pollutants",
            **{f"f1_{code}": f"F1 score, {name.lower()}" for code, name in NAMES.items()},
            "rows": "Days scored, over all cities and pollutants",
        },
        datasets=("monitors", "weather", "daily-queries"),
        trainer="surveillance.air.trainer.AirTrainer",
        page="air",
        options=AirOptions,
        defining=tuple(LEVEL_OPTIONS.values()),
    )
)
studies.register(*STUDIES)
rules.register(alerts.UNHEALTHY_AIR, alerts.ELEVATED_AIR)
backtests.register(backtest.AIR)
sections.register(Section("air", "Air", Right.SEE_SIGNALS, order=20))
panels.register(Panel("air/panel.html", Right.SEE_SIGNALS, air_today, order=30))
