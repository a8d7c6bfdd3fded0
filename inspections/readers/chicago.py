"""Chicago's food inspections: a row for each visit, whether or not anything was inspected."""

import pandas as pd

from surveillance.sources.reading import (
    Choice,
    Column,
    Day,
    Identifier,
    Published,
    Reading,
    Rows,
    Text,
)
from surveillance.sources.reading.positions import POSITION, settle_position

from .exports import both, kinds

_INSPECTED = ["Pass", "Pass w/ Conditions", "Fail"]
_CLOSED = "Out of Business"
_NOT_INSPECTED = [_CLOSED, "No Entry", "Not Ready", "Business Not Located"]
_KINDS = {
    "reinspection": "re-?inspection",
    "routine": "^canvass?$",
    "complaint": "complaint|food poisoning|^sfp",
}
# Until this day, violations 1 to 14 were the critical ones. Since then a number names only a
# subject, and the inspector designates each finding as priority, priority foundation or core
# (Municipal Code 7-42-030), which took the places of critical, serious and minor.
_NEW_LIST = pd.Timestamp("2018-07-01")
_LAST_CRITICAL = 14
_PRIORITY = r"(?i)\bpriority\b(?!\W*fo?u)"


def _check_licences(rows: Rows) -> None:
    unlicensed = rows.frame.license.str.fullmatch("0+")
    rows.reject(unlicensed, "license", "no licence number, so the venue can't be told from others")


def _venues(rows: pd.DataFrame) -> pd.DataFrame:
    """Each as of its last visit that showed whether it is in business."""
    status = rows.grade.map({_CLOSED: "closed", **dict.fromkeys(_INSPECTED, "active")})
    rows = rows.assign(
        status=status.astype("str").fillna(""),
        described_on=rows.date.where(status.notna()),
        serial=rows.inspection_id.str.zfill(20),
    )
    if "city" in rows:
        rows["city"] = rows.city.str.title()
    rows = rows.sort_values(["described_on", "date", "serial"], na_position="first")
    return rows.drop_duplicates("venue_id", keep="last")


def _inspections(rows: pd.DataFrame) -> pd.DataFrame:
    findings = rows.violations.str.split(r"\s*\|\s*(?=\d+\.)", regex=True).explode().astype("str")
    numbers = findings.str.extract(r"^(\d+)\.", expand=False).astype(float)
    by_old_list = rows.date.reindex(findings.index) < _NEW_LIST
    is_critical = (numbers <= _LAST_CRITICAL).where(by_old_list, findings.str.contains(_PRIORITY))
    critical = (is_critical & numbers.notna()).groupby(level=0).sum().astype(float)
    count = numbers.groupby(level=0).count()
    # Only a pass can have had no findings; otherwise the report is missing from the export.
    known = (count > 0) | (rows.grade == "Pass")
    return rows.assign(
        kind=kinds(rows.inspection_type, _KINDS),
        critical_violations=critical.where(known),
        other_violations=(count - critical).where(known),
        failed=(critical > 0).astype(float).where(known),
    )


def _split(reading: Reading, rows: Rows) -> Reading:
    frame = reading.frame.rename(columns={"license": "venue_id", "results": "grade"})
    venues, inspected = _venues(frame), frame.grade.isin(_INSPECTED)
    reading.notes.append(
        "An inspection counts as failed if it found a critical violation (since July 2018, a "
        "priority one). The city's own result is its grade."
    )
    if not inspected.all():
        reading.notes.append(
            f"Visits at which no inspection took place: {(~inspected).sum():,}. "
            f"Venues last found out of business: {(venues.status == 'closed').sum():,}."
        )
    return both(reading, venues, _inspections(frame[inspected]))


READERS = [
    Published(
        dataset="venues",
        label="Chicago's food inspections",
        columns=[
            Column("inspection_id", Identifier(digits=True), required=True),
            Column("license", Identifier(digits=True), required=True),
            Column("name", Text(), ["dba_name"]),
            Column("permit_type", Text(), ["facility_type"]),
            Column("risk_category", Text(), ["risk"]),
            Column("address", Text()),
            Column("city", Text()),
            Column("postal_code", Identifier(digits=True), ["zip"]),
            *POSITION,
            Column("date", Day("mdy"), ["inspection_date"], required=True),
            Column("inspection_type", Text()),
            Column(
                "results", Choice(dict.fromkeys(_INSPECTED + _NOT_INSPECTED, ())), required=True
            ),
            Column("violations", Text()),
        ],
        expects=["inspection_type", "violations"],
        key=["inspection_id"],
        steps=[_check_licences, settle_position],
        digest=_split,
    )
]
