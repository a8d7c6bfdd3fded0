"""How venues, inspections and complaints are kept, and the food job's calendar."""

from dataclasses import replace
from datetime import date, timedelta

import pandas as pd
from django.db.models import Q, QuerySet
from django.utils import timezone

from inspections.models import Complaint, Dispatch, Inspection, Listing, Rank, Venue, active
from inspections.readers import lives
from modeling import frames
from surveillance import clock
from surveillance.sources.datasets import Changes
from surveillance.sources.models import Import
from surveillance.sources.reading import Reading
from surveillance.sources.records import RecordStore, positions

LATELY_DAYS = 14


def tidy_venues(rows: pd.DataFrame) -> pd.DataFrame:
    status = rows.status.mask(rows.closed_on.notna(), Venue.Status.CLOSED.value)
    return rows.assign(status=status).drop(columns="closed_on")


def keep_the_newer(venues: pd.DataFrame, stored: pd.DataFrame) -> pd.DataFrame:
    """Of a city's exports the newest describes a venue, and the others only fill its gaps."""
    if "described_on" not in venues:
        return venues
    is_newer = venues.described_on.notna() & ~(venues.described_on <= stored.described_on)
    newer, older = venues.where(is_newer, stored, axis=0), stored.where(is_newer, venues, axis=0)
    merged = newer.mask(newer.isna() | (newer == ""), older).assign(retired=False)
    if "status" in merged:
        # No export can be shown to be newer than a closure that has no date.
        undated = (stored.status == Venue.Status.CLOSED) & stored.described_on.isna()
        for column in ("status", "described_on"):
            merged[column] = merged[column].mask(undated, stored[column])
    return merged


def staff_edits() -> dict[str, dict]:
    return dict(Venue.stored.filter(edits__isnull=False).values_list("pk", "edits"))


def keep_edits(venues: pd.DataFrame, stored: pd.DataFrame) -> pd.DataFrame:
    merged, edits = keep_the_newer(venues, stored).copy(), staff_edits()
    for row, venue_id in merged.venue_id[merged.venue_id.isin(edits)].items():
        for column in merged.columns.intersection(list(edits[venue_id])):
            merged.loc[row, column] = stored.loc[row, column]
    return merged


def known_venues() -> QuerySet:
    """Those that are listed, and those that were retired when their import was undone."""
    return Venue.stored.exclude(batch__in=Import.unpublished())


def drop_departed() -> None:
    """From the ranking, without waiting for the next."""
    Rank.drop(Venue.stored.filter(~active() | Q(batch__in=Import.unpublished())))


class VenueStore(RecordStore):
    def compare(self, reading: Reading, *, source: str, file_name: str) -> Changes:
        changes = super().compare(reading, source=source, file_name=file_name)

        def apply(batch: Import) -> None:
            changes.apply(batch)
            if changes.changed:
                drop_departed()

        return replace(changes, apply=apply)

    def restore(self, batch: Import) -> None:
        """What staff have changed since the import stays."""
        super().restore(batch)
        for venue_id, edits in staff_edits().items():
            Venue.stored.filter(pk=venue_id).update(**edits)
        drop_departed()


def worked_on() -> Q:
    return (
        Q(pk__in=Dispatch.objects.values("venue"))
        | Q(pk__in=Complaint.eaten_at.through.objects.values("venue"))
        | Q(closed_on__isnull=False)
        | Q(edits__isnull=False)
    )


def apply_legend(rows: pd.DataFrame) -> pd.DataFrame:
    """A LIVES legend that comes by itself grades the stored inspections of its feed."""
    if not lives.is_legend(rows):
        return rows
    scored = Inspection.objects.filter(pk__startswith=lives.ID_PREFIX, score__isnull=False)
    stored = frames.select(scored, ["inspection_id", "score", "grade", "failed"])
    return lives.graded(stored, rows)


