"""The baseline: today is elevated if yesterday was."""

from typing import Self

import numpy as np

from modeling.air.model import Forecast, Levels, Model, Task
from modeling.air.panel import Array, Panel
from modeling.progress import Progress


class Yesterday(Model):
    """Its probability is the share of validation days that were elevated after a day like it."""

    recent_days = 1

    def fit(self, task: Task, progress: Progress) -> Self:
        before = _was_elevated(task.panel, task.levels)[task.validation]
        after = task.elevated[task.validation]
        # Laplace's rule of succession keeps a rate that rests on few days away from 0 and 1.
        self.rates_ = (np.bincount(before, after, 2) + 1) / (np.bincount(before, minlength=2) + 2)
        return self

    def predict(self, panel: Panel, levels: Levels) -> Forecast:
        before = _was_elevated(panel, levels)
        return Forecast(self.rates_[before.astype(int)], before)


def _was_elevated(panel: Panel, levels: Levels) -> Array:
    return np.asarray((panel.history[..., :1] > levels.elevated[:, None]).any(axis=2))
