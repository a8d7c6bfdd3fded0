"""The stored monitor readings and weather."""

from datetime import date, timedelta

import pandas as pd

from modeling.air.data import WEATHER_COLUMNS
from surveillance import clock
from surveillance.air.units import CANONICAL_UNITS
from surveillance.searches.stores import DAILY
from surveillance.sources import places
from surveillance.sources.models import Place, Series
from surveillance.sources.series.store import SeriesStore

NAMES = {"O3": "Ozone", "NO2": "Nitrogen dioxide", "PM2.5": "Fine particles"}
MEASURES = {"O3": "highest 8-hour mean", "NO2": "highest hour", "PM2.5": "24-hour mean"}


def tidy_monitors(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.rename(columns={"name": "pollutant"})
    units = rows.pollutant.map(CANONICAL_UNITS | {"PM2.5": "ug/m3"})
    return rows[["location", "date", "pollutant", "site", "value"]].assign(unit=units)


def long_weather(weather: pd.DataFrame) -> pd.DataFrame:
    return weather.melt(["location", "date"], var_name="name").dropna(subset="value")


def tidy_weather(rows: pd.DataFrame) -> pd.DataFrame:
    wide = rows.pivot(index=["location", "date"], columns="name", values="value")
    return wide.reindex(columns=list(WEATHER_COLUMNS)).rename_axis(columns=None).reset_index()


MONITORS = SeriesStore(
    "monitors",
    Series.Resolution.DAY,
    places.city,
    from_tidy=lambda monitors: monitors.rename(columns={"pollutant": "name"}),
    to_tidy=tidy_monitors,
    usual_lag=timedelta(days=1),  # a day's measure exists only once the day is over
)
WEATHER = SeriesStore("weather", Series.Resolution.DAY, places.city, long_weather, tidy_weather)


def present() -> date:
    return clock.as_of(*(clock.newest(store.releases()) for store in (MONITORS, WEATHER, DAILY)))


def cities() -> list[Place]:
    """Also those that have no monitor."""
    return places.in_order({*MONITORS.places(), *WEATHER.places()})
