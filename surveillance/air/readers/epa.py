"""The EPA's daily data: AirData downloads, and AQS summaries as files or API replies."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from surveillance.sources.gazetteer import identify
from surveillance.sources.metros import metro_city
from surveillance.sources.reading import (
    Column,
    Day,
    Flag,
    Identifier,
    Number,
    Published,
    Reading,
    Refusal,
    Rows,
    Text,
)
from surveillance.sources.reading.cells import Cells
from surveillance.sources.reading.outcomes import quote_some
from surveillance.sources.reading.positions import POSITION, middles

from .hourly import STANDARDS_PPB
from .tidy import NO_READING, UNITS, convert_readings

# 88502 is PM2.5 from instruments that are fit for the AQI, but are not the reference method.
_POLLUTANTS = {44201: "O3", 42602: "NO2", 88101: "PM2.5", 88502: "PM2.5"}
_DURATIONS = {"O3": "(?i)^8.?h", "NO2": "(?i)^1.?h", "PM2.5": "(?i)^24.?h"}
# A day needs three quarters of its hours, unless its peak is above the standard all the same.
_COMPLETE_PERCENT = 75
_READING = Number(missing=NO_READING)


def _known_pollutants(cells: Mapping[str, Cells], notes: list[str]) -> np.ndarray:
    known = cells["code"].matching(rf"^({'|'.join(map(str, _POLLUTANTS))})\b")
    if not known.all():
        names = quote_some(cells.get("substance", cells["code"]).keep(~known).texts.to_pylist())
        if not known.any():
            raise Refusal(
                f"The file holds the EPA's daily readings of {names}, which is not supported. "
                "Download ozone, nitrogen dioxide or PM2.5."
            )
        notes.append(f"Skipped rows of other pollutants: {(~known).sum():,} ({names}).")
    return known


def _daily_measures(cells: Mapping[str, Cells], notes: list[str]) -> np.ndarray:
    """AQS sums up each day over several durations, and with and without events such as smoke."""
    wanted = _known_pollutants(cells, notes) & np.logical_or.reduce(
        [
            cells["code"].matching(f"^{code}") & cells["duration"].matching(_DURATIONS[pollutant])
            for code, pollutant in _POLLUTANTS.items()
        ]
    )
    wanted &= ~cells["event_type"].matching("(?i)exclu")
    if not wanted.any():
        raise Refusal(
            "The file has no row of 8-hour ozone, 1-hour nitrogen dioxide or 24-hour PM2.5, with "
            "exceptional events included. Download the whole daily summary."
        )
    return wanted


def _name_pollutants(rows: Rows) -> None:
    rows.frame["pollutant"] = rows.frame.code.map(_POLLUTANTS)
    rows.reject(rows.frame.pollutant.isna(), "code", "not a parameter code")


def _choose_statistic(rows: Rows) -> None:
    frame, is_mean = rows.frame, rows.frame.pollutant == "PM2.5"
    frame["value"] = frame.pop("peak").mask(is_mean, frame.pop("mean"))
    rows.cells["value"] = rows.cells["mean" if is_mean.all() else "peak"]
    # Spreadsheets drop leading zeros.
    frame["site"] = (
        frame.state_code.str.zfill(2) + frame.county_code.str.zfill(3) + frame.site.str.zfill(4)
    )
    rows.drop(frame.value.isna())


def _skip_incomplete_days(rows: Rows) -> None:
    frame = rows.frame.reindex(columns=["pollutant", "value", "valid", "complete"])
    exceeds = frame.value > frame.pollutant.map(STANDARDS_PPB).astype(float)
    too_few = (frame.complete < _COMPLETE_PERCENT) & ~exceeds & (frame.valid != 1)
    rows.skip(too_few | (frame.valid == 0), "readings of days with too few hours")


def _place(area: str, county: str, state: str) -> str:
    known = identify(state)
    return metro_city(area) or area or f"{county} County, {known.code if known else state}"


def _by_site(reading: Reading, rows: Rows) -> Reading:
    """The mean of a site's instruments: of the reference ones, on days when it has any."""
    frame = reading.frame.assign(site=reading.frame.site.str.zfill(9), line=reading.frame.index)
    if "standard" in frame:  # the newest, such as "Ozone 8-hour 2015"
        frame = frame.sort_values("standard", key=lambda names: names.str[-4:], kind="stable")
    if "source" in frame:  # AirNow's figures are preliminary
        frame = frame.sort_values("source", key=lambda names: names == "AQS", kind="stable")
    frame = frame.drop_duplicates(["site", "date", "code", "poc"], keep="last")
    day = ["date", "pollutant", "site"]
    frame = frame[frame.code == frame.groupby(day).code.transform("min")]
    days = frame.groupby(day, as_index=False).agg({"value": "mean", "line": "min"})
    sites = frame.drop_duplicates("site").set_index("site")[["area", "county", "state"]]
    places = {site: _place(*names) for site, *names in sites.itertuples()}
    if len(days) < len(frame):
        reading.notes.append("Where a site has several instruments, their mean is kept.")
    named = quote_some(sorted(set(places.values())))
    reading.notes.append(f"Sites are placed by their metropolitan area, or else county: {named}.")
    days = days.assign(location=days.site.map(places), value=days.value.round(6))
    tidy = days.set_index("line").sort_index()[["location", *day, "value"]]
    positions = middles(frame.assign(location=frame.site.map(places)))
    return replace(reading, frame=tidy, blanked={}, positions=positions)


