"""The default: one model for all places, of the change in √ILI since the newest report."""

from dataclasses import dataclass

import numpy as np

from modeling.flu.baskets import Baskets, fit_baskets
from modeling.flu.catalog import Settings
from modeling.flu.clues import OPT, Clues, Record
from modeling.flu.estimates import LEVELS, Estimates
from modeling.flu.models import last_week
from modeling.flu.panel import YEAR, Panel
from modeling.flu.series import ages, mean
from modeling.flu.stage import Stage, fit_stage
from modeling.flu.surges import SearchRange, fit_search_range
from modeling.progress import Progress

LATENESS = (0, 1, 3, 7, 20)
"""There is a stage for a report that is on time, and for one that is this many weeks late."""
MOST_ROWS = 12_000
MOST_LATE_ROWS = 2_000


@dataclass(frozen=True)
class Blend:
    baseline: last_week.LastWeek
    """Serves where there is too little history to learn from, or no report to start from."""
    baskets: Baskets
    range: SearchRange
    stages: list[Stage]

    def predict(self, known: Panel) -> Estimates:
        baseline = self.baseline.predict(known)
        age = ages(known.ili)[-1]
        if not self.stages or np.isinf(age).all():
            return baseline
        record = Record(known, self.baskets.indices(known))
        quantiles, used = baseline.quantiles, baseline.searches_used
        freshest = np.full(len(age), np.nan)
        for weeks in np.unique(age[np.isfinite(age)]).astype(int):
            clues = record.clues(np.array([len(known.weeks) - 1]), weeks)
            roots, searched, shared = self._roots(clues, weeks)
            # What fresher reports have changed elsewhere has partly happened here too.
            news = np.nan_to_num(mean(freshest / clues.unit[0] - roots[:, 0]))
            roots = (roots + shared * news * OPT.get("news", 1)).clip(
                min=0.1 * roots[:, :1].clip(max=roots.clip(min=0))
            )
            roots *= clues.unit.T
            served = age == weeks
            quantiles[served], used[served] = roots[served] ** 2, searched[served]
            freshest[served] = roots[served, 0]
        return Estimates(quantiles, used, used & self.range.unusual(known))

    def _roots(self, clues: Clues, age: int) -> tuple[np.ndarray, np.ndarray, float]:
        """Every place's quantiles from its report of one age, and whether searches informed them."""
        plain = self._nearest(age, searches=False)
        assert plain
        roots = plain.roots(clues)[0]
        searched = np.zeros(len(roots), bool)
        if full := self._nearest(age, searches=True):
            informed = full.roots(clues)[0]
            searched = ~np.isnan(informed[:, 0])
            # Searches that cover less than a year can't have taught it the seasons.
            share = min(full.weeks / min(plain.weeks, YEAR), 1)
            roots[searched] += share * (informed - roots)[searched]
        widen = (age / plain.age) ** 0.25
        return roots[:, :1] + widen * (roots - roots[:, :1]), searched, plain.shared

    def _nearest(self, age: int, searches: bool) -> Stage | None:
        stages = [stage for stage in self.stages if stage.searches == searches]
        return min(stages, key=lambda stage: abs(np.log(stage.age / age)), default=None)


def fit(train: Panel, settings: Settings, progress: Progress) -> Blend:
    baskets = fit_baskets(train)
    record = Record(train, baskets.indices(train))
    reported = ~np.isnan(train.ili)
    searched = reported & ~np.isnan(record.index).all(axis=2)
    stages = []
    for done, late in enumerate(LATENESS):
        progress(done / len(LATENESS), "Learning how ILI moves from one report to the next")
        age = settings.report_lag + late
        for searches, usable in ((False, reported), (True, searched)):
            weeks = _thinned(usable[age:], MOST_LATE_ROWS if late else MOST_ROWS) + age
            clues = record.clues(weeks, age)
            if stage := fit_stage(clues, train.ili[weeks], age, searches, not late, settings.seed):
                stages.append(stage)
    baseline = last_week.fit(train, settings, progress)
    return Blend(baseline, baskets, fit_search_range(train), stages)


def _thinned(usable: np.ndarray, most_rows: int) -> np.ndarray:
    """Evenly spaced weeks, to bound the time that a stage takes, but no fewer than two years'."""
    weeks = np.flatnonzero(usable.any(axis=1))
    count = min(len(weeks), max(len(weeks) * most_rows // max(usable.sum(), 1), 2 * YEAR))
    return weeks[np.linspace(0, len(weeks) - 1, count).round().astype(int)]
