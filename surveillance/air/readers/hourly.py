"""Monitors' hours, turned into the EPA's daily measures (40 CFR 50, appendices N, S and U)."""

from dataclasses import replace
from datetime import timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd

from surveillance.sources.reading import (
    Choice,
    Options,
    Question,
    Reading,
    Refusal,
    Rows,
    ask_place,
)
from surveillance.sources.reading.cells import Cells
from surveillance.sources.reading.outcomes import quote, quote_some
from surveillance.sources.reading.positions import middles

POLLUTANTS = Choice({"O3": ["ozone"], "NO2": [], "PM2.5": []})
FEWEST_HOURS = 18
# A gas's incomplete day counts if its peak is above the standard all the same.
STANDARDS_PPB = {"O3": 70, "NO2": 100}
_OZONE_STARTS = slice(7, 24)  # the hours with which a day's 17 eight-hour means begin
_TOO_FEW = f"No day has the {FEWEST_HOURS} hours that a daily value needs. Give whole days."


def known_pollutants(names: Cells, notes: list[str]) -> np.ndarray:
    known = np.array([bool(POLLUTANTS.find(text)) for text in names.texts.to_pylist()])[names.codes]
    if not known.all():
        others = quote_some(names.keep(~known).texts.to_pylist())
        if not known.any():
            raise Refusal(f"The file holds {others}. Fetch ozone, nitrogen dioxide or PM2.5.")
        notes.append(f"Skipped rows of other pollutants: {(~known).sum():,} ({others}).")
    return known


def check_length(hours: pd.DataFrame) -> None:
    """Before any question, which would be wasted on such a file."""
    if hours.start.dt.floor("h").nunique() < FEWEST_HOURS:
        raise Refusal(_TOO_FEW)


def ask_zone(name: str | None, why: str) -> ZoneInfo:
    try:
        return ZoneInfo(name or "")
    except (ZoneInfoNotFoundError, ValueError, OSError):
        why = f"{quote(name)} is not a time zone." if name else why
        advice = "Name the monitors' time zone, such as America/Chicago."
        raise Question(f"{why} {advice}", "local_zone", {}) from None


def zone_of(hours: pd.DataFrame, options: Options, why: str) -> ZoneInfo:
    """The offsets in `local` don't say which is standard time, but can bear out our own zone."""
    name, ours = options.local_zone, options.time_zone
    if not name and ours and "local" in hours:
        on_our_wall = hours.start.dt.tz_localize("UTC").dt.tz_convert(ours).dt.tz_localize(None)
        clocks = hours.local.str.extract(r"^([-\d]{10}[T ][:\d]{5,8})")[0]
        written = pd.to_datetime(clocks, format="ISO8601", errors="coerce")
        name = ours if (on_our_wall == written).all() else None
    return ask_zone(name, why)


def standard_offset(zone: ZoneInfo, year: int) -> timedelta:
    """Summer time is the one ahead, in either hemisphere."""
    return min(pd.Timestamp(year, month, 15, tz=zone).utcoffset() for month in (1, 7))


def standard_times(utc: pd.Series, zone: ZoneInfo) -> pd.Series:
    years = utc.dt.year
    return utc + years.map({year: standard_offset(zone, year) for year in years.unique()})


def daily_measures(hours: pd.DataFrame, zone: ZoneInfo) -> pd.DataFrame:
    """From site, pollutant, start (UTC) and value. A day is 24 hours of local standard time."""
    local = standard_times(hours.start, zone).dt.floor("h")
    means = hours.value.groupby([hours.site, hours.pollutant, local], observed=True).mean()
    days = [
        _days_of(series.droplevel([0, 1]), pollutant).assign(site=site, pollutant=pollutant)
        for (site, pollutant), series in means.groupby(level=[0, 1], observed=True)
    ]
    return pd.concat(days).dropna(subset="value").reset_index(drop=True)


def _days_of(series: pd.Series, pollutant: str) -> pd.DataFrame:
    first, last = series.index.min().normalize(), series.index.max().normalize()
    dates = pd.date_range(first, last, unit="s")
    hours = series.reindex(pd.date_range(first, periods=24 * len(dates), freq="h", unit="s"))
    if pollutant == "O3":
        ahead = hours[::-1].rolling(8, min_periods=6).mean()[::-1]
        grid = pd.DataFrame(ahead.to_numpy().reshape(-1, 24)[:, _OZONE_STARTS])
        values, fewest = np.floor(grid.max(axis=1).round(6)), 13  # the EPA truncates to whole ppb
    else:
        grid, fewest = pd.DataFrame(hours.to_numpy().reshape(-1, 24)), FEWEST_HOURS
        values = grid.max(axis=1) if pollutant == "NO2" else grid.mean(axis=1)
    counts = (grid.count(axis=1) >= fewest) | (values > STANDARDS_PPB.get(pollutant, np.inf))
    return pd.DataFrame({"date": dates, "value": values.where(counts).round(6)})


def by_day(reading: Reading, rows: Rows, hours: pd.DataFrame, zone: ZoneInfo | None) -> Reading:
    """With no zone, the hours start in local standard time."""
    if "location" not in hours:
        hours = hours.assign(location=ask_place(rows.options, "The file names no city."))
    days = pd.concat(
        daily_measures(part, zone or ZoneInfo("UTC")).assign(location=place)
        for place, part in hours.groupby("location", observed=True)
    )
    if days.empty:
        raise Refusal(_TOO_FEW)
    clock = f"in the standard time of {zone.key}" if zone else "taking them as local standard time"
    reading.notes.append(
        f"Hours are turned into the EPA's daily measures, {clock}. "
        "Days with too few hours are left out."
    )
    frame = days[["location", "date", "pollutant", "site", "value"]].reset_index(drop=True)
    return replace(reading, frame=frame, blanked={}, positions=reading.positions or middles(hours))
