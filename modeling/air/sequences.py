"""The inputs of Lin et al. (2022, Table 1): a week of sensors and a week of searches."""

from dataclasses import dataclass

import numpy as np

from modeling.air.panel import Array, Panel, Scale, latest

WEEK = 7
FILL_DAYS = 3
CLIP_SD = 5


@dataclass(frozen=True)
class Sequences:
    """Standard scores by place. A gap takes the newest value of three days, or else the mean."""

    sensors: Scale
    searches: Scale

    @classmethod
    def learn(cls, panel: Panel) -> "Sequences":
        return cls(Scale.of(_sensors(panel)), Scale.of(_searches(panel)))

    def daily(self, panel: Panel) -> tuple[Array, Array]:
        """Sensors and searches, each as day × place × variable."""
        return (
            _filled(self.sensors.standardise(_sensors(panel))),
            _filled(self.searches.standardise(_searches(panel))),
        )


def weeks(daily: Array, rows: Array) -> Array:
    """For each chosen day and place, the week that ends on it: row × day × variable."""
    day, place = np.nonzero(rows)
    padded = np.pad(daily, [(WEEK - 1, 0), (0, 0), (0, 0)])
    return padded[day[:, None] + np.arange(WEEK), place[:, None]]


def _sensors(panel: Panel) -> Array:
    mean_temperature_and_humidity = panel.weather[..., 1:3]
    powers = [mean_temperature_and_humidity**power for power in (2, 3)]
    return np.dstack([panel.history[..., :1], panel.weather, *powers])


def _searches(panel: Panel) -> Array:
    return np.log1p(np.maximum(panel.searches, 0))


def _filled(scores: Array) -> Array:
    return np.nan_to_num(latest(scores, FILL_DAYS)).clip(-CLIP_SD, CLIP_SD).astype(np.float32)
