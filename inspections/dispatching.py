"""Sending inspectors to venues and recording what they find, from a page or the API."""

from datetime import date, timedelta
from typing import Any
from uuid import uuid4

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from inspections.models import Dispatch, DispatchQuerySet, Inspection, Rank, Venue
from modeling import runs
from surveillance.accounts.models import User, audit
from surveillance.accounts.roles import Right, Role
from surveillance.errors import Declined

Status = Dispatch.Status


def inspectors() -> QuerySet:
    """Those who can be sent. Supervisors make visits too."""
    people = User.objects.filter(is_active=True, role__in=[Role.INSPECTOR, Role.SUPERVISOR])
    return people.order_by("role", "name", "username")


def visible_to(user: User) -> DispatchQuerySet:
    everything = Dispatch.objects.select_related(
        "venue", "inspector", "dispatched_by", "inspection"
    )
    return everything if user.can(Right.DISPATCH) else everything.filter(inspector=user)


@transaction.atomic
def dispatch(
    venue: Venue, *, inspector: User, due_on: date, instructions: str = "", by: User
) -> Dispatch:
    if not venue.is_active:
        raise Declined(f"{venue} is closed, so nobody can be sent there.")
    if due_on < timezone.localdate():
        raise Declined("The due date has passed. Choose today or later.")
    rank = Rank.objects.filter(venue=venue).first()
    try:
        with transaction.atomic():
            visit = Dispatch.objects.create(
                venue=venue,
                inspector=inspector,
                due_on=due_on,
                instructions=instructions,
                dispatched_by=by,
                position=rank.position if rank else None,
                risk=rank.risk if rank else None,
            )
    except IntegrityError:
        held = Dispatch.objects.open().get(venue=venue)
        raise Declined(
            f"{held.inspector} already has {venue}, sent by {held.dispatched_by}."
        ) from None
    audit(by, "Dispatched", visit)
    return visit


@transaction.atomic
def cancel(visit: Dispatch, *, reason: str, by: User) -> None:
    end(visit, Status.CANCELLED, reason)
    audit(by, "Cancelled a dispatch", f"{visit}: {reason}")


@transaction.atomic
def record(visit: Dispatch, *, outcome: str, notes: str = "", by: User, **findings: Any) -> None:
    """`findings` are an inspection's fields, for a visit at which one took place."""
    if by != visit.inspector and not by.can(Right.DISPATCH):
        raise PermissionDenied
    end(visit, outcome, notes)
    today = timezone.localdate()
    match outcome:
        case Status.INSPECTED:
            # Not the dispatch's number, which a file exported from another site may hold too.
            visit.inspection = Inspection.stored.create(
                inspection_id=f"visit-{uuid4().hex[:12]}", venue=visit.venue, date=today, **findings
            )
            visit.save(update_fields=["inspection"])
            runs.start_refresh("venues", "A visit was recorded")
        case Status.CLOSED:
            set_closed(visit.venue, closed=True, by=by)
        case Status.NO_ENTRY if visit.venue.is_active:  # never a pass: the visit is still owed
            dispatch(
                visit.venue,
                inspector=visit.inspector,
                due_on=today + timedelta(days=1),
                instructions=visit.instructions,
                by=visit.dispatched_by,
            )
    audit(by, "Recorded a visit", f"{visit}: {visit.get_status_display().lower()}")


def end(visit: Dispatch, status: str, notes: str) -> None:
    still_open = Dispatch.objects.open().filter(pk=visit.pk)
    ended = still_open.update(status=status, notes=notes, ended_at=timezone.now())
    visit.refresh_from_db()
    if not ended:
        state = visit.get_status_display().lower()
        raise Declined(f"The visit to {visit.venue} has ended already ({state}). Nothing changed.")


@transaction.atomic
def set_closed(venue: Venue, *, closed: bool, by: User) -> None:
    """Only active venues are ranked, and nobody stays dispatched to a closed one."""
    if closed:
        venue.closed_on = timezone.localdate()
        for visit in Dispatch.objects.open().filter(venue=venue):
            cancel(visit, reason="The venue has closed.", by=by)
    else:
        venue.closed_on, venue.status = None, Venue.Status.ACTIVE
    venue.save(update_fields=["closed_on", "status"])
    audit(by, "Closed a venue" if closed else "Reopened a venue", venue)
    runs.start_refresh("venues", "A venue closed" if closed else "A venue reopened")
