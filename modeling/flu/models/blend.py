"""The default: one model for all places, of the change in √ILI since the newest report."""

from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor

from modeling.flu.blend_inputs import Baskets, Inputs, fit_baskets, inputs
from modeling.flu.catalog import Settings
from modeling.flu.estimates import Estimates
from modeling.flu.intervals import Spread, fit_spread
from modeling.flu.models import last_week
from modeling.flu.panel import YEAR, Panel, pick
from modeling.flu.series import ages
from modeling.flu.solvers.robust import huber_ridge
from modeling.flu.surges import SearchRange, fit_search_range
from modeling.progress import Progress

FEWEST_ROWS = 40


@dataclass(frozen=True)
class Stage:
    age: int
    searches: bool
    bounds: np.ndarray
    weights: np.ndarray
    trees: HistGradientBoostingRegressor | None
    spread: Spread

    def quantiles(self, given: Inputs) -> np.ndarray:
        x = _columns(given, self.searches)[-1].clip(*self.bounds)
        change = x @ self.weights
        if self.trees:
            change = (change + self.trees.predict(x)) / 2
        roots = (given.anchor[-1] + change).clip(min=0)[:, None] + self.spread.offsets(
            given.signs[-1]
        )
        return (roots.clip(min=0) * given.unit[-1, :, None]) ** 2


@dataclass(frozen=True)
class Blend:
    baseline: last_week.LastWeek
    places: list[str]
    baskets: Baskets
    range: SearchRange
    stages: list[Stage]

    def predict(self, known: Panel) -> Estimates:
        estimates = self.baseline.predict(known)
        age = ages(known.ili)[-1]
        indices = self.baskets.indices(known)
        for weeks in np.unique(age[np.isfinite(age)]).astype(int):
            given = inputs(known, indices, weeks)
            for searches in (False, True):
                if stages := [stage for stage in self.stages if stage.searches == searches]:
                    stage = min(stages, key=lambda stage: abs(np.log(stage.age / weeks)))
                    quantiles = stage.quantiles(given)
                    served = (age == weeks) & ~np.isnan(quantiles[:, 0])
                    estimates.quantiles[served] = quantiles[served]
                    estimates.searches_used[served] = searches
        unusual = self.range.unusual(known[-5:].searches_for(self.places, self.baskets.queries))
        unusual = pick(unusual.astype(float), self.places, known.places) == 1
        estimates.searches_unusual = unusual & estimates.searches_used
        return estimates


def fit(train: Panel, settings: Settings, progress: Progress) -> Blend:
    baskets = fit_baskets(train)
    indices = baskets.indices(train)
    stages = []
    for extra in (0, 1, 3, 7):
        age = settings.report_lag + extra
        progress(extra / 8, f"Learning from reports {age} weeks old")
        given = inputs(train, indices, age)
        change = np.sqrt(train.ili) / given.unit - given.anchor
        for searches in (False, True):
            x = _columns(given, searches)
            rows = ~np.isnan(change + x.sum(axis=2))
            if rows.sum() < FEWEST_ROWS:
                continue
            x, y = x[rows], change[rows]
            bounds = np.quantile(x, [0.002, 0.998], axis=0)
            x = x.clip(*bounds)
            weights = huber_ridge(x, y, given.anchor[rows], 0.1, 0.05)
            trees = None
            if searches and not extra and len(y) > 10 * YEAR:
                trees = HistGradientBoostingRegressor(
                    loss="absolute_error",
                    max_iter=60,
                    max_leaf_nodes=12,
                    max_bins=63,
                    early_stopping=False,
                    random_state=settings.seed,
                ).fit(x, y)
            spread = fit_spread(y - x @ weights, given.signs[rows], 0.08 * age**0.5)
            stages.append(Stage(age, searches, bounds, weights, trees, spread))
    search_range = fit_search_range(train.searches_for(train.places, baskets.queries))
    return Blend(
        last_week.fit(train, settings, progress), train.places, baskets, search_range, stages
    )


def _columns(given: Inputs, searches: bool) -> np.ndarray:
    return np.concatenate([given.reports, given.searches], axis=2) if searches else given.reports
