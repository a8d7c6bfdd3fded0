"""Files of monitor readings and daily weather."""

import re
from dataclasses import replace

import pandas as pd

from surveillance.air import units
from surveillance.sources.reading import Choice, Column, Day, Label, Number, Question, Reader, Rows
from surveillance.sources.reading.positions import POSITION, place_locations
from surveillance.sources.reading.series import DATE, FORECAST_DAYS, LOCATION

from .timed import HOUR, STAMP_HEADINGS, DailyOrHourly

NO_READING = (-999.0, -9999.0)
_POLLUTANTS = Choice(
    {"O3": ["ozone", "ozon", "ozono"], "NO2": ["nitrogen dioxide"], "PM2.5": ["fine particles"]},
    categorical=True,
)
UNITS = Choice(
    {
        units.PPB: ["parts per billion", "ppbv"],
        units.PPM: ["parts per million", "ppmv"],
        units.MICROGRAMS: ["ug/m3", "ug/m3 LC", "µg/m³ LC", "micrograms/cubic meter (LC)"],
    },
    categorical=True,
)
# In canonical units. Instruments read a little below zero in clean air.
_LOWEST_READING = -20
_HIGHEST_READINGS = {"O3": 1000, "NO2": 3000, "PM2.5": 5000}

_TEMPERATURES = {
    "temp_max": ["max_temp", "temperature_max", "max_temperature", "tmax"],
    "temp_mean": ["mean_temp", "temperature_mean", "mean_temperature", "temp_avg", "tavg"],
    "dew_point": ["dew_point_mean"],
}
_TITLES = {
    "temp_max": "Highest temperature",
    "temp_mean": "Mean temperature",
    "dew_point": "Dew point",
}
_HINTS = {"temp_max": "high maximum", "temp_mean": "average", "dew_point": "dewpoint"}
WEATHER_COLUMNS = [
    "location",
    "date",
    "temp_max_c",
    "temp_mean_c",
    "humidity_percent",
    "dew_point_c",
]
_DEGREES = Choice({"C": ["Celsius"], "F": ["Fahrenheit"]})
_IN_HEADING = re.compile(r"[°º(\[ _](c|f|celsius|fahrenheit)[)\]]?$", re.IGNORECASE)


def _settle_units(rows: Rows) -> None:
    """Give every reading a unit, asking for one where the file has none."""
    frame = rows.frame
    stated = frame["unit"].astype("str") if "unit" in frame else pd.Series("", frame.index)
    unstated = stated == ""
    if unstated.any():
        # One answer can't serve gases and particles alike, and particles have only one unit.
        gases = unstated & (frame["pollutant"] != "PM2.5")
        asked = gases if gases.any() else unstated
        pollutant = frame["pollutant"][asked].iloc[0]
        answer = UNITS.find(rows.options.unit or "")
        if answer not in units.units_of(pollutant):
            raise Question(
                f"{rows.locate_first(asked, 'value')}: this {pollutant} reading has no unit. "
                "Say which unit it is in, or give it in a “unit” column.",
                "unit",
                {unit: unit for unit in units.units_of(pollutant)},
            )
        stated = stated.mask(unstated, units.MICROGRAMS).mask(asked, answer)
    frame["unit"] = stated


def convert_readings(rows: Rows) -> None:
    for pollutant, highest in _HIGHEST_READINGS.items():
        canonical = units.CANONICAL_UNITS[pollutant]
        for unit in UNITS.spellings:
            these = (rows.frame["pollutant"] == pollutant) & (rows.frame["unit"] == unit)
            if not these.any():
                continue
            if unit not in units.units_of(pollutant):
                rows.reject(these, "unit", f"{pollutant} is measured in {canonical}")
                continue
            if unit == units.MICROGRAMS != canonical:
                rows.notes.append(f"{pollutant} is converted from {unit} to {canonical} at 25 °C.")
            values = units.to_canonical(rows.frame["value"][these].to_numpy(), pollutant, unit)
            rows.frame.loc[these, "value"] = values
            rows.reject(
                these & ~rows.frame["value"].between(_LOWEST_READING, highest),
                "value",
                f"read in {unit}, this is outside what {pollutant} can be "
                f"({_LOWEST_READING} to {highest:,} {canonical})",
            )
    del rows.frame["unit"]


