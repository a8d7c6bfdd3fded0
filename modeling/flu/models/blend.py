"""The default: one model for all places, of the change in √ILI since the newest report."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from modeling.flu.baskets import Baskets, fit_baskets
from modeling.flu.catalog import Settings
from modeling.flu.clues import Clues, Record
from modeling.flu.estimates import SIDES, Estimates
from modeling.flu.models import last_week
from modeling.flu.panel import YEAR, Panel
from modeling.flu.series import ages, mean
from modeling.flu.stage import Stage, fit_stage
from modeling.flu.surges import SearchRange, fit_search_range
from modeling.progress import Progress

LATENESS = (0, 1, 3, 7, 20)
"""There is a stage for a report that is on time, and for one that is this many weeks late."""
LOWEST_ROOT = 0.01
MOST_ROWS = 12_000
MOST_LATE_ROWS = 2_000


@dataclass(frozen=True)
class Blend:
    baseline: last_week.LastWeek
    """Serves where there is too little history to learn from, or no report to start from."""
    baskets: Baskets
    range: SearchRange
    plain: list[Stage]
    """The stages that read reports alone."""
    informed: list[Stage]

    def predict(self, known: Panel) -> Estimates:
        return self.given_past(known)(known)

    def given_past(self, known: Panel) -> Callable[[Panel], Estimates]:
        """`predict` for panels that differ from this one only in the last week's search values."""
        baseline = self.baseline.predict(known)
        if not self.plain:
            return lambda _: baseline
        filling = self.baskets.filled(known)
        record = Record(known, filling.indices(known.searches))

        def predict(trial: Panel) -> Estimates:
            record.index[-1:] = filling.indices(trial.searches[-1:])
            return self._estimates(trial, record, baseline)

        return predict

    def _estimates(self, known: Panel, record: Record, baseline: Estimates) -> Estimates:
        unusual = self.range.unusual(known)
        quantiles, used = baseline.quantiles.copy(), baseline.searches_used.copy()
        place_ages = ages(known.ili)[-1]
        fresher = np.full(len(known.places), np.nan)
        for age in np.unique(place_ages[np.isfinite(place_ages)]).astype(int):
            clues = record.clues(np.array([len(known.weeks) - 1]), age)
            roots, searched = self._roots(clues, age, unusual, fresher)
            served = place_ages == age
            quantiles[served], used[served] = roots[served] ** 2, searched[served]
            fresher[served] = roots[served, 0]
        return Estimates(quantiles, used, used & unusual)

    def _roots(
        self, clues: Clues, age: int, unusual: np.ndarray, fresher: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Quantiles of √ILI from each place's report of one age, and whether searches informed
        them. `fresher` holds the estimates of the places that have a newer report.
        """
        stage = plain = _nearest(self.plain, age)
        [roots] = plain.roots(clues, age)
        searched = np.zeros(len(roots), bool)
        if self.informed:
            stage = _nearest(self.informed, age)
            [informed] = stage.roots(clues, age)
            searched = ~np.isnan(informed[:, 0])
            # Searches that cover less than a year can't have taught it the seasons.
            trust = min(stage.weeks / min(plain.weeks, YEAR), 1) * np.where(unusual, 0.5, 1)
            mixed = roots + trust[:, None] * (informed - roots)
            # A surge may be news or a real wave, and the intervals allow for both.
            mixed[unusual] = np.where(SIDES == 0, mixed, _outer(roots, informed))[unusual]
            roots[searched] = mixed[searched]
        # What newer reports have revealed elsewhere has partly happened here too.
        roots += stage.shared * np.nan_to_num(mean(fresher / clues.unit[0] - roots[:, 0]))
        return roots.clip(min=LOWEST_ROOT) * clues.unit.T, searched


def _nearest(stages: list[Stage], age: int) -> Stage:
    return min(stages, key=lambda stage: abs(np.log(stage.age / age)))


def _outer(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return SIDES * np.maximum(SIDES * first, SIDES * second)


def fit(train: Panel, settings: Settings, progress: Progress) -> Blend:
    baskets = fit_baskets(train)
    record = Record(train, baskets.filled(train).indices(train.searches))
    reported = ~np.isnan(train.ili)
    searched = reported & ~np.isnan(record.index).all(axis=2)

    def learn(late: int, usable: np.ndarray, plain: Stage | None = None) -> Stage | None:
        age = settings.report_lag + late
        weeks = age + _thinned(usable[age:], MOST_LATE_ROWS if late else MOST_ROWS)
        clues = record.clues(weeks, age)
        return fit_stage(clues, train.ili[weeks], age, plain, curved=not late, seed=settings.seed)

    plain, informed = [], []
    for done, late in enumerate(LATENESS):
        progress(done / len(LATENESS), "Learning how ILI moves from one report to the next")
        if stage := learn(late, reported):
            plain.append(stage)
            if stage := learn(late, searched, plain=stage):
                informed.append(stage)
    baseline = last_week.fit(train, settings, progress)
    return Blend(baseline, baskets, fit_search_range(train), plain, informed)


def _thinned(usable: np.ndarray, most_rows: int) -> np.ndarray:
    """Evenly spaced weeks, to bound the time that a stage takes, but no fewer than two years'."""
    weeks = np.flatnonzero(usable.any(axis=1))
    count = min(len(weeks), max(len(weeks) * most_rows // max(usable.sum(), 1), 2 * YEAR))
    return weeks[np.linspace(0, len(weeks) - 1, count).round().astype(int)]
