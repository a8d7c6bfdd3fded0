"""The default model."""

from typing import Self

import numpy as np
from scipy.special import ndtr
from sklearn.ensemble import HistGradientBoostingRegressor
from threadpoolctl import threadpool_limits

from modeling.air.decision import best_cutoff
from modeling.air.model import Forecast, Levels, Model, Task
from modeling.air.panel import Array, Panel, Scale, lagged, latest, trailing_mean
from modeling.progress import Progress


class Blend(Model):
    def fit(self, task: Task, progress: Progress) -> Self:
        progress(0, "Fitting")
        self.scale_ = Scale.of(_root(task.truth))
        self.inputs_ = Scale.of(_inputs(task.panel))
        features, truth = self._features(task.panel), self.scale_.standardise(_root(task.truth))
        self.trees_ = HistGradientBoostingRegressor(max_iter=60, max_depth=5, early_stopping=False)
        with threadpool_limits(1):
            self.trees_.fit(features[task.training], truth[task.training])
            errors = truth[task.validation] - self.trees_.predict(features[task.validation])
        self.spread_, self.cutoff_ = max(float(errors.std()), 1e-3), 0.5
        self.cutoff_ = best_cutoff(
            self.predict(task.panel, task.levels).probability[task.validation]
        )
        return self

    def predict(self, panel: Panel, levels: Levels) -> Forecast:
        features = self._features(panel)
        with threadpool_limits(1):
            centre = self.trees_.predict(features.reshape(-1, features.shape[2]))
        centre = centre.reshape(panel.shape)

        def above(level: Array | float) -> Array:
            line = self.scale_.standardise(_root(np.broadcast_to(level, panel.shape)))
            return ndtr((centre - np.nan_to_num(line, nan=1)) / self.spread_)

        def quantile(score: float) -> Array:
            return self.scale_.restore(centre + score * self.spread_).clip(0) ** 2

        probability = above(levels.elevated)
        bounds = quantile(0), quantile(-1.2816), quantile(1.2816)
        return Forecast(probability, probability > self.cutoff_, *bounds, above(levels.unhealthy))

    def _features(self, panel: Panel) -> Array:
        now = self.inputs_.standardise(_inputs(panel))
        calendar = np.stack([panel.days.dayofyear, panel.days.dayofweek], axis=1)[:, None]
        parts = [latest(now, 3), now - lagged(now, 1), trailing_mean(now, 30)]
        return np.nan_to_num(np.dstack([*parts, calendar.repeat(panel.shape[1], axis=1)]))


def _inputs(panel: Panel) -> Array:
    daily_range = panel.weather[..., :1] - panel.weather[..., 1:2]
    return np.dstack([_root(panel.history), panel.weather, daily_range])


def _root(concentration: Array) -> Array:
    return np.sqrt(np.maximum(concentration, 0))
