"""Ridge regressions with coefficients of their own for each place."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg import solve

from modeling.air.features import Features, seasons, weekdays
from modeling.air.panel import Array

FEWEST_DAYS = 100
DRIFT_STEP_DAYS = 122
TREND_HORIZON_DAYS = 365
"""How far past the training days the trend is continued before it is held level."""

Design = Callable[[int], Array]
"""From a place's number to its day × column matrix, scaled for a ridge penalty of 1."""


@dataclass(frozen=True)
class PlaceRidges:
    places: Array
    """The places with enough days for a regression."""
    coefficients: list[Array]
    """For each of them, a row that leaves out each fold, then a row from every day."""

    @classmethod
    def train(cls, design: Design, target: Array, folds: Array) -> "PlaceRidges":
        known = ~np.isnan(target)
        places = np.flatnonzero(known.sum(axis=0) >= FEWEST_DAYS)
        coefficients = []
        for place in places.tolist():
            parts = [known[:, place] & (folds == fold) for fold in range(folds.max() + 1)]
            coefficients.append(_solve(design(place), target[:, place], parts))
        return cls(places, coefficients)

    def predict(self, design: Design, folds: Array | int, otherwise: Array) -> Array:
        """Each day from the fit that left out its fold. Fold -1 is the fit on every day."""
        estimates = otherwise.astype(float)
        for place, by_fold in zip(self.places, self.coefficients, strict=True):
            estimates[:, place] = (design(place) * by_fold[folds]).sum(axis=1)
        return estimates


def calendar_design(days: pd.DatetimeIndex, trained_on: pd.DatetimeIndex) -> Array:
    """A place's level, season and week.

    The level is a straight trend plus ramps, whose penalty makes it a random walk. So a model with
    no monitor starts from the air of the last months, not the last decade.
    """
    ahead = (days - trained_on[-1]).days.to_numpy()[:, None]
    ramps = (ahead / DRIFT_STEP_DAYS + np.arange(len(trained_on) // DRIFT_STEP_DAYS)).clip(-1, 0)
    return _penalised(
        (np.ones_like(ahead), 0.001),
        (np.minimum(ahead, TREND_HORIZON_DAYS) / 3650, 10),
        (ramps, 200),
        (seasons(days, 3), 3),
        (weekdays(days), 10),
    )


def regional_design(features: Features, days: pd.DatetimeIndex, calendar: Array) -> Design:
    """The calendar, the place's own inputs, and those of the places that move with it.

    Air travels, so one city's weather and readings foretell another's. The regression learns
    which, season by season, with no need for coordinates.
    """
    sine, cosine = np.hsplit(seasons(days, 1), 2)

    def by_season(columns: Array) -> Array:
        return np.hstack([columns * sine, columns * cosine])

    def design(place: int) -> Array:
        own = features.local[:, place]
        partners = features.shared[:, features.partners[place]].reshape(len(days), -1)
        return _penalised(
            (calendar, 1),
            (own, 400),
            (by_season(np.hstack([own, weekdays(days)])), 1000),
            (features.weather[:, place] ** 2, 1500),
            (partners, 1500),
            (by_season(partners), 5000),
        )

    return design


def _penalised(*blocks: tuple[Array, float]) -> Array:
    """Scale each block of columns so that a ridge penalty of 1 acts as the block's own."""
    return np.hstack([columns / np.sqrt(penalty) for columns, penalty in blocks])


def _solve(design: Array, target: Array, folds: list[Array]) -> Array:
    """Leaving a fold out only takes its share off the normal equations, so it is nearly free."""
    parts = [(design[rows], target[rows]) for rows in folds]
    grams = [columns.T @ columns for columns, _ in parts]
    moments = [columns.T @ values for columns, values in parts]
    gram, moment = sum(grams) + np.eye(design.shape[1]), sum(moments)
    systems = [(gram - g, moment - m) for g, m in zip(grams, moments, strict=True)]
    solutions = [solve(*system, assume_a="pos") for system in [*systems, (gram, moment)]]
    return np.array(solutions, dtype=np.float32)
