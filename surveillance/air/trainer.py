from contextlib import suppress
from typing import Any

import pandas as pd

from modeling.air import catalog
from modeling.air.backtest import backtest, scores
from modeling.air.data import AirData
from modeling.air.predict import fit, predict
from modeling.errors import CannotFit, NoData
from modeling.models import Run
from modeling.parts import for_each_part
from modeling.progress import Progress, silent
from modeling.recipes import Scores, Settings, Trainer
from surveillance.air import measurements
from surveillance.air.measurements import MONITORS, WEATHER
from surveillance.air.models import Prediction
from surveillance.searches import stores

REPLAY_DAYS = 365
BASELINE = catalog.Settings(model=catalog.BASELINE)


class AirTrainer(Trainer):
    def __init__(self, choices: dict[str, Any]) -> None:
        self.as_of = measurements.present()
        self.today = pd.Timestamp(self.as_of)
        self.choices = stores.choose_sources(stores.DAILY, self.as_of) | choices
        cities = measurements.cities()
        self.place_ids = {city.code: city.pk for city in cities}
        self.data = AirData(
            MONITORS.to_tidy(MONITORS.rows(as_of=self.as_of)),
            WEATHER.to_tidy(WEATHER.rows(as_of=self.as_of)),
            stores.matrix(stores.DAILY, cities, self.choices, self.as_of),
        )
        measured = set(self.data.monitors.pollutant.unique())
        self.pollutants = [name for name in catalog.POLLUTANTS if name in measured]
        if not self.pollutants:
            raise NoData("There are no air readings yet. Load a monitors file on the Data page.")

    def each(self, work: Any, settings: Settings, progress: Progress) -> dict[str, Any]:
        chosen = catalog.Settings(**settings)
        return for_each_part(self.pollutants, work, chosen, catalog.BASELINE, progress)

    def backtest(self, pollutant: str, settings: catalog.Settings, progress: Progress) -> Any:
        days = self.data.monitors["date"][self.data.monitors.pollutant == pollutant]
        length = min(pd.Timedelta(days=REPLAY_DAYS), (days.max() - days.min()) / 4).floor("D")
        rows = backtest(
            self.data, pollutant, settings, days.max() - length, days.max(), None, progress
        )
        return rows.assign(pollutant=pollutant, model=settings.model)

    def fit_one(self, pollutant: str, settings: catalog.Settings, progress: Progress) -> Any:
        return fit(self.data, pollutant, settings, self.today, None, progress)

    def replay(self, settings: Settings, progress: Progress) -> pd.DataFrame:
        replays = self.each(self.backtest, settings, progress)
        return pd.concat(replays.values(), ignore_index=True)

    def score(self, replay: pd.DataFrame) -> Scores:
        each = {
            str(name): scores(rows, self.data, str(name))
            for name, rows in replay.groupby("pollutant")
        }
        f1 = {name: figures["f1"] for name, figures in each.items()}
        defined = [
            value for name, value in f1.items() if each[name]["elevated_days"] and value is not None
        ]
        return {
            "f1": sum(defined) / len(defined) if defined else None,
            **{f"f1_{name}": value for name, value in f1.items()},
            "rows": sum(figures["rows"] or 0 for figures in each.values()),
        }

    def fit(self, settings: Settings, progress: Progress) -> Any:
        return self.each(self.fit_one, settings, progress)

    def publish(self, estimator: Any, replay: pd.DataFrame, run: Run) -> None:
        issued = []
        for pollutant in self.pollutants:
            with suppress(CannotFit):  # too new a pollutant even for the baseline
                fitted = estimator.get(pollutant) or self.fit_one(pollutant, BASELINE, silent)
                rows = predict(fitted, self.data, self.today, self.today)
                issued.append(rows.assign(pollutant=pollutant, model=fitted.settings.model))
        Prediction.publish(run, pd.concat(issued), replay, self.place_ids)

    @staticmethod
    def withdraw() -> None:
        Prediction.withdraw()
