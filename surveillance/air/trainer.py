from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd

from modeling.air import catalog, terms
from modeling.air.backtest import backtest, scores
from modeling.air.data import AirData
from modeling.air.outlook import outlook
from modeling.air.predict import fit, predict, with_newcomers
from modeling.air.scoring import Gain, tally
from modeling.errors import CannotFit
from modeling.models import Run
from modeling.parts import for_each_part
from modeling.progress import Progress, silent, within
from modeling.recipes import Scores, Settings, Trainer
from surveillance.air import inputs, measurements
from surveillance.air.models import Category, Prediction
from surveillance.air.options import LEVEL_OPTIONS
from surveillance.searches import stores

REPLAY_DAYS = 365
BASELINE = catalog.Settings(model=catalog.BASELINE)

Work = Callable[[AirData, str, catalog.Settings, Progress], Any]


class AirTrainer(Trainer):
    def __init__(self, choices: dict[str, Any]) -> None:
        self.as_of = measurements.present()
        self.today = pd.Timestamp(self.as_of)
        self.choices = stores.choose_sources(stores.DAILY, self.as_of) | choices
        self.place_ids = {city.code: city.pk for city in measurements.cities()}
        self.data = inputs.read(self.as_of, self.choices)
        self.replays: dict[str, pd.DataFrame] = {}  # by settings, as `describe` needs one again

    def each(self, work: Work, settings: Settings, progress: Progress) -> dict[str, Any]:
        data = self.data.searching(self.terms(settings, within(progress, 0, 0)))

        def part(pollutant: str, chosen: catalog.Settings, share: Progress) -> Any:
            level = settings.get(LEVEL_OPTIONS[pollutant])
            return work(data, pollutant, replace(chosen, fixed_threshold=level), share)

        chosen = catalog.Settings(
            settings["model"], inputs_in(settings), seed=settings.get("seed", 0)
        )
        return for_each_part(data.pollutants(), part, chosen, catalog.BASELINE, progress)

    def terms(self, settings: Settings, progress: Progress) -> list[str] | None:
        """The queries to read; None for all."""
        if not self.reads_searches(settings) or settings.get("terms", "all") == "all":
            return None
        seeds = Category.seeds()
        if settings["terms"] == "seeds":
            return list(terms.category_of(seeds))
        theta = settings.get("theta", terms.DEFAULT_THETA)
        rows = terms.expand(self.data.queries(), seeds, theta, catalog.Settings.encoder, progress)
        return list(terms.expanded(seeds, rows))

    def reads_searches(self, settings: Settings) -> bool:
        wanted = "search" in inputs_in(settings) and settings["model"] != catalog.BASELINE
        return wanted and bool(self.data.queries())

    def fit_one(
        self, data: AirData, pollutant: str, settings: catalog.Settings, progress: Progress
    ) -> Any:
        return with_newcomers(fit(data, pollutant, settings, self.today, None, progress), data)

    def replay(self, settings: Settings, progress: Progress) -> pd.DataFrame:
        if (key := repr(settings)) not in self.replays:
            parts = self.each(last_year, settings, progress)
            self.replays[key] = pd.concat(parts.values(), ignore_index=True)
        return self.replays[key]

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

    def describe(self, estimator: Any, settings: Settings, progress: Progress) -> dict[str, Any]:
        """Which terms it reads, and what they add: its replay beside one refitted without them."""
        read = sorted({query for each in estimator.values() for query in each.queries_})
        if not (read and self.reads_searches(settings)):
            return {}
        others = [name for name in inputs_in(settings) if name != "search"]
        without, searched = (
            pd.concat(
                tally(rows, self.data, str(name)).assign(pollutant=name)
                for name, rows in self.replay(each, progress).groupby("pollutant")
            )
            for each in (settings | {"inputs": others}, settings)
        )
        return {"terms": read, "searches": Gain.of(without, searched).sentence("Searches")}

    def publish(self, estimator: Any, replay: pd.DataFrame, run: Run) -> None:
        fitted = {}
        for name in self.data.pollutants():
            with suppress(CannotFit):  # too new a pollutant even for the baseline
                fitted[name] = estimator.get(name) or self.fit_one(
                    self.data, name, BASELINE, silent
                )
        today = [
            predict(each, self.data, self.today, self.today).assign(pollutant=name)
            for name, each in fitted.items()
        ]
        tomorrow = outlook(list(fitted.values()), self.data, pd.DatetimeIndex([self.today]))
        issued = pd.concat([*today, tomorrow] if len(tomorrow) else today, ignore_index=True)
        models = {name: each.settings.model for name, each in fitted.items()}
        issued["model"] = issued["pollutant"].map(models)
        Prediction.publish(run, issued, replay, self.place_ids)

    @staticmethod
    def withdraw() -> None:
        Prediction.withdraw()


def inputs_in(settings: Settings) -> tuple[str, ...]:
    return tuple(settings.get("inputs", catalog.INPUTS))


def last_year(
    data: AirData, pollutant: str, settings: catalog.Settings, progress: Progress
) -> pd.DataFrame:
    days = data.monitors["date"][data.monitors.pollutant == pollutant]
    length = min(pd.Timedelta(days=REPLAY_DAYS), (days.max() - days.min()) / 4).floor("D")
    rows = backtest(data, pollutant, settings, days.max() - length, days.max(), None, progress)
    return rows.assign(pollutant=pollutant, model=settings.model)
