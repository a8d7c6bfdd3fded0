"""Where the city has a record of a visit too, ours is hidden until that import is undone."""

from datetime import timedelta

import pandas as pd
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from inspections.models import Dispatch, Inspection
from modeling import frames
from surveillance.accounts.models import audit

COLUMNS = ["inspection_id", "venue_id", "date", "kind"]


def merge() -> None:
    ours = frames.select(
        Inspection.stored.filter(dispatch__isnull=False).annotate(
            sent_at=F("dispatch__dispatched_at"), linked=F("dispatch__official")
        ),
        [*COLUMNS, "retired", "dispatch", "linked", "sent_at"],
    )
    if ours.empty:
        return
    ours["official"] = ours.dispatch.map(same_visits(ours)).astype("str").fillna("")
    relinked = ours.official != ours.linked.fillna("")
    for row in ours[relinked | (ours.retired != (ours.official != ""))].itertuples():
        with transaction.atomic():
            Dispatch.objects.filter(pk=row.dispatch).update(official=row.official or None)
            Inspection.stored.filter(pk=row.inspection_id).update(retired=bool(row.official))
            action = "Merged a visit" if row.official else "Unmerged a visit"
            audit(None, action, f"{row.inspection_id} and the city's record {row.official}")


def same_visits(ours: pd.DataFrame) -> dict[int, str]:
    """The id of the city's record, by dispatch.

    It is one made since we sent someone: on the same day, or of the same kind and a day off.
    """
    imported = Inspection.objects.exclude(batch=None).filter(
        Q(failed__isnull=False) | Q(score__isnull=False),
        venue__in=Dispatch.objects.values("venue"),
        date__gte=ours.date.min() - timedelta(days=1),
    )
    theirs = frames.select(imported, [*COLUMNS, "batch__published_at"])
    both = ours.merge(theirs, on="venue_id", suffixes=("", "_official"))
    both["days"] = (both.date - both.date_official).dt.days.abs()
    both["other_kind"] = both.kind != both.kind_official
    sent_on = pd.to_datetime([timezone.localdate(moment) for moment in both.sent_at])
    since_sent = (both.date_official >= sent_on) & (both.batch__published_at > both.sent_at)
    same = both[since_sent & (both.days + both.other_kind <= 1)]
    best = same.sort_values(["days", "other_kind", "dispatch"]).drop_duplicates("dispatch")
    best = best.drop_duplicates("inspection_id_official")
    return dict(zip(best.dispatch, best.inspection_id_official, strict=True))
