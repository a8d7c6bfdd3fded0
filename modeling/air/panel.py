"""The inputs as dense arrays of day × place × variable, and arithmetic along their days."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from modeling.air.catalog import POLLUTANTS, Settings
from modeling.air.data import WEATHER_COLUMNS, AirData
from modeling.arrays import shift

Array = NDArray[Any]

LOOKBACK_DAYS = 370
"""No model looks further back than this, so a prediction needs no older data."""
FEWEST_FOR_SCALE = 30


@dataclass(frozen=True)
class Panel:
    """Row t holds only what is known on day t. Gaps are NaN; an unused input has no variables."""

    days: pd.DatetimeIndex
    history: Array
    """Yesterday's median of each pollutant, the predicted one first."""
    weather: Array
    searches: Array

    @property
    def shape(self) -> tuple[int, int]:
        return self.weather.shape[0], self.weather.shape[1]

    def without_history(self) -> "Panel":
        return replace(self, history=self.history[..., :0])


def lay_out(
    data: AirData,
    pollutant: str,
    settings: Settings,
    days: pd.DatetimeIndex,
    places: list[str],
    queries: list[str],
) -> Panel:
    history = weather = searches = np.empty((len(days), len(places), 0))
    if "history" in settings.inputs:
        pollutants = sorted(POLLUTANTS, key=lambda name: name != pollutant)
        yesterdays = days.shift(-1)
        history = np.dstack([grid(data.medians(name), yesterdays, places) for name in pollutants])
    if "weather" in settings.inputs:
        by_day = data.weather.groupby(["location", "date"], observed=True).last()
        weather = np.dstack([grid(by_day[name], days, places) for name in WEATHER_COLUMNS])
    if queries:
        columns = [(place, query) for place in places for query in queries]
        wide = data.searches.reindex(index=days.shift(settings.search_lead), columns=columns)
        searches = wide.to_numpy(float).reshape(len(days), len(places), len(queries))
    return Panel(days, history, weather, searches)


def grid(values: pd.Series, days: pd.DatetimeIndex, places: list[str]) -> Array:
    """A series indexed by location and date, as day × place."""
    cells = values.reindex(pd.MultiIndex.from_product([places, days]))
    return cells.to_numpy(float, na_value=np.nan).reshape(len(places), len(days)).T


def latest(values: Array, days: int) -> Array:
    """The newest value among the last `days` rows."""
    newest = values
    for lag in range(1, days):
        newest = np.where(np.isnan(newest), shift(values, lag), newest)
    return newest


def trailing_mean(values: Array, days: int) -> Array:
    """The mean of the values present among the last `days` rows."""
    rolling = pd.DataFrame(values.reshape(len(values), -1)).rolling(days, min_periods=1)
    return rolling.mean().to_numpy().reshape(values.shape)


def for_places(fitted: Array, count: int) -> Array:
    """Stretch one row per trained place, plus a last row for any other, over `count` places."""
    return fitted[np.minimum(np.arange(count), len(fitted) - 1)]


@dataclass(frozen=True)
class Scale:
    """Each place's mean and SD of each variable. A place with few values borrows the others'."""

    mean: Array
    sd: Array
    doubt: Array
    """How far off a borrowed mean may be, in SDs: the spread of the other places' means."""

    @classmethod
    def of(cls, values: Array) -> "Scale":
        present = np.ma.masked_invalid(values)
        scarce = present.count(axis=0) < FEWEST_FOR_SCALE

        def own_or(borrowed: Array, own: Array | float) -> Array:
            return np.concatenate([np.where(scarce, borrowed, own), [borrowed]])

        means, sds = (np.ma.masked_where(scarce, s) for s in (present.mean(0), present.std(0)))
        mean = own_or(np.ma.filled(means.mean(axis=0), 0), means.data)
        sd = own_or(np.ma.filled(sds.mean(axis=0), 1), sds.data)
        sd[sd < 1e-6] = 1
        return cls(mean, sd, own_or(np.ma.filled(means.std(axis=0), 0), 0) / sd)

    def standardise(self, values: Array) -> Array:
        places = values.shape[1]
        return (values - for_places(self.mean, places)) / for_places(self.sd, places)

    def restore(self, scores: Array) -> Array:
        places = scores.shape[1]
        return scores * for_places(self.sd, places) + for_places(self.mean, places)