def what_is_awaited(reading: Reading) -> list[str]:
    inspections = reading.frame
    if lives.is_legend(inspections):
        return ["A legend grades the inspections stored by then: load it after inspections.csv."]
    if reading.is_companion:
        return []
    stored = VENUES.stored_among(inspections[["venue_id"]].drop_duplicates().assign(retired=False))
    if not (count := (positions(inspections.venue_id, stored.venue_id[~stored.retired]) < 0).sum()):
        return []
    return [f"{count:,} rows are of venues that aren't loaded. They show once their venue is."]


def split_time(complaints: pd.DataFrame) -> pd.DataFrame:
    day = complaints.received_at.dt.normalize()
    second = (complaints.received_at - day).dt.seconds
    return complaints.drop(columns="received_at").assign(received_on=day, received_second=second)


def join_time(rows: pd.DataFrame) -> pd.DataFrame:
    moment = rows.received_on + rows.pop("received_second").astype("timedelta64[s]")
    return rows.assign(received_on=moment).rename(columns={"received_on": "received_at"})


def keep_staff_work(complaints: pd.DataFrame, stored: pd.DataFrame) -> pd.DataFrame:
    """Their count of the ill stands. Erased text stays so, and none is copied for undo."""

    def among(**condition: bool) -> pd.Series:
        ids = Complaint.stored.filter(**condition).values_list("pk", flat=True)
        return complaints.complaint_id.isin(list(ids))

    kept = {}
    if "people_ill" in complaints:
        kept["people_ill"] = among(handled_at__isnull=False) & stored.people_ill.notna()
    if "text" in complaints:
        kept["text"] = among(erased=True) | (stored.text != "")
    return complaints.assign(**{c: complaints[c].mask(rows, stored[c]) for c, rows in kept.items()})


VENUES = VenueStore(
    "venues",
    Venue,
    (
        *("venue_id", "name", "address", "city", "postal_code", "latitude", "longitude"),
        *("cuisine", "permit_type", "risk_category", "seats", "status", "closed_on"),
    ),
    to_tidy=tidy_venues,
    reconcile=keep_edits,
    bookkeeping=("described_on",),
    in_use=worked_on,
)
INSPECTIONS = RecordStore(
    "inspections",
    Inspection,
    (
        *("inspection_id", "venue_id", "date", "kind", "score", "grade"),
        *("critical_violations", "major_violations", "other_violations", "failed"),
    ),
    date_column="date",
    from_tidy=apply_legend,
    remark=what_is_awaited,
)
COMPLAINTS = RecordStore(
    "complaints",
    Complaint,
    (
        *("complaint_id", "received_on", "received_second"),
        *("descriptor", "address", "latitude", "longitude"),
        *("venue_id", "venue_name", "people_ill", "text"),
    ),
    date_column="received_on",
    from_tidy=split_time,
    to_tidy=join_time,
    reconcile=keep_staff_work,
    in_use=lambda: Q(handled_at__isnull=False) | Q(settled_by__isnull=False),
)
LISTINGS = RecordStore(
    "listings",
    Listing,
    (
        *("listing_id", "name", "amenity", "cuisine", "address", "postal_code"),
        *("latitude", "longitude"),
    ),
)


def present() -> date:
    """Set by imported inspections alone: recording a visit doesn't move it."""
    return clock.as_of(clock.newest(Inspection.objects.exclude(batch=None), "date"))


def lately(field: str, as_of: date, days: int = LATELY_DAYS) -> Q:
    """The days up to the data's present and, if that is long past, up to the real one too."""
    ends = {as_of, timezone.localdate()}
    spans = [(f"{field}__range", (end - timedelta(days - 1), end)) for end in ends]
    return Q(*spans, _connector=Q.OR)


def on_calendar(moments: pd.Series, as_of: date) -> pd.Series:
    """Beside historical data, what happened in the last month counts as the latest thing known."""
    real, present = pd.Timestamp(timezone.localdate()), pd.Timestamp(as_of)
    is_fresh = moments.dt.normalize().between(real - pd.Timedelta(days=30), real)
    return moments.mask(is_fresh & (moments > present), present)
