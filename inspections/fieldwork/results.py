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
CORRECTABLE_FOR = timedelta(days=2)


@transaction.atomic
def record(visit: Dispatch, *, outcome: str, notes: str = "", by: User, **findings: Any) -> None:
    """`findings` are those of ResultForm, for a visit at which an inspection took place."""
    check_may_record(visit, by)
    dispatching.end(visit, outcome, notes)
    audit(by, "Recorded a visit", f"{visit}: {visit.get_status_display().lower()}")
    match outcome:
        case Status.INSPECTED:
            inspected(visit, by, **findings)
        case Status.CLOSED:
            editing.set_closed(visit.venue, closed=True, by=by)
        case Status.NO_ENTRY:  # never a pass: the visit is still owed
            same = {"kind": visit.kind, "instructions": visit.instructions, "pair": visit.pair}
            come_back(visit, due_on=timezone.localdate() + timedelta(days=1), **same)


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
    complaints.answer(found, by=by)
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
    """It is sent at the very moment that the visit ended, which marks it as the sequel."""
    if visit.venue.is_active:
        order |= {"inspector": visit.inspector, "dispatched_at": visit.ended_at}
        dispatching.open_visit(visit.venue, by=visit.dispatched_by, **order)


def is_correctable(visit: Dispatch) -> bool:
    """While it is fresh, and nothing rests on it but its own sequel, still to be made."""
    if not visit.ended_at or visit.status == Status.CANCELLED or visit.official_id:
        return False
    later = visit.venue.dispatches.filter(pk__gt=visit.pk).exclude(status=Status.CANCELLED)
    is_fresh = timezone.now() - visit.ended_at < CORRECTABLE_FOR
    return is_fresh and not later.exclude(status=Status.OPEN, dispatched_at=visit.ended_at).exists()


@transaction.atomic
def take_back(visit: Dispatch, *, by: User) -> None:
    """Undo a result that was recorded by mistake, with all that followed, and reopen the visit."""
    check_may_record(visit, by)
    visit.refresh_from_db(from_queryset=Dispatch.objects.select_for_update())
    if not (visit.ended_at and is_correctable(visit)):
        raise Declined(f"The visit to {visit.venue} has no result that can still be taken back.")
    trial.forget_result(visit, by=by)
    found, said = visit.inspection, visit.get_status_display().lower()
    for sequel in Dispatch.objects.open().filter(venue=visit.venue):
        dispatching.cancel(sequel, reason="The result before it was taken back.", by=by)
    if visit.status == Status.CLOSED:  # if the city lists it as closed too, that stands
        Venue.stored.filter(pk=visit.venue_id).update(closed_on=None)
    reopened = {"status": Status.OPEN, "ended_at": None, "inspection": None}
    Dispatch.objects.filter(pk=visit.pk).update(**reopened)
    if found:
        said = f"{'failed' if found.failed else 'passed'}, score {found.score}, on {found.date}"
        complaints.unanswer(found, since=visit.ended_at, by=by)
        found.delete()
    visit.refresh_from_db()
    notices.owe(visit.inspector)
    audit(by, "Took back a result", f"{visit}: {said}")
    runs.start_refresh("venues", "A result was taken back")
