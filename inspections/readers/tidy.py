"""Files of food venues, their inspections, and complaints."""

from dataclasses import replace

from surveillance.sources.reading import (
    Choice,
    Column,
    Day,
    Flag,
    Identifier,
    Moment,
    Number,
    Reader,
    Rows,
    Text,
)
from surveillance.sources.reading.clocks import LogReader
from surveillance.sources.reading.positions import POSITION, settle_position

from .verdicts import warn_if_unjudged

_VENUE_ID = Column(
    "venue_id",
    Identifier(),
    ["business_id", "facility_id"],
    required=True,
    hints="permit licence license establishment restaurant premises no nr number",
)
_ADDRESS = Column("address", Text(), ["street_address", "incident_address"])
_VIOLATIONS = Number(0, 1000, whole=True)
_STATUSES = Choice({"active": ["open"], "closed": ["inactive", "out of business"]})
_KINDS = Choice(
    {"routine": ["canvass"], "complaint": [], "reinspection": ["follow-up"], "other": []}
)


def reject_headings(rows: Rows) -> None:
    """“North district” or “Page 2 of 9”, alone in its row, would pass for an id."""
    is_heading = rows.frame.venue_id.str.contains(" ", regex=False)
    if is_heading.any():
        others = rows.frame.drop(columns="venue_id")
        is_heading &= (others.isna() | (others == "")).all(axis="columns")
        rows.reject(is_heading, "venue_id", "a heading or remark, not a venue")


VENUES = Reader(
    dataset="venues",
    label="venues",
    columns=[
        _VENUE_ID,
        Column(
            "name",
            Text(),
            ["venue_name", "business_name", "facility_name"],
            hints="establishment restaurant premises dba trading",
        ),
        _ADDRESS,
        Column("city", Text(), ["town"], shared=True),
        Column("postal_code", Identifier(nullable=True), ["zip", "zip_code", "postcode"]),
        *POSITION,
        Column("cuisine", Text()),
        Column("permit_type", Text(), hints="facility establishment category"),
        Column("risk_category", Text(), ["risk"]),
        Column("seats", Number(0, 1_000_000), ["seating", "seating_capacity"], hints="capacity"),
        Column("status", _STATUSES),
    ],
    key=["venue_id"],
    foreign=["inspection_id", "inspection_date", "date", "complaint_id", "received_at"],
    steps=[reject_headings, settle_position],
)
INSPECTIONS = Reader(
    dataset="inspections",
    label="inspections",
    columns=[
        Column("inspection_id", Identifier(), required=True, hints="visit serial no number"),
        _VENUE_ID,
        Column("date", Day(), ["inspection_date"], required=True, hints="visit inspected on"),
        Column("kind", _KINDS, ["inspection_type", "type"], hints="visit purpose reason"),
        Column("score", Number(-1000, 1000), hints="inspection points demerits total"),
        Column("grade", Text()),
        Column("critical_violations", _VIOLATIONS),
        Column("major_violations", _VIOLATIONS),
        Column("other_violations", _VIOLATIONS),
        Column("failed", Flag()),
    ],
    key=["inspection_id"],
    steps=[warn_if_unjudged],
)
COMPLAINTS = LogReader(
    dataset="complaints",
    label="complaints",
    columns=[
        Column(
            "complaint_id",
            Identifier(),
            required=True,
            hints="case ticket request reference ref no number",
        ),
        Column(
            "received_at",
            Moment(),
            ["received", "created_date", "date"],
            required=True,
            hints="reported opened on",
        ),
        Column("descriptor", Text(), hints="type category subject"),
        _ADDRESS,
        *POSITION,
        replace(_VENUE_ID, kind=Identifier(nullable=True), required=False),
        Column(
            "venue_name",
            Text(),
            ["business_name", "facility_name"],
            hints="establishment restaurant",
        ),
        Column("people_ill", Number(0, 100_000, whole=True), ["number_ill"], hints="sick persons"),
        # Free text can hold personal details, and this column alone is erased in time.
        Column("text", Text(), ["description"], hints="details narrative comments notes"),
    ],
    key=["complaint_id"],
    steps=[settle_position],
)
READERS = [VENUES, INSPECTIONS, COMPLAINTS]
