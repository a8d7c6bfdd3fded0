"""Taking complaints, and seeing each through to an outcome."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from inspections import stores
from inspections.models import Complaint, Credit, Dispatch, Inspection, Policy, Venue
from modeling import runs
from surveillance.accounts.models import User, audit
from surveillance.accounts.roles import Right, Role, roles_with
from surveillance.errors import Declined
from surveillance.posts import labelling, privacy
from surveillance.posts.models import Example

Outcome = Complaint.Outcome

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
    if is_new:
        complaint.eaten_at.set(eaten_at)
        audit(by, "Took a complaint", complaint)
        runs.start_refresh("venues", "A complaint was taken")
    elif complaint.batch_id or complaint.retired:
        raise Declined(f"An imported complaint has the id {complaint_id} already.")
    elif differences(complaint, told) or {*eaten_at} != {*complaint.eaten_at.all()}:
        raise Declined(f"{complaint} has been taken already, with other details.")
    return complaint


def differences(complaint: Complaint, values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value != getattr(complaint, name)}


@transaction.atomic
def update(
    complaint: Complaint, *, by: User, eaten_at: Iterable[Venue] | None = None, **changes: Any
) -> None:
    """Change its owner, deadline, outcome or the number ill, or say which venues it is about."""
    this = Complaint.stored.filter(pk=complaint.pk)
    if "outcome" in changes:
        this.exclude(outcome=changes["outcome"]).update(settled_by=None)
    this.update(handled_at=timezone.now(), **changes)
    said = [
        f"{name.replace('_', ' ')} {value or 'none'}"
        for name, value in differences(complaint, changes).items()
    ]
    if eaten_at is not None and {*eaten_at} != {*complaint.eaten_at.all()}:
        complaint.eaten_at.set(eaten_at)
        said.append("its venues")  # not which: the audit trail outlasts the complaint's details
    complaint.refresh_from_db()
    audit(by, "Changed a complaint", f"{complaint}: {', '.join(said) or 'nothing'}")
    runs.start_refresh("venues", "A complaint was changed")


def surely_about(venue: Venue) -> QuerySet:
    """And about no other. What staff have ticked counts at once, while matches await a refresh."""
    ticked = Complaint.eaten_at.through.objects.values("complaint")
    matched = Credit.objects.filter(venue=venue, sure=True, share=1).values("complaint")
    about_it = Q(pk__in=matched) | Q(pk__in=ticked.filter(venue=venue))
    return Complaint.objects.filter(about_it).exclude(pk__in=ticked.exclude(venue=venue))


def settle(visit: Dispatch, found: Inspection, *, by: User) -> None:
    """An inspection ends the earlier cases of its venue."""
    cases = surely_about(visit.venue).filter(OPEN, received_on__lte=found.date)
    outcome = Outcome.CONFIRMED if found.failed else Outcome.NOTHING_FOUND
    set_outcome(cases, outcome.value, settled_by=visit, by=by)


def unsettle(visit: Dispatch, *, by: User) -> None:
    set_outcome(Complaint.stored.filter(settled_by=visit), "", settled_by=None, by=by)


def set_outcome(cases: QuerySet, outcome: str, *, settled_by: Dispatch | None, by: User) -> None:
    for case in cases.select_for_update():
        Complaint.stored.filter(pk=case.pk).update(outcome=outcome, settled_by=settled_by)
        audit(by, "Changed a complaint", f"{case}: outcome {outcome or 'none'}")


@transaction.atomic
def teach(complaint: Complaint, *, text: str, by: User) -> None:
    """Label its words as no illness. Labellers can read them, so staff take out any names first."""
    example = labelling.overrule(
        "foodborne", text=text, author=author_of(complaint), post_key="", labels=[], by=by
    )
    audit(by, "Added an example", f"{example}, from {complaint}")


def author_of(complaint: Complaint) -> str:
    return privacy.author_hashes([f"complaint {complaint.pk}"])[0]


def examples_from(complaint: Complaint) -> QuerySet:
    return Example.objects.filter(author=author_of(complaint))


def forget(complaints: QuerySet) -> None:
    """What could tell who complained. That someone did still counts."""
    complaints.update(text="", contact="", onset_at=None, erased=True)


@transaction.atomic
def erase(complaint: Complaint, *, by: User) -> None:
    this = Complaint.stored.filter(pk=complaint.pk)
    forget(this)
    this.update(handled_at=timezone.now())
    if examples_from(complaint).delete()[0]:
        runs.refresh_users_of("posts", "A person was erased")  # which cleans the vocabularies
    audit(by, "Erased a person", complaint)


def open_cases(as_of: date) -> None:
    """Give each recent imported complaint an owner and a deadline. Older ones are history."""
    owner = Policy.current().complaint_owner
    if not (owner and owner.can(Right.HANDLE_EVIDENCE)):
        owner = handlers().filter(role=Role.SUPERVISOR).first() or handlers().first()
    recent = Complaint.objects.filter(stores.lately("received_on", as_of), due_on=None)
    recent.update(due_on=usual_deadline())
    # Also those that were loaded before anyone had an account, and those whose owner has left.
    Complaint.objects.filter(OPEN).exclude(owner__in=handlers()).update(owner=owner)
