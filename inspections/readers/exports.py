"""What the cities' exports share: each holds both venues and their inspections."""

from collections.abc import Mapping
from dataclasses import replace
from unicodedata import normalize

import numpy as np
import pandas as pd

from surveillance.sources.reading import Reading

_VENUE_COLUMNS = [
    *("venue_id", "name", "address", "city", "postal_code", "latitude", "longitude"),
    *("cuisine", "permit_type", "risk_category", "seats", "status", "described_on"),
]
_INSPECTION_COLUMNS = [
    *("inspection_id", "venue_id", "date", "kind", "score", "grade"),
    *("critical_violations", "major_violations", "other_violations", "failed"),
]


def plain(words: pd.Series) -> pd.Series:
    """In lower case, and with full-width letters and signs as ordinary ones."""
    return words.map({each: normalize("NFKC", each).lower() for each in words.unique()}).astype(
        "str"
    )


def kinds(types: pd.Series, patterns: Mapping[str, str]) -> pd.Series:
    """The first kind whose pattern is found in each of a city's own types, or else "other"."""
    types = plain(types)
    found = [types.str.contains(pattern) for pattern in patterns.values()]
    chosen = np.select([types == "", *found], ["", *patterns], "other")
    return pd.Series(chosen, types.index, dtype="str")


def visit_ids(venues: pd.Series, days: pd.Series) -> pd.Series:
    """For publishers who give an inspection no id."""
    digits = days.dt.year * 10_000 + days.dt.month * 100 + days.dt.day
    return venues + "-" + digits.astype("str")


def tidy_inspections(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.filter(_INSPECTION_COLUMNS).sort_index()


def both(reading: Reading, venues: pd.DataFrame, inspections: pd.DataFrame) -> Reading:
    visits = Reading("inspections", tidy_inspections(inspections), blanked=reading.blanked)
    return replace(
        reading,
        dataset="venues",
        frame=venues.filter(_VENUE_COLUMNS).sort_index(),
        companions=[visits.as_companion()] if len(inspections) else [],
    )
