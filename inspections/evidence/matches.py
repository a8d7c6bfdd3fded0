"""Which venues each complaint is about."""

from datetime import date
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from django.db import transaction
from django.db.models import Q

from inspections import stores
from inspections.evidence.complaints import OPEN
from inspections.models import Complaint, Credit, Venue, active, around
from modeling import frames
from modeling.venues.globe import metres_between

if TYPE_CHECKING:
    from modeling.venues.data import VenueData

SHOWN_DAYS = 365  # how far back a venue's page lists its complaints
NEARBY_DEGREES = 0.003


def kept(as_of: date) -> Q:
    """The complaints whose matches are stored: the last year's, and any that is still open."""
    return stores.lately("received_on", as_of, SHOWN_DAYS) | OPEN


def counted(as_of: date) -> pd.DataFrame:
    """As the models read them: a row for each venue that staff have named."""
    standing = Complaint.objects.exclude(outcome__in=Complaint.NO_EVIDENCE)
    columns = [name for name in stores.COMPLAINTS.columns if name not in ("text", "descriptor")]
    rows = stores.join_time(frames.select(standing, columns))
    named = frames.select(Complaint.eaten_at.through.objects.all(), ["complaint_id", "venue"])
    rows = rows.merge(named, how="left")
    return rows.assign(
        venue_id=rows.pop("venue").fillna(rows.venue_id),
        received_at=stores.on_calendar(rows.received_at, as_of),
    )


def store(data: "VenueData", as_of: date) -> None:
    received = frames.select(Complaint.objects.filter(kept(as_of)), ["complaint_id", "received_on"])
    links = data.records.complaints.merge(received)
    credits = links.assign(
        venue_id=links.venue.map(data.records.venues.venue_id), day=links.received_on
    )
    with transaction.atomic():
        Credit.objects.filter(post=None).delete()
        frames.insert(Credit, credits)


def nearest(complaint: Complaint) -> dict[Venue, float]:
    """The venues within a few blocks of its position, with their metres, the nearest first."""
    if complaint.latitude is None or complaint.longitude is None:
        return {}
    here = (complaint.latitude, complaint.longitude)
    venues = Venue.objects.filter(active(), around(*here, NEARBY_DEGREES))
    metres = {
        v: float(metres_between(np.array(here), np.array([v.latitude, v.longitude])))
        for v in venues
    }
    return dict(sorted(metres.items(), key=lambda pair: pair[1]))
