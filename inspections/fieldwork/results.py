"""What an inspector found, and what follows from it."""

from datetime import date, timedelta
from typing import Any
from uuid import uuid4

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone

from inspections import editing
from inspections.evidence import complaints
from inspections.fieldwork import dispatching, notices, trial
from inspections.models import Dispatch, Inspection, Policy, Venue
from modeling import runs
from modeling.venues.grading import Scheme
from surveillance.accounts.models import User, audit
from surveillance.accounts.roles import Right
from surveillance.errors import Declined

Status, Kind = Dispatch.Status, Inspection.Kind
COUNTS = ("critical_violations", "major_violations", "other_violations")
KEPT_FOR_THE_NEXT_TRY = ("kind", "instructions", "not_before", "pair")
CORRECTABLE_FOR = timedelta(days=2)


@transaction.atomic
def record(visit: Dispatch, *, outcome: str, notes: str = "", by: User, **findings: Any) -> None:
    """`findings` are those of ResultForm, for a visit at which an inspection took place."""
    check_may_record(visit, by)
    dispatching.end(visit, outcome, notes, by=by)
    audit(by, "Recorded a visit", f"{visit}: {visit.get_status_display().lower()}")
    match outcome:
        case Status.INSPECTED:
            inspected(visit, by, **findings)
        case Status.CLOSED if not visit.venue.closed_on:
            editing.set_closed(visit.venue, closed=True, by=by)
            Dispatch.objects.filter(pk=visit.pk).update(closed_its_venue=True)
        case Status.NO_ENTRY if visit.venue.status != Venue.Status.CLOSED:  # it is still owed
            tomorrow = timezone.localdate() + timedelta(days=1)
            same = {name: getattr(visit, name) for name in KEPT_FOR_THE_NEXT_TRY}
            come_back(visit, due_on=max(tomorrow, visit.not_before or tomorrow), **same)


def check_may_record(visit: Dispatch, user: User) -> None:
    if user != visit.inspector and not user.can(Right.DISPATCH):
        raise PermissionDenied


def inspected(
    visit: Dispatch,
    by: User,
    *,
    visited_on: date | None = None,
    repeated: bool = False,
    hazard: bool = False,
    **findings: Any,
) -> None:
    # Not the dispatch's number, which a file exported from another site may hold too.
    found = Inspection(
        inspection_id=f"visit-{uuid4().hex[:12]}",
        venue=visit.venue,
        date=visited_on or timezone.localdate(),
        **{"kind": visit.kind} | findings,
    )
    policy = Policy.current()
    if scheme := policy.scheme:
        if scheme.points:
            found.score = scheme.score(*(findings.get(count) or 0 for count in COUNTS))
        score = found.score or 0
        found.grade = scheme.grade(score, repeated=repeated, hazard=hazard)
        found.failed = scheme.fails(found.grade)
        trial.note_result(visit, scheme.demerits(score), found.grade, by=by)
        if found.failed:
            follow_failure(visit, found, scheme)
    elif found.failed:
        due_on = found.date + timedelta(policy.reinspect_days)
        come_back(
            visit, kind=Kind.REINSPECTION, due_on=due_on, instructions=f"Failed on {found.date}."
        )
    found.save(force_insert=True)
    visit.inspection = found
    visit.save(update_fields=["inspection"])
    complaints.settle(visit, found, by=by)
    runs.start_refresh("venues", "A visit was recorded")


def follow_failure(visit: Dispatch, found: Inspection, scheme: Scheme) -> None:
    why = f"Graded {found.grade} on {found.date}."
    if scheme.graded_at_reinspection:
        if found.kind == Kind.REINSPECTION:
            return
        found.grade, why = "", f"Scored {found.score:g} on {found.date}."
    come_back(
        visit,
        kind=Kind.REINSPECTION,
        instructions=why,
        not_before=scheme.days_after(found.date, scheme.wait_days) if scheme.wait_days else None,
        due_on=scheme.days_after(found.date, scheme.reinspect_days),
    )


def come_back(visit: Dispatch, **order: Any) -> None:
    """Unless staff have closed the venue. A file that closes or drops it may be wrong."""
    if not visit.venue.closed_on:
        order |= {"inspector": visit.inspector, "sequel_to": visit}
        dispatching.open_visit(visit.venue, by=visit.dispatched_by, **order)


def why_it_stands(visit: Dispatch) -> str:
    """Why its result can't be taken back; empty if it can."""
    if not visit.ended_at or visit.status == Status.CANCELLED:
        return f"The visit to {visit.venue} has no result to take back."
    if timezone.now() - visit.ended_at >= CORRECTABLE_FOR:
        return f"A result can be corrected only for {CORRECTABLE_FOR.days} days."
    if visit.official_id:
        return "The city’s own record has taken this result’s place."
    later = visit.venue.dispatches.filter(pk__gt=visit.pk).exclude(status=Status.CANCELLED)
    if later.exclude(status=Status.OPEN).exists():
        return "A later visit has been made, so this result can no longer be corrected."
    if later.exclude(sequel_to=visit).exists():
        return (
            "A supervisor has ordered or changed the next visit. This result can be corrected "
            "only if a supervisor cancels that."
        )
    return ""


@transaction.atomic
def take_back(visit: Dispatch, *, by: User) -> None:
    """Undo a result that was recorded by mistake, with all that followed, and reopen the visit."""
    check_may_record(visit, by)
    visit.refresh_from_db(from_queryset=Dispatch.objects.select_for_update())
    if reason := why_it_stands(visit):
        raise Declined(reason)
    trial.forget_result(visit, by=by)
    found, said = visit.inspection, visit.get_status_display().lower()
    for sequel in Dispatch.objects.open().filter(sequel_to=visit):
        dispatching.cancel(sequel, reason="The result before it was taken back.", by=by)
    if visit.closed_its_venue:  # if the city lists it as closed too, that stands
        Venue.stored.filter(pk=visit.venue_id).update(closed_on=None)
    Dispatch.objects.filter(pk=visit.pk).update(
        status=Status.OPEN, ended_at=None, ended_by=None, inspection=None, closed_its_venue=False
    )
    if found:
        said = f"{'failed' if found.failed else 'passed'}, score {found.score}, on {found.date}"
        complaints.unsettle(visit, by=by)
        found.delete()
    visit.refresh_from_db()
    notices.owe(visit.inspector)
    audit(by, "Took back a result", f"{visit}: {said}")
    runs.start_refresh("venues", "A result was taken back")
