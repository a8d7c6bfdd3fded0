"""What `blend` reads about each place and day, in standard scores."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from sklearn.linear_model import RidgeCV

from modeling.air.panel import Array, Panel, Scale, for_places, latest, trailing_mean
from modeling.arrays import shift

PARTNERS = 10
CLIP_SD = 4


@dataclass(frozen=True)
class Features:
    """Arrays of day × place × variable. A gap is 0, the usual value."""

    local: Array
    """The place's own weather, readings and searches."""
    weather: Array
    """The part of `local` whose effect is not a straight line."""
    shared: Array
    """What the place can tell others: how unusual its weather and its newest readings are."""
    neighbours: Array
    """The weather and readings of the places that move with this one, averaged."""
    excess: Array
    """Day × place: how far the newest reading lies above what the rest are clipped to."""
    partners: Array
    """For each trained place, the numbers of the places most like it, its own among them."""


class FeatureMaker:
    def fit(self, panel: Panel, target: Array) -> Self:
        self.weather_ = Scale.of(_weather(panel))
        self.history_ = Scale.of(root(panel.history))
        self.searches_ = Scale.of(_search_anomalies(panel))
        anomaly = target - trailing_mean(target, 30)
        self.likeness_ = _likeness(np.nan_to_num(anomaly))
        self.search_weights_ = _search_weights(self._searches(panel), anomaly)
        return self

    def transform(self, panel: Panel) -> Features:
        weather = self.weather_.standardise(_weather(panel)).clip(-CLIP_SD, CLIP_SD)
        level, anomaly, change, *_ = np.split(weather, 5, axis=2)
        readings = self.history_.standardise(root(panel.history))
        excess = np.nan_to_num(latest(readings[..., :1], 3) - CLIP_SD).clip(0).sum(axis=2)
        readings = readings.clip(-CLIP_SD, CLIP_SD)
        usual = trailing_mean(readings, 30)
        unusual = (readings - usual).clip(-CLIP_SD, CLIP_SD)
        own = readings[..., :1]
        local: list[Array] = [
            weather,
            np.isnan(level[..., 1:3]),
            np.where(np.isnan(readings), usual, readings),
            np.isnan(readings),
            shift(unusual, 1),
            (latest(own, 3) - usual[..., :1]) * np.isnan(own),
            trailing_mean(readings, 7) - usual,
            usual,
            trailing_mean(own, 90),
            trailing_mean(own, 365),
            self._searches(panel) @ self.search_weights_,
        ]
        today = np.dstack([level, anomaly, change])
        # Mean temperature, humidity and range; then maximum temperature, humidity and dew point.
        shared = [anomaly[..., 1:3], anomaly[..., 4:], change[..., :1], change[..., 2:4], unusual]
        return Features(
            local=_joined(local),
            weather=_joined([today]),
            shared=_joined(shared),
            neighbours=_joined([self._around(np.dstack([today, unusual]))]),
            excess=excess,
            partners=np.argsort(-self.likeness_, kind="stable")[:, :PARTNERS],
        )

    def _searches(self, panel: Panel) -> Array:
        scores = self.searches_.standardise(_search_anomalies(panel))
        return np.nan_to_num(scores).clip(-CLIP_SD, CLIP_SD)

    def _around(self, values: Array) -> Array:
        weights = self.likeness_ * (1 - np.eye(len(self.likeness_)))
        weights = for_places(np.pad(weights, [(0, 1), (0, 0)]), values.shape[1])
        trained = values[:, : weights.shape[1]]
        # The constant pulls the average to 0 where no place is much like this one.
        return weights @ np.nan_to_num(trained) / (weights @ ~np.isnan(trained) + 0.02)


def root(concentration: Array) -> Array:
    """Concentrations are skewed, and their errors grow with them. Square roots much less so."""
    return np.sqrt(np.maximum(concentration, 0))


def seasons(days: pd.DatetimeIndex, harmonics: int) -> Array:
    angle = 2 * np.pi * days.day_of_year.to_numpy() / 365.25
    waves = [wave(angle * n) for n in range(1, harmonics + 1) for wave in (np.sin, np.cos)]
    return np.column_stack(waves)


def weekdays(days: pd.DatetimeIndex) -> Array:
    return np.eye(7)[days.day_of_week]


def _joined(parts: list[Array]) -> Array:
    return np.nan_to_num(np.dstack(parts)).astype(np.float32)


def _weather(panel: Panel) -> Array:
    # With no wind on record, maximum less mean temperature is the best sign of a still, clear day.
    level = np.dstack([panel.weather, panel.weather[..., :1] - panel.weather[..., 1:2]])
    anomaly = level - trailing_mean(level, 30)
    change = level - shift(level, 1)
    return np.dstack([level, anomaly, change, shift(change, 1), trailing_mean(anomaly, 4)])


def _search_anomalies(panel: Panel) -> Array:
    """Against the same weekday of the last four weeks, since the scale of searches drifts."""
    volume = np.log1p(np.maximum(panel.searches, 0))
    return volume - sum(shift(volume, 7 * weeks) for weeks in range(1, 5)) / 4


def _search_weights(searches: Array, anomaly: Array) -> Array:
    """Reduce the terms to one index, shrunk towards 0 as far as leave-one-out error asks."""
    if not searches.shape[2]:
        return np.empty((0, 0))
    known = ~np.isnan(anomaly)
    ridge = RidgeCV(alphas=np.logspace(2, 7, 6)).fit(searches[known], anomaly[known])
    return ridge.coef_[:, None]


def _likeness(anomaly: Array) -> Array:
    """Place × place: the squared correlation of their pollution anomalies, where it is positive."""
    unit = anomaly / np.maximum(np.linalg.norm(anomaly, axis=0), 1e-9)
    return (unit.T @ unit).clip(0) ** 2
