"""ILINet.csv, from the CDC's FluView Interactive."""

from dataclasses import replace

import numpy as np

from surveillance.sources.gazetteer import NATION
from surveillance.sources.reading import Column, Label, Number, Published, Reading, Rows
from surveillance.sources.reading.cells import simplify
from surveillance.sources.reading.limits import FIRST_YEAR, LAST_YEAR

from .mmwr import saturdays

_PERCENT = Number(0, 100, percent=True)


def _date_weeks(rows: Rows) -> None:
    rows.frame["week_ending"] = saturdays(100 * rows.frame.year + rows.frame.week)
    rows.reject(rows.frame.week_ending.isna(), "week", "that year has only 52 MMWR weeks")


def _choose_figure(rows: Rows) -> None:
    """States have only the unweighted figure, and the nation has no name."""
    frame = rows.frame
    level = frame.region_type.map(simplify).astype("str")
    figures = frame.reindex(columns=["weighted", "unweighted"])
    frame["region"] = frame.region.astype("str").mask(level == "national", NATION.code)
    frame["ili_percent"] = figures.weighted.mask(level == "states", figures.unweighted)
    rows.reject(frame.region == "X", "region", "a place is needed here")
    rows.drop(rows.frame.ili_percent.isna())
    if "total_patients" in frame:
        rows.skip(rows.frame.total_patients == 0, "weeks with no patients, and so no report")


def _as_reports(reading: Reading, rows: Rows) -> Reading:
    frame = reading.frame.rename(columns={"region": "location"})
    frame["issued"] = np.datetime64("NaT", "s")
    if (frame.location == "New York").any():
        reading.notes.append("FluView's New York leaves out New York City, a place of its own.")
    return replace(reading, frame=frame[["location", "week_ending", "issued", "ili_percent"]])


READERS = [
    Published(
        dataset="ili",
        label="ILINet reports from CDC FluView",
        columns=[
            Column("region_type", Label(), required=True),
            Column("region", Label(), required=True),
            Column("year", Number(FIRST_YEAR, LAST_YEAR, whole=True), required=True),
            Column("week", Number(1, 53, whole=True), required=True),
            Column("weighted", _PERCENT, ["% weighted ILI"]),
            Column("unweighted", _PERCENT, ["% unweighted ILI"]),
            Column("total_patients", Number(0)),
        ],
        key=["region", "year", "week"],
        measures=["weighted", "unweighted"],
        foreign=["total specimens"],
        steps=[_date_weeks, _choose_figure],
        digest=_as_reports,
    )
]
