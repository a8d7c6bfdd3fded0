import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pandas as pd

from modeling.errors import CannotFit, NoData
from modeling.flu import catalog
from modeling.flu.backtest import backtest, scores
from modeling.flu.data import FluData
from modeling.flu.nowcast import fit, nowcast
from modeling.models import Run
from modeling.parts import for_each_part
from modeling.progress import Progress, silent
from modeling.recipes import Scores, Settings, Trainer
from surveillance.flu import reports
from surveillance.flu.models import Nowcast
from surveillance.searches import stores
from surveillance.sources.models import Place

REPLAY_WEEKS = 104
BASELINE = catalog.Settings(model=catalog.BASELINE)


@dataclass(frozen=True)
class Group:
    """The data of places that are modelled together."""

    latest: FluData  # each week's figure as it stands, which is what the pages show
    releases: FluData  # with the earlier releases too, for replaying the past
    week: pd.Timestamp


class FluTrainer(Trainer):
    def __init__(self, choices: dict[str, Any]) -> None:
        self.as_of = reports.present()
        self.choices = stores.choose_sources(stores.WEEKLY, self.as_of) | choices
        grouped = reports.groups()
        self.place_ids = {place.code: place.pk for group in grouped.values() for place in group}
        self.groups = {
            name: group for name, places in grouped.items() if (group := self.read(places))
        }
        if not self.groups:
            raise NoData("There are no flu reports yet. Load an ILI file on the Data page.")

    def read(self, places: list[Place]) -> Group | None:
        store = reports.STORE
        known = reports.known_on(self.as_of, places)
        if not (known > 0).any(axis=None):
            return None
        week = reports.week_to_estimate(known, self.as_of)
        searches = stores.matrix(stores.WEEKLY, places, self.choices, self.as_of)
        latest = store.rows(as_of=self.as_of, place__in=places).assign(issued=pd.NaT)
        releases = store.history(place__in=places).query("date < @week")
        return Group(
            FluData(store.to_tidy(latest), searches),
            FluData(store.to_tidy(releases), searches),
            week,
        )

    def each(self, work: Any, settings: Settings, progress: Progress) -> dict[str, Any]:
        chosen = catalog.Settings(**settings)
        return for_each_part(self.groups, work, chosen, catalog.BASELINE, progress)

    def backtest(self, name: str, settings: catalog.Settings, progress: Progress) -> pd.DataFrame:
        group = self.groups[name]
        weeks = group.latest.reports.week_ending.drop_duplicates().sort_values()
        recent = weeks.tail(min(REPLAY_WEEKS, max(len(weeks) // 3, 1)))
        rows = backtest(group.releases, settings, recent.iloc[0], recent.iloc[-1], progress)
        return rows.assign(model=settings.model)

    def fit_one(self, name: str, settings: catalog.Settings, progress: Progress) -> Any:
        return fit(self.groups[name].latest, settings, self.groups[name].week, progress)

    def replay(self, settings: Settings, progress: Progress) -> pd.DataFrame:
        return pd.concat(self.each(self.backtest, settings, progress).values(), ignore_index=True)

    def score(self, replay: pd.DataFrame) -> Scores:
        return scores(replay, pd.concat(group.latest.reports for group in self.groups.values()))

    def fit(self, settings: Settings, progress: Progress) -> Any:
        return self.each(self.fit_one, settings, progress)

    def describe(self, progress: Progress) -> dict[str, Any]:
        from modeling.flu.correlations import task_correlations  # which loads torch

        correlations = {}
        for name, group in self.groups.items():
            with suppress(CannotFit):
                square = task_correlations(group.latest, group.week, progress).round(3)
                correlations[name] = json.loads(square.to_json(orient="split", index=False))
        return {"correlations": correlations}

    def publish(self, estimator: Any, replay: pd.DataFrame, run: Run) -> None:
        issued = []
        for name, group in self.groups.items():
            fitted = estimator.get(name) or self.fit_one(name, BASELINE, silent)
            rows = nowcast(fitted, group.latest, group.week)
            issued.append(rows.assign(model=fitted.settings.model))
        Nowcast.publish(run, pd.concat(issued), replay, self.place_ids)
