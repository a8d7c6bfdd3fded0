"""Sending inspectors to venues, from a page or the API."""

import secrets
from collections.abc import Collection
from datetime import date, time
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from inspections.fieldwork import notices, team, trial
from inspections.models import Dispatch, DispatchQuerySet, Inspection, Policy, Rank, Trial, Venue
from surveillance.accounts.models import User, audit
from surveillance.accounts.roles import Right
from surveillance.errors import Declined

Status = Dispatch.Status


def visible_to(user: User) -> DispatchQuerySet:
    everything = Dispatch.objects.select_related(
        "venue", "inspector", "dispatched_by", "inspection", "official"
    )
    if user.is_blinded and (running := Trial.running()):  # earlier results are a venue's history
        everything = everything.exclude(ended_at__lt=running.started_at)
    return everything if user.can(Right.DISPATCH) else everything.filter(inspector=user)


def dispatch(
    venue: Venue,
    *,
    inspector: User,
    due_on: date,
    due_time: time | None = None,
    kind: str = Inspection.Kind.ROUTINE,
    instructions: str = "",
    reserved: Collection[Venue] = (),
    by: User,
) -> Dispatch:
    """In a trial, a flagged venue brings a control with it, which is none of the `reserved`."""
    if not venue.is_active:
        raise Declined(f"{venue} is closed, so nobody can be sent there.")
    check_due(inspector, due_on)
    pair = trial.pair_up(venue, inspector, reserved) if kind == Inspection.Kind.ROUTINE else None
    if pair and instructions:
        raise Declined(f"{venue} is in the trial, and instructions would give that away.")
    # A pair's visits differ in nothing but the venue: even their numbers are in random order.
    venues = secrets.SystemRandom().sample([venue, pair.control], 2) if pair else [venue]
    order = {"inspector": inspector, "due_on": due_on, "due_time": due_time, "kind": kind}
    order |= {"instructions": instructions, "pair": pair, "dispatched_at": timezone.now()}
    with transaction.atomic():
        if pair:
            Policy.take_turn()  # or two pairs that share venues could each wait for the other
            pair.save()
        visits = {each: open_visit(each, by=by, **order) for each in venues}
    return visits[venue]


def dispatch_all(
    assigned: dict[Venue, User], *, by: User, **order: Any
) -> tuple[list[Dispatch], list[str]]:
    """The visits made, and why any weren't: one venue that is taken doesn't hold up the others."""
    sent, refusals = [], []
    for venue, inspector in assigned.items():
        try:
            sent.append(dispatch(venue, inspector=inspector, reserved=assigned, by=by, **order))
        except Declined as refusal:
            refusals.append(str(refusal))
    return sent, list(dict.fromkeys(refusals))


def check_due(inspector: User, due_on: date) -> None:
    if due_on < timezone.localdate():
        raise Declined("The due date has passed. Choose today or later.")
    if absence := team.absences_on(due_on).filter(inspector=inspector).first():
        raise Declined(f"{absence}. Choose another day, or someone else.")


def open_visit(venue: Venue, *, by: User, **order: Any) -> Dispatch:
    if rank := Rank.objects.filter(venue=venue).first():
        order |= {"position": rank.position, "risk": rank.risk}
    try:
        with transaction.atomic():
            visit = Dispatch.objects.create(venue=venue, dispatched_by=by, **order)
    except IntegrityError:
        held = venue.dispatches.earliest("-id")
        raise Declined(
            f"{held.inspector} already has {venue}, sent by {held.dispatched_by}."
        ) from None
    notices.owe(visit.inspector)
    audit(by, "Dispatched", visit)
    return visit


@transaction.atomic
def reassign(
    visit: Dispatch,
    *,
    inspector: User,
    due_on: date,
    due_time: time | None = None,
    reason: str,
    by: User,
) -> None:
    """Give it to someone else, or another day. A trial's pair moves together."""
    check_due(inspector, due_on)
    moving = Dispatch.objects.filter(pk=visit.pk)
    if visit.pair and not visit.pair.trial.stopped_at:
        trial.check_handover(visit, inspector)
        moving = Dispatch.objects.filter(pair=visit.pair)
    if visit.not_before and due_on < visit.not_before:
        raise Declined(f"This re-inspection may not be made before {visit.not_before}.")
    before = visit.inspector
    moving.open().update(inspector=inspector, due_on=due_on, due_time=due_time, sequel_to=None)
    visit.refresh_from_db()
    if not visit.is_open:
        raise has_ended(visit)
    notices.owe(before, inspector)
    audit(by, "Reassigned a dispatch", f"{visit}, by {due_on}, from {before}: {reason}")


@transaction.atomic
def cancel(visit: Dispatch, *, reason: str, by: User) -> None:
    end(visit, Status.CANCELLED, reason, by=by)
    notices.owe(visit.inspector)
    audit(by, "Cancelled a dispatch", f"{visit}: {reason}")


def end(visit: Dispatch, status: str, notes: str, *, by: User) -> None:
    still_open = Dispatch.objects.open().filter(pk=visit.pk)
    ended = still_open.update(status=status, notes=notes, ended_at=timezone.now(), ended_by=by)
    visit.refresh_from_db()
    if not ended:
        raise has_ended(visit)


def has_ended(visit: Dispatch) -> Declined:
    state = visit.get_status_display().lower()
    return Declined(f"The visit to {visit.venue} has ended already ({state}). Nothing changed.")
