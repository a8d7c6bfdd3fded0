"""How venues, inspections and complaints are kept, and the food job's calendar."""

from datetime import date

import pandas as pd
from django.db.models import Q

from inspections.models import Complaint, Dispatch, Inspection, Venue
from surveillance import clock
from surveillance.sources.records import RecordStore


def tidy_venues(rows: pd.DataFrame) -> pd.DataFrame:
    status = rows.status.mask(rows.closed_on.notna(), Venue.Status.CLOSED.value)
    return rows.assign(status=status).drop(columns="closed_on")


def unlisted_venues(inspections: pd.DataFrame) -> list[str]:
    listed = list(Venue.objects.values_list("pk", flat=True))
    if not (count := (~inspections.venue_id.isin(listed)).sum()):
        return []
    return [f"{count:,} rows are of venues that aren't loaded. They show once their venue is."]


def split_time(complaints: pd.DataFrame) -> pd.DataFrame:
    day = complaints.received_at.dt.normalize()
    second = (complaints.received_at - day).dt.seconds
    return complaints.drop(columns="received_at").assign(received_on=day, received_second=second)


def join_time(rows: pd.DataFrame) -> pd.DataFrame:
    moment = rows.received_on + rows.pop("received_second").astype("timedelta64[s]")
    return rows.assign(received_on=moment).rename(columns={"received_on": "received_at"})


VENUES = RecordStore(
    "venues",
    Venue,
    (
        *("venue_id", "name", "address", "city", "postal_code", "latitude", "longitude"),
        *("cuisine", "permit_type", "risk_category", "status", "closed_on"),
    ),
    to_tidy=tidy_venues,
    in_use=lambda: Q(pk__in=Dispatch.objects.values("venue")) | Q(closed_on__isnull=False),
)
INSPECTIONS = RecordStore(
    "inspections",
    Inspection,
    (
        *("inspection_id", "venue_id", "date", "kind", "score", "grade"),
        *("critical_violations", "other_violations", "failed"),
    ),
    date_column="date",
    remark=unlisted_venues,
)
COMPLAINTS = RecordStore(
    "complaints",
    Complaint,
    (
        *("complaint_id", "received_on", "received_second"),
        *("descriptor", "address", "latitude", "longitude"),
    ),
    date_column="received_on",
    from_tidy=split_time,
    to_tidy=join_time,
)


def present() -> date:
    """Set by imported inspections alone: recording a visit doesn't move it."""
    return clock.as_of(clock.newest(Inspection.objects.exclude(batch=None), "date"))
