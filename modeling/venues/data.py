"""The tidy frames that callers hand over, and the uniform shape in which the models read them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from modeling.venues.complaints import link_complaints
from modeling.venues.globe import POSITION

ROUTINE = "routine"
TRAITS = ["name", "address", "city", "postal_code", "cuisine", "permit_type", "risk_category"]
FINDINGS = ["failed", "score", "critical_violations", "other_violations"]

T = TypeVar("T")


@dataclass(frozen=True)
class VenueData:
    """Tidy frames. Only ids and dates are required, and complaints may be empty.

    `patrons` has a row for each sick `post` and `venue_id`, with `day`, `share` and `expected`.
    """

    venues: pd.DataFrame
    inspections: pd.DataFrame
    complaints: pd.DataFrame
    patrons: pd.DataFrame = field(default_factory=pd.DataFrame)

    @cached_property
    def records(self) -> "Records":
        inspected = self.inspections.reindex(columns=["venue_id"]).venue_id
        venues = _venues(self.venues, inspected)
        ids = pd.Index(venues.venue_id)
        visits = _visits(self.inspections, ids)
        complaints = link_complaints(_complaints(self.complaints), venues, visits)
        return Records(venues, visits, complaints, _patrons(self.patrons, ids))


@dataclass(frozen=True)
class Records:
    """The same data with every column present, venues as row numbers and dates as day numbers.

    `venues` begins with the listed ones, in order; those known only from an inspection follow.
    `visits` are all inspections, oldest first. `complaints` and `patrons` have a row for each
    report (`place`) and each `venue` that has a `share` in it.
    """

    venues: pd.DataFrame
    visits: pd.DataFrame
    complaints: pd.DataFrame
    patrons: pd.DataFrame
    derived: dict[Hashable, Any] = field(default_factory=dict)  # shared with every `before`

    def of_venues(self, derive: Callable[..., T], *arguments: Hashable) -> T:
        """derive(venues, *arguments), worked out once however often a backtest refits."""
        if (key := (derive, *arguments)) not in self.derived:
            self.derived[key] = derive(self.venues, *arguments)
        return self.derived[key]

    def before(self, day: int) -> "Records":
        return replace(
            self,
            visits=self.visits[: self.visits.day.searchsorted(day)],  # a view, not a copy
            complaints=self.complaints[self.complaints.day < day],
            patrons=self.patrons[self.patrons.day < day],
        )

    @cached_property
    def results(self) -> pd.DataFrame:
        """The visits that ended in a pass or a failure."""
        return self.visits[self.visits.failed.notna()]


@dataclass(frozen=True)
class Questions:
    """Inspections to predict. A model is told this much about them and no more."""

    venue: np.ndarray
    day: np.ndarray
    kind: np.ndarray

    @classmethod
    def about(cls, visits: pd.DataFrame) -> "Questions":
        return cls(visits.venue.to_numpy(), visits.day.to_numpy(), visits.kind.to_numpy())

    @classmethod
    def routine(cls, venues: int, day: int) -> "Questions":
        """A routine inspection of each of the first so many venues."""
        return cls(np.arange(venues), np.full(venues, day), np.full(venues, ROUTINE))


def _venues(tidy: pd.DataFrame, inspected: pd.Series) -> pd.DataFrame:
    listed = tidy.reindex(columns=["venue_id", "status", *TRAITS, *POSITION])
    listed = listed.drop_duplicates("venue_id").set_index("venue_id")
    ids = listed.index.append(pd.Index(inspected.unique())).unique()
    rows = listed.reindex(ids).reset_index(drop=True)
    return _positions(rows).assign(
        venue_id=ids, closed=rows.status == "closed", **{name: _text(rows[name]) for name in TRAITS}
    )


def _visits(tidy: pd.DataFrame, ids: pd.Index) -> pd.DataFrame:
    rows = tidy.reindex(columns=["inspection_id", "venue_id", "date", "kind", "grade", *FINDINGS])
    if "major_violations" in tidy:  # few cities count them apart
        lesser = tidy.filter(["major_violations", "other_violations"])
        rows["other_violations"] = lesser.astype(float).sum(axis=1, min_count=1)
    findings = rows[FINDINGS].astype(float)
    visits = findings.assign(
        inspection_id=rows.inspection_id,
        venue=ids.get_indexer(rows.venue_id),
        day=_day_numbers(rows.date),
        kind=_text(rows.kind).replace("", ROUTINE).astype("category"),
        grade=_text(rows.grade).astype("category"),
    )
    # Of two visits on one day the worse counts as the later, whatever the file's order.
    return visits.sort_values(["day", *FINDINGS], ignore_index=True)


def _complaints(tidy: pd.DataFrame) -> pd.DataFrame:
    """Rows with one id are one complaint about several venues, and share its `number`."""
    texts = ["complaint_id", "venue_id", "venue_name", "address"]
    rows = tidy.reindex(columns=["received_at", "people_ill", *texts, *POSITION])
    rows = rows.dropna(subset="received_at").reset_index(drop=True)
    number = pd.factorize(rows.complaint_id)[0]
    return _positions(rows).assign(
        day=_day_numbers(rows.received_at),
        people=rows.people_ill.astype(float).fillna(1).clip(lower=1),
        number=np.where(number < 0, number.max(initial=-1) + 1 + rows.index, number),
        **{name: _text(rows[name]) for name in texts},
    )


def _patrons(tidy: pd.DataFrame, ids: pd.Index) -> pd.DataFrame:
    rows = tidy.reindex(columns=["post", "venue_id", "day", "share", "expected"])
    patrons = rows[["share", "expected"]].assign(
        place=rows.post, venue=ids.get_indexer(rows.venue_id), day=_day_numbers(rows.day)
    )
    return patrons[patrons.venue >= 0]


def day_number(moment: pd.Timestamp) -> int:
    return int(_day_numbers(pd.Series([moment]))[0])


def _day_numbers(moments: pd.Series) -> np.ndarray:
    local = pd.to_datetime(moments).dt.tz_localize(None)
    return local.to_numpy().astype("datetime64[D]").astype(np.int64)


def _text(column: pd.Series) -> pd.Series:
    return column.astype("str").fillna("")


def _positions(frame: pd.DataFrame) -> pd.DataFrame:
    """Latitude and longitude, both NaN where the position is unknown, as 0,0 is."""
    positions = frame[POSITION].astype(float)
    known = np.isfinite(positions).all(axis=1) & (positions != 0).any(axis=1)
    return positions.where(known, axis=0)
