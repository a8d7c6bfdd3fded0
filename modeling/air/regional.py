"""A ridge regression for each place, which also reads the places that move with it.

Air travels, so one city's weather and yesterday's readings foretell another's. The regression
learns which, season by season, with no need for coordinates. It also tracks the slow drift in each
place's level, so that a model without monitors starts from today's air and not last decade's.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.linalg import solve

from modeling.air.features import Features, seasons, weekdays
from modeling.air.panel import Array

PARTNERS = 10
FEWEST_DAYS = 100
DRIFT_STEP_DAYS = 122
TREND_HORIZON_DAYS = 365
"""How far past the training days the trend is continued before it is held level."""


@dataclass(frozen=True)
class LinearFit:
    """Arrays of day × place, 0 for a place that has no regression."""

    drift: Array
    departure: Array
    """The estimate, less the drift."""


class RegionalRidge:
    def fit(
        self,
        features: Features,
        days: pd.DatetimeIndex,
        target: Array,
        likeness: Array,
        folds: Array,
    ) -> Self:
        """`folds` numbers each day. A set of coefficients is kept without each fold, then all."""
        self.last_day_ = days[-1].date()
        self.drift_steps_ = len(days) // DRIFT_STEP_DAYS
        self.partners_ = np.argsort(-likeness, kind="stable")[:, :PARTNERS]
        known = ~np.isnan(target)
        self.places_ = np.flatnonzero(known.sum(axis=0) >= FEWEST_DAYS)
        coefficients = []
        for place in self.places_:
            rows = known[:, place]
            design = np.hstack([self._drift(days), self._design(features, days, place)])
            coefficients.append(_solve(design[rows], target[rows, place], folds[rows], folds.max()))
        self.coefficients_ = np.array(coefficients, dtype=np.float32)
        return self

    def predict(self, features: Features, days: pd.DatetimeIndex, folds: Array | int) -> LinearFit:
        """Each day from the fit that left out its fold. Fold -1 is the fit on every day."""
        drift, departure = np.zeros((2, *features.local.shape[:2]))
        basis = self._drift(days)
        for place, by_fold in zip(self.places_, self.coefficients_, strict=True):
            slow, fast = np.split(by_fold[folds], [basis.shape[1]], axis=-1)
            drift[:, place] = (basis * slow).sum(axis=1)
            departure[:, place] = (self._design(features, days, place) * fast).sum(axis=1)
        return LinearFit(drift, departure)

    def _drift(self, days: pd.DatetimeIndex) -> Array:
        """A straight trend, and ramps whose ridge penalty makes the level a random walk."""
        ahead = (days - pd.Timestamp(self.last_day_)).days.to_numpy()[:, None]
        ramps = (ahead / DRIFT_STEP_DAYS + np.arange(self.drift_steps_)).clip(-1, 0)
        decades = np.minimum(ahead, TREND_HORIZON_DAYS) / 3650
        return _penalised((np.ones_like(decades), 0.001), (decades, 1), (ramps, 200))

    def _design(self, features: Features, days: pd.DatetimeIndex, place: int) -> Array:
        season = seasons(days, 3)

        def by_season(columns: Array) -> Array:
            return np.hstack([columns * season[:, :1], columns * season[:, 1:2]])

        own = features.local[:, place]
        partners = features.shared[:, self.partners_[place]].reshape(len(days), -1)
        return _penalised(
            (season, 3),
            (weekdays(days), 10),
            (own, 100),
            (by_season(np.hstack([own, weekdays(days)])), 300),
            (features.weather[:, place] ** 2, 300),
            (partners, 700),
            (by_season(partners), 2500),
        )


def _penalised(*blocks: tuple[Array, float]) -> Array:
    """Scale each block of columns so that a ridge penalty of 1 acts as the block's own."""
    return np.hstack([columns / np.sqrt(penalty) for columns, penalty in blocks])


def _solve(design: Array, target: Array, folds: Array, last_fold: int) -> list[Array]:
    """Leaving a fold out only takes its share off the normal equations, so it is nearly free."""
    parts = [(design[folds == fold], target[folds == fold]) for fold in range(last_fold + 1)]
    grams = [rows.T @ rows for rows, _ in parts]
    moments = [rows.T @ values for rows, values in parts]
    gram, moment = sum(grams) + np.eye(design.shape[1]), sum(moments)
    return [
        solve(gram - own_gram, moment - own_moment, assume_a="pos")
        for own_gram, own_moment in [*zip(grams, moments, strict=True), (0, 0)]
    ]
