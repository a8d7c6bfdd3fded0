"""Taking complaints, and seeing each through to an outcome."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from inspections import stores
from inspections.models import Complaint, Credit, Inspection, Policy, Venue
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


def answered_by(inspection: Inspection) -> QuerySet:
    """The earlier complaints that are surely about its venue alone."""
    its_own = Credit.objects.filter(venue=inspection.venue, sure=True, share=1).values("complaint")
    return Complaint.objects.filter(pk__in=its_own, received_on__lte=inspection.date)


def outcome_of(inspection: Inspection) -> str:
    return (Outcome.CONFIRMED if inspection.failed else Outcome.NOTHING_FOUND).value


def answer(inspection: Inspection, *, by: User) -> None:
    for complaint in answered_by(inspection).filter(OPEN):
        update(complaint, outcome=outcome_of(inspection), by=by)


def unanswer(inspection: Inspection, *, since: datetime, by: User) -> None:
    ended = answered_by(inspection).filter(outcome=outcome_of(inspection), handled_at__gte=since)
    for complaint in ended:
        update(complaint, outcome="", by=by)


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
    # Also those that were loaded before anyone had an account.
    Complaint.objects.filter(OPEN, owner=None).update(owner=owner)