_MONITOR = [
    Column("code", Number(0), ["parameter_code", "aqs_parameter_code"], required=True),
    Column(
        "substance",
        Text(),
        ["parameter_name", "parameter", "aqs_parameter_description", "aqs_parameter_desc"],
    ),
    Column("poc", Number(0, whole=True), required=True),
    Column("unit", UNITS, ["units", "units_of_measure"], required=True),
    Column("complete", Number(0), ["percent_complete", "observation_percent"]),
    Column("area", Text(), ["cbsa_name", "cbsa"]),
    Column("county", Text(), ["county_name"]),
    Column("state", Text(), ["state_name"]),
    *(replace(column, aliases=[f"site_{column.name}"]) for column in POSITION),
]
_CONCENTRATIONS = [
    f"Daily {measure} Concentration"
    for measure in (
        *("Max 8-hour Ozone", "Max 1-hour NO2", "Mean PM2.5"),
        # These are recognised only to be refused by name.
        *("Max 8-hour CO", "Max 1-hour SO2", "Mean PM10", "Mean Pb"),
    )
]

READERS = [
    Published(
        dataset="monitors",
        label="daily data from EPA AirData",
        columns=[
            *_MONITOR,
            Column("date", Day("mdy"), required=True),
            Column("site", Identifier(digits=True), ["site_id"], required=True),
            Column("source", Text()),
            Column("value", _READING, _CONCENTRATIONS, required=True),
        ],
        expects=["area", "county", "state"],
        key=["site", "date", "code", "poc", "source"],
        measures=["value"],
        sift=_known_pollutants,
        steps=[_name_pollutants, convert_readings, _skip_incomplete_days],
        digest=_by_site,
    ),
    Published(
        dataset="monitors",
        label="daily summaries from EPA's AQS",
        columns=[
            *_MONITOR,
            Column("date", Day("mdy"), ["date_local"], required=True),
            Column("state_code", Identifier(), required=True),
            Column("county_code", Identifier(), required=True),
            Column("site", Identifier(), ["site_num", "site_number"], required=True),
            Column("duration", Text(), ["sample_duration"], required=True),
            Column("standard", Text(), ["pollutant_standard"]),
            Column("event_type", Text()),
            Column("valid", Flag(), ["validity_indicator"]),
            Column("mean", _READING, ["arithmetic_mean"], required=True),
            Column("peak", _READING, ["1st_max_value", "first_max_value"], required=True),
        ],
        expects=["area", "county", "state", "event_type"],
        key=["site", "date", "code", "poc", "duration", "standard", "event_type"],
        measures=["mean", "peak"],
        sift=_daily_measures,
        steps=[_name_pollutants, _choose_statistic, convert_readings, _skip_incomplete_days],
        digest=_by_site,
    ),
]
