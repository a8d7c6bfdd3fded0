"""How far the truth falls from an estimate, learnt from errors on held-out days."""

from typing import Self

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit
from sklearn.linear_model import GammaRegressor

from modeling.air.panel import Array, for_places

DEGREES_OF_FREEDOM = 8
PRIOR_DAYS = 50
"""A place's usual error is pulled towards everyone's, as if by this many more days."""
SMALLEST_ERROR = 0.01
PENALTY = 100


class Spread:
    """Student's t, with a width that follows the place, the season and the day's conditions."""

    def fit(self, errors: Array, conditions: Array, days: pd.DatetimeIndex, recent: Array) -> Self:
        """The overall width is set so that the 80% interval holds 80% of the `recent` errors."""
        known = ~np.isnan(errors)
        size = np.maximum(np.abs(errors), SMALLEST_ERROR)
        months_apart = (days.month.to_numpy() - 1 - np.arange(12)[:, None]) % 12
        nearness = np.exp(2 * np.cos(2 * np.pi * months_apart / 12) - 2)
        total = nearness @ np.nan_to_num(size) + PRIOR_DAYS * size[known].mean()
        usual = (total / (nearness @ known + PRIOR_DAYS)).T
        self.usual_ = np.vstack([usual, usual.mean(axis=0)])

        relative = size / self._usual(days, errors.shape[1])
        regression = GammaRegressor(alpha=PENALTY / known.sum(), solver="newton-cholesky")
        self.slopes_ = regression.fit(conditions[known].astype(float), relative[known]).coef_
        self.factor_ = 1.0
        scaled = (size / self.width(conditions, days))[recent]
        self.factor_ = float(np.quantile(scaled, 0.8) / quantile(0.9))
        return self

    def width(self, conditions: Array, days: pd.DatetimeIndex) -> Array:
        today = np.exp((conditions @ self.slopes_).clip(-1.5, 1.5))
        return self.factor_ * self._usual(days, conditions.shape[1]) * today

    def _usual(self, days: pd.DatetimeIndex, places: int) -> Array:
        return for_places(self.usual_, places).T[days.month - 1]


def quantile(share: float) -> float:
    """The error, in widths, that this share of errors lie below."""
    return float(stdtrit(DEGREES_OF_FREEDOM, share))


def chance_above(widths: Array) -> Array:
    return stdtr(DEGREES_OF_FREEDOM, -widths)
