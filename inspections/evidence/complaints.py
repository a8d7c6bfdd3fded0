"""Taking complaints, matching them to venues, and seeing each through to an outcome."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any

import pandas as pd
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django_filters import rest_framework as filters

from inspections import stores
from inspections.models import Complaint, Credit, Inspection, Policy, Venue
from modeling import frames, runs
from surveillance.accounts.models import User, audit
from surveillance.accounts.roles import Right, Role, roles_with
from surveillance.errors import Declined

if TYPE_CHECKING:
    from modeling.venues.data import VenueData

SHOWN_DAYS = 365  # how far back a venue's page lists its complaints
OPEN = Q(due_on__isnull=False, outcome="")


def handlers() -> QuerySet:
    return User.objects.filter(is_active=True, role__in=roles_with(Right.HANDLE_EVIDENCE))


def usual_deadline() -> date:
    return timezone.localdate() + timedelta(Policy.current().complaint_days)


@transaction.atomic
def take(complaint_id: str, *, eaten_at: Iterable[Venue], by: User, **told: Any) -> Complaint:
    """A complaint by phone. The form comes with its id, so sending it twice stores it once."""
    now = timezone.localtime()
    complaint, is_new = Complaint.stored.get_or_create(
        complaint_id=complaint_id,
        defaults=told
        | {
            "received_on": now.date(),
            "received_second": 3600 * now.hour + 60 * now.minute + now.second,
            "descriptor": "Taken by staff",
            "owner": by,
            "due_on": usual_deadline(),
            "handled_at": now,
        },
    )
    if not is_new and (complaint.batch_id or complaint.retired):
        raise Declined(f"An imported complaint has the id {complaint_id} already.")
    if is_new:
        complaint.eaten_at.set(eaten_at)
        audit(by, "Took a complaint", complaint)
        runs.start_refresh("venues", "A complaint was taken")
    return complaint


@transaction.atomic
def update(
    complaint: Complaint, *, by: User, eaten_at: Iterable[Venue] | None = None, **changes: Any
) -> None:
    """Change its owner, deadline, outcome or the number ill, or say which venues it is about."""
    Complaint.stored.filter(pk=complaint.pk).update(handled_at=timezone.now(), **changes)
    said = [
        f"{name.replace('_', ' ')} {value or 'none'}"
        for name, value in changes.items()
        if value != getattr(complaint, name)
    ]
    if eaten_at is not None and {*eaten_at} != {*complaint.eaten_at.all()}:
        complaint.eaten_at.set(eaten_at)
        said.append("its venues")  # not which: the audit trail outlasts the complaint's details
    complaint.refresh_from_db()
    audit(by, "Changed a complaint", f"{complaint}: {', '.join(said) or 'nothing'}")
    runs.start_refresh("venues", "A complaint was changed")


def answer(inspection: Inspection, *, by: User) -> None:
    """An inspection settles the open complaints that are surely about its venue alone."""
    its_own = Credit.objects.filter(venue=inspection.venue, sure=True, share=1).values("complaint")
    earlier = Complaint.objects.filter(pk__in=its_own, received_on__lte=inspection.date)
    outcome = Complaint.Outcome.CONFIRMED if inspection.failed else Complaint.Outcome.NOTHING_FOUND
    for complaint in earlier.filter(OPEN):
        update(complaint, outcome=outcome.value, by=by)


def forget(complaints: QuerySet) -> None:
    """What could tell who complained. That someone did still counts."""
    complaints.update(text="", contact="", onset_at=None, erased=True)


@transaction.atomic
def erase(complaint: Complaint, *, by: User) -> None:
    this = Complaint.stored.filter(pk=complaint.pk)
    forget(this)
    this.update(handled_at=timezone.now())
    audit(by, "Erased a person", complaint)


def open_cases(as_of: date) -> None:
    """Give each recent imported complaint an owner and a deadline. Older ones are history."""
    owner = Policy.current().complaint_owner
    if not (owner and owner.can(Right.HANDLE_EVIDENCE)):
        owner = handlers().filter(role=Role.SUPERVISOR).first() or handlers().first()
    recent = Complaint.objects.filter(stores.lately("received_on", as_of), due_on=None)
    recent.update(due_on=usual_deadline())
    # Also those that were loaded before anyone had an account.
    Complaint.objects.filter(OPEN, owner=None).update(owner=owner)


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


def store_matches(data: "VenueData", as_of: date) -> None:
    """Of the last year's complaints, and of any older case that is still open."""
    shown = stores.lately("received_on", as_of, SHOWN_DAYS) | OPEN
    received = frames.select(Complaint.objects.filter(shown), ["complaint_id", "received_on"])
    links = data.records.complaints.merge(received)
    credits = links.assign(
        venue_id=links.venue.map(data.records.venues.venue_id), day=links.received_on
    )
    with transaction.atomic():
        Credit.objects.filter(post=None).delete()
        frames.insert(Credit, credits)


def listed() -> QuerySet:
    is_sure = Exists(Credit.objects.filter(complaint=OuterRef("pk"), sure=True))
    is_named = Exists(Complaint.eaten_at.through.objects.filter(complaint=OuterRef("pk")))
    newest_first = Complaint.objects.order_by("-received_on", "-received_second", "pk")
    return newest_first.annotate(matched=is_sure | is_named).select_related("owner")


def awaiting() -> dict[str, Q]:
    """The ways in which a complaint of `listed` can need attention."""
    return {
        "open": OPEN,
        "review": OPEN & Q(matched=False),
        "overdue": OPEN & Q(due_on__lt=timezone.localdate()),
    }


class ComplaintFilter(filters.FilterSet):
    show = filters.ChoiceFilter(
        choices=[
            ("open", "Open"),
            ("review", "Open, with a doubtful match"),
            ("overdue", "Open, past the deadline"),
        ],
        empty_label="All",
        method="narrow",
    )
    owner = filters.ModelChoiceFilter(
        queryset=handlers(), to_field_name="username", empty_label="Anyone"
    )

    def narrow(self, complaints: QuerySet, name: str, show: str) -> QuerySet:
        return complaints.filter(awaiting()[show])
