"""ILINet's releases from Delphi Epidata: version 5's CSV, and the older endpoint's replies."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from surveillance.sources.gazetteer import identify
from surveillance.sources.reading import (
    Column,
    Day,
    Number,
    Published,
    Reading,
    Refusal,
    Rows,
    Text,
)
from surveillance.sources.reading.cells import Cells, simplify
from surveillance.sources.reading.instants import Instant
from surveillance.sources.reading.outcomes import quote_some
from surveillance.sources.reading.series import week_endings

from .mmwr import saturdays

_PERCENT = Number(0, 100)
_EPIWEEK = Number(190001, 210053, whole=True)
_COLUMNS = ["location", "week_ending", "issued", "ili_percent"]
# As in FluView's own files, where the state leaves out the city.
_NEW_YORK = {"nyminusnyc": "NY", "nyc": "New York City", "jfk": "New York City"}
_UNTIL_FRIDAY = pd.Timedelta(days=6)


def _says(cells: Cells, *words: str) -> np.ndarray:
    return np.isin([simplify(text) for text in cells.texts.to_pylist()], words)[cells.codes]


def _ili_rows(cells: Mapping[str, Cells], notes: list[str]) -> np.ndarray:
    """FluView's figure is the weighted one, except for states, which have none."""
    signal, level, place = cells["signal"], cells["geo_type"], cells["geo_value"]
    wanted = _says(signal, "wili") & _says(level, "nation", "hhs")
    wanted |= _says(signal, "ili") & _says(level, "state")
    if not wanted.any():
        raise Refusal(
            f"The file holds Delphi's {quote_some(signal.texts.to_pylist())} for "
            f"{quote_some(level.texts.to_pylist())}, not the share of visits that are for ILI. "
            "Ask for the signal wili for nation or hhs, or ili for state."
        )
    if _says(place, "nyminusnyc").any():
        wanted &= ~_says(place, "ny")
    if not wanted.all():
        notes.append(f"Skipped rows of other signals or areas: {(~wanted).sum():,}.")
    return wanted


def _code(label: str) -> str:
    known = identify(label)
    return known.code if known else _NEW_YORK.get(simplify(label), "")


def _name_places(rows: Rows) -> None:
    frame = rows.frame
    labels = frame.geo_value.str.replace(r"^0*(\d+)$", r"hhs\1", regex=True)
    frame["location"] = labels.map({label: _code(label) for label in labels.unique()})
    rows.reject(frame.location == "", "geo_value", "not a place that ILINet reports")


def _from_releases(reading: Reading, rows: Rows) -> Reading:
    """Of two releases on one day, the later stands."""
    frame = reading.frame.rename(columns={"value": "ili_percent"})
    frame["week_ending"] = week_endings(frame.reference_time)
    frame = frame.assign(issued=frame.report_time.dt.normalize()).sort_values("report_time")
    frame = frame.drop_duplicates(_COLUMNS[:3], keep="last").sort_index()
    return replace(reading, frame=frame[_COLUMNS])


def _date_issues(rows: Rows) -> None:
    frame = rows.frame
    frame["week_ending"] = saturdays(frame.epiweek)
    usual = saturdays(frame.issue) + _UNTIL_FRIDAY
    frame["issued"] = frame.release_date.fillna(usual).astype("datetime64[s]")
    frame["location"] = frame.region.map({label: _code(label) for label in frame.region.unique()})
    rows.reject(frame.week_ending.isna(), "epiweek", "not an MMWR week")
    rows.reject(rows.frame.issued.isna(), "issue", "not an MMWR week")
    rows.skip(rows.frame.location == "", "rows of census divisions and other areas")


def _from_issues(reading: Reading, rows: Rows) -> Reading:
    frame = reading.frame.rename(columns={"wili": "ili_percent"}).sort_values("issue")
    frame = frame.drop_duplicates(_COLUMNS[:3], keep="last").sort_index()
    return replace(reading, frame=frame[_COLUMNS])


READERS = [
    Published(
        dataset="ili",
        label="ILINet releases from Delphi Epidata",
        columns=[
            *(Column(name, Text(), required=True) for name in ("signal", "geo_type", "geo_value")),
            Column("reference_time", Day(), required=True),
            Column("report_time", Instant(), required=True),  # often midnight, in UTC
            Column("value", _PERCENT, required=True),
        ],
        key=["location", "reference_time", "report_time"],
        measures=["value"],
        sift=_ili_rows,
        steps=[_name_places],
        digest=_from_releases,
    ),
    Published(
        dataset="ili",
        label="ILINet issues from Delphi Epidata's older endpoint",
        columns=[
            Column("region", Text(), required=True),
            Column("epiweek", _EPIWEEK, required=True),
            Column("issue", _EPIWEEK, required=True),
            Column("release_date", Day()),
            Column("lag", Number()),
            Column("wili", _PERCENT, required=True),  # for a state, it repeats the unweighted one
        ],
        expects=["release_date"],
        key=["region", "epiweek", "issue"],
        measures=["wili"],
        steps=[_date_issues],
        digest=_from_issues,
    ),
]
