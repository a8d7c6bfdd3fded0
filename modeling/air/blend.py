"""The default model: estimate the concentration and its error, then read the chances off that.

A day just under the threshold teaches a regression almost as much as one just over it, which a
classifier throws away. The estimate blends three parts: a ridge regression for each place, networks
that correct it, and networks that work without it. Every part is cross-fitted over blocks of days,
so one pass gives both the final model and the held-out errors that calibrate it.
"""

from typing import Self

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from modeling.air.committee import Committee
from modeling.air.decision import best_cutoff
from modeling.air.features import FeatureMaker, Features, root, seasons, weekdays
from modeling.air.model import Forecast, Levels, Model, Task
from modeling.air.panel import Array, Panel, Scale, for_places
from modeling.air.regional import LinearFit, RegionalRidge
from modeling.air.spread import Spread, chance_above, quantile
from modeling.progress import Progress

FOLDS = 4
BLOCK_DAYS = 19
"""Longer than an episode, and out of step with the week and the year."""
EVERY_FOLD = -1


class Blend(Model):
    """Works on each place's standard score of the square root of the concentration."""

    def fit(self, task: Task, progress: Progress) -> Self:
        days, seed = task.panel.days, self.settings.seed
        self.scale_ = Scale.of(root(task.truth))
        target = self.scale_.standardise(root(task.truth))
        known = ~np.isnan(target)
        folds = known.any(axis=1).cumsum() // BLOCK_DAYS % FOLDS

        progress(0, "Fitting a regression for each place")
        self.maker_ = FeatureMaker().fit(task.panel, target)
        features = self.maker_.transform(task.panel)
        self.ridge_ = RegionalRidge().fit(features, days, target, self.maker_.likeness_, folds)
        linear = self.ridge_.predict(features, days, folds)

        progress(0.2, "Training the networks")
        departure = target - linear.drift
        alone, stacked = _network_inputs(features, linear, days)
        self.alone_ = Committee.train(alone, departure, folds, seed)
        progress(0.55, "Training the networks that correct the regressions")
        self.corrector_ = Committee.train(
            stacked, departure - linear.departure, folds, seed + FOLDS
        )

        progress(0.9, "Calibrating")
        parts = self._parts(features, linear, days, folds)
        self.shares_, _ = nnls(parts[known], departure[known])
        centre = linear.drift + parts @ self.shares_
        conditions = _conditions(features, centre)
        self.spread_ = Spread().fit(target - centre, conditions, days, task.validation)
        width = self.spread_.width(conditions, days)
        self.cutoff_ = best_cutoff(
            self._chance(centre, width, task.levels.elevated)[task.validation]
        )
        return self

    def predict(self, panel: Panel, levels: Levels) -> Forecast:
        features = self.maker_.transform(panel)
        linear = self.ridge_.predict(features, panel.days, EVERY_FOLD)
        centre = linear.drift + self._parts(features, linear, panel.days, EVERY_FOLD) @ self.shares_
        width = self.spread_.width(_conditions(features, centre), panel.days)
        probability = self._chance(centre, width, levels.elevated)

        def concentration(share: float) -> Array:
            return self.scale_.restore(centre + quantile(share) * width).clip(0) ** 2

        return Forecast(
            probability=probability,
            elevated=probability > self.cutoff_,
            estimate=concentration(0.5),
            lower_80=concentration(0.1),
            upper_80=concentration(0.9),
            probability_unhealthy=self._chance(centre, width, levels.unhealthy),
        )

    def _parts(
        self, features: Features, linear: LinearFit, days: pd.DatetimeIndex, folds: Array | int
    ) -> Array:
        """Three estimates of the departure from the drift."""
        alone, stacked = _network_inputs(features, linear, days)
        pooled = self.alone_.predict(alone, folds)
        corrected = linear.departure + self.corrector_.predict(stacked, folds)
        has_ridge = np.isin(np.arange(pooled.shape[1]), self.ridge_.places_)
        return np.where(
            has_ridge[:, None], np.dstack([linear.departure, corrected, pooled]), pooled[..., None]
        )

    def _chance(self, centre: Array, width: Array, level: Array | float) -> Array:
        """That the concentration is above a level; where there is none, above mean + 1 SD."""
        line = self.scale_.standardise(root(np.broadcast_to(level, centre.shape)))
        return chance_above((np.nan_to_num(line, nan=1) - centre) / width)


def _network_inputs(
    features: Features, linear: LinearFit, days: pd.DatetimeIndex
) -> tuple[Array, Array]:
    calendar = np.hstack([seasons(days, 2), weekdays(days)])[:, None]
    everywhere = calendar.repeat(linear.drift.shape[1], axis=1)
    alone = np.dstack([features.local, features.neighbours, everywhere, linear.drift])
    return alone.astype(np.float32), np.dstack([alone, linear.departure]).astype(np.float32)


def _conditions(features: Features, centre: Array) -> Array:
    return np.dstack([features.local, centre, centre.clip(-3, 3) ** 2])
