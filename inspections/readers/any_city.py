"""Any city's own tables, once somebody has said what their columns hold."""

import hashlib
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from surveillance.sources.reading import (
    Column,
    Published,
    Reader,
    Reading,
    Rows,
    Text,
    UnknownTable,
)
from surveillance.sources.reading.cells import simplify
from surveillance.sources.reading.positions import settle_position

from .exports import both, kinds, tidy_inspections, visit_ids
from .tidy import COMPLAINTS, INSPECTIONS, VENUES, reject_headings
from .verdicts import FAILS_IF, judge

_KINDS = {
    "reinspection": r"re-?\s?inspect|follow|re-?check|re-?visit",
    "complaint": "complaint|poisoning|illness",
    "routine": "routine|regular|canvass|periodic|scheduled|annual",
}
_DETAILS = [column for column in VENUES.columns if column.name not in ("venue_id", "status")]
_NEEDED = "a value is needed here"


@dataclass(frozen=True, kw_only=True)
class AnyCity(Published):
    """It may lack ids, which are then made from other columns."""

    mappable = True

    identified_by: Sequence[Sequence[str]]  # it needs all the columns of one of these

    def match(self, headings: Sequence[str]) -> None:
        return None

    def lacking(self, names: Set[str]) -> list[str]:
        is_identified = any(names >= set(way) for way in self.identified_by)
        ways = ", or ".join(" and ".join(way) for way in self.identified_by)
        return [ways] * (not is_identified) + super().lacking(names)


def _make_ids(rows: Rows, name: str, parts: list[str], said: str) -> None:
    """The same for the same values in any file, whatever their case, spacing and punctuation."""
    texts = pd.Series("", rows.frame.index, dtype="str")
    for part in parts:
        values = rows.frame[part].astype("str") if part in rows.frame else texts.str[:0]
        texts += values.map({each: simplify(each) for each in values.unique()}).astype("str") + "|"
    ids = {text: hashlib.sha256(text.encode()).hexdigest()[:16] for text in texts.unique()}
    rows.frame[name] = "auto-" + texts.map(ids).astype("str")
    rows.cells[name] = replace(rows.cells[parts[0]], heading=said)
    rows.notes.append(f"Each {name} is made from the {said}: a change in those makes a new one.")


def _identify_venues(rows: Rows) -> None:
    given = ["venue_id"] if "venue_id" in rows.frame else ["name", "address"]
    for name in given:
        rows.reject(rows.frame[name] == "", name, _NEEDED)
    if "venue_id" not in given:
        _make_ids(rows, "venue_id", [*given, "city"], "name, address and city")


def _identify_inspections(rows: Rows) -> None:
    frame = rows.frame
    if "kind" in frame:
        frame["kind"] = kinds(frame.kind, _KINDS)
    if "inspection_id" in frame:
        rows.reject(frame.inspection_id == "", "inspection_id", _NEEDED)
    else:
        ids = visit_ids(frame.venue_id, frame.date)
        frame["inspection_id"] = (
            ids + ("-" + frame.kind).str.rstrip("-") if "kind" in frame else ids
        )
        rows.cells["inspection_id"] = replace(rows.cells["date"], heading="venue and date")


def _identify_complaints(rows: Rows) -> None:
    frame = rows.frame
    if "complaint_id" in frame:
        rows.reject(frame.complaint_id == "", "complaint_id", _NEEDED)
    elif (frame.received_at == frame.received_at.dt.normalize()).mean() > 0.5:
        raise UnknownTable(
            "With no id and no time of day, a second complaint about a venue can't be told from "
            "the first one loaded again. Export them with their case numbers, or their times."
        )
    else:
        parts = ["received_at", "venue_id", "venue_name", "address"]
        _make_ids(rows, "complaint_id", parts, "time and venue")


def _split(reading: Reading, rows: Rows) -> Reading:
    frame = reading.frame
    if not any(column.name in frame for column in _DETAILS):
        return replace(reading, frame=tidy_inspections(frame))
    latest = frame.sort_values("date", kind="stable").drop_duplicates("venue_id", keep="last")
    return both(reading, latest.assign(described_on=latest.date), frame)


def _loosened(reader: Reader) -> list[Column]:
    looser: dict[str, dict[str, Any]] = {"kind": {"kind": Text()}}
    looser |= {name: {"required": False} for name in ("venue_id", *reader.key)}
    return [replace(each, **looser.get(each.name, {})) for each in reader.columns]


_A_VENUE = [["venue_id"], ["name", "address"]]

READERS = [
    AnyCity(
        dataset="inspections",
        label="inspections",
        columns=[
            *_loosened(INSPECTIONS),
            Column("result", Text(), ["results", "outcome"], hints="inspection disposition"),
            FAILS_IF,
            *_DETAILS,
        ],
        key=["inspection_id"],
        identified_by=_A_VENUE,
        steps=[_identify_venues, _identify_inspections, judge, settle_position],
        digest=_split,
    ),
    AnyCity(
        dataset="venues",
        label="venues",
        columns=_loosened(VENUES),
        key=["venue_id"],
        identified_by=_A_VENUE,
        steps=[_identify_venues, reject_headings, settle_position],
    ),
    AnyCity(
        dataset="complaints",
        label="complaints",
        columns=_loosened(COMPLAINTS),
        key=["complaint_id"],
        identified_by=[["complaint_id"], ["venue_id"], ["venue_name"], ["address"]],
        steps=[_identify_complaints, settle_position],
    ),
]