def _temperature_columns() -> list[Column]:
    """Each temperature in Celsius, in Fahrenheit, and with no unit in its heading."""
    return [
        Column(
            name + suffix,
            Number(missing=NO_READING),
            [alias + suffix for alias in aliases],
            hints=f"{_HINTS[name]} c f",
            title=_TITLES[name] + suffix.upper().replace("_", ", °"),
            offered=not suffix,
        )
        for suffix in ("_c", "_f", "")
        for name, aliases in _TEMPERATURES.items()
    ]


def _convert_temperatures(rows: Rows) -> None:
    for name in _TEMPERATURES:
        celsius = f"{name}_c"
        given = [each for each in (celsius, f"{name}_f", name) if each in rows.frame]
        if not given:
            continue
        source, *spare = given
        rows.frame = rows.frame.drop(columns=spare)
        rows.notes += [f"“{rows.cells[each].heading}” is ignored as a repeat." for each in spare]
        is_fahrenheit = source.endswith("_f") or (source == name and _ask_scale(rows, name) == "F")
        rows.rename(source, celsius)
        to_celsius(rows, celsius, "F" if is_fahrenheit else "C")
    rows.drop(rows.frame.drop(columns=["location", "date"]).isna().all(axis="columns"))


def to_celsius(rows: Rows, column: str, scale: str) -> None:
    rows.frame[column] = units.to_celsius(rows.frame[column].to_numpy(), scale)
    rows.blank(
        units.is_unearthly(rows.frame[column].to_numpy()),
        column,
        f"outside {units.COLDEST_C} to {units.HOTTEST_C} °C; check the unit",
    )


def _ask_scale(rows: Rows, column: str) -> str:
    stated = _IN_HEADING.search(rows.cells[column].heading)
    if scale := _DEGREES.find(stated[1] if stated else rows.options.unit or ""):
        return scale
    raise Question(
        f"The column “{rows.cells[column].heading}” has no unit. Say which it is in, "
        f"or rename it {column}_c or {column}_f.",
        "unit",
        {"C": "Degrees Celsius", "F": "Degrees Fahrenheit"},
    )


def _scale_humidity(rows: Rows) -> None:
    """No place is as dry as 1% on every day."""
    if "humidity_percent" in rows.frame and 0 < rows.frame.humidity_percent.max() <= 1:
        rows.frame["humidity_percent"] = (rows.frame.humidity_percent * 100).round(10)
        rows.notes.append("Humidity is read as a fraction: 0.5 is 50%.")


_WEATHER = [
    *_temperature_columns(),
    Column(
        "humidity_percent",
        Number(0, 100, missing=NO_READING),
        ["humidity", "humidity_pct", "relative_humidity", "relative_humidity_percent", "rh"],
    ),
]

READERS = [
    DailyOrHourly(
        dataset="monitors",
        label="monitor readings",
        columns=[
            LOCATION,
            replace(DATE, aliases=[*DATE.aliases, *STAMP_HEADINGS]),
            HOUR,
            Column("pollutant", _POLLUTANTS, ["parameter"], required=True, shared=True),
            Column(
                "site",
                Label(),
                ["site_id", "monitor", "monitor_id", "station", "site_name"],
                shared=True,
            ),
            Column(
                "value",
                Number(missing=NO_READING),
                ["concentration"],
                required=True,
                hints="reading result conc",
            ),
            Column("unit", UNITS, ["units"], shared=True),
            *POSITION,
        ],
        # The unit is in the key only until it is converted, so that a bad one rejects its row.
        key=["location", "date", "pollutant", "site", "unit"],
        measures=["value"],
        steps=[place_locations, _settle_units, convert_readings],
        output=["location", "date", "pollutant", "site", "value"],
    ),
    Reader(
        dataset="weather",
        label="daily weather",
        columns=[LOCATION, replace(DATE, kind=Day(days_ahead=FORECAST_DAYS)), *_WEATHER, *POSITION],
        key=["location", "date"],
        measures=[column.name for column in _WEATHER],
        steps=[place_locations, _scale_humidity, _convert_temperatures],
        output=WEATHER_COLUMNS,
    ),
]
