"""What staff change about a venue. It outlasts any import."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from inspections.fieldwork import dispatching
from inspections.models import Dispatch, Listing, Rank, Venue
from modeling import runs
from surveillance.accounts.models import User, audit

FROM_A_LISTING = ("name", "address", "postal_code", "latitude", "longitude", "cuisine")


@transaction.atomic
def edit(venue: Venue, *, by: User, **details: Any) -> None:
    venue.refresh_from_db(from_queryset=Venue.stored.select_for_update())
    changes = {name: value for name, value in details.items() if value != getattr(venue, name)}
    if not changes:
        return
    said = ", ".join(f"{name} {getattr(venue, name)!r} to {new!r}" for name, new in changes.items())
    if changes.keys() & {"latitude", "longitude"}:  # half a position is none
        changes = {"latitude": venue.latitude, "longitude": venue.longitude} | changes
    Venue.stored.filter(pk=venue.pk).update(edits=(venue.edits or {}) | changes, **changes)
    venue.refresh_from_db()
    audit(by, "Edited a venue", f"{venue}: {said}")
    runs.start_refresh("venues", "A venue was edited")


@transaction.atomic
def set_closed(venue: Venue, *, closed: bool, by: User) -> None:
    """Only active venues are ranked, and nobody stays dispatched to a closed one."""
    venue.refresh_from_db(from_queryset=Venue.stored.select_for_update())
    venue.dispatches.update(closed_its_venue=False)
    if closed:
        venue.closed_on = venue.closed_on or timezone.localdate()
        Rank.drop(Venue.stored.filter(pk=venue.pk))
        for visit in Dispatch.objects.open().filter(venue=venue):
            dispatching.cancel(visit, reason="The venue has closed.", by=by)
    else:
        venue.closed_on = None
        if venue.status == Venue.Status.CLOSED:  # or loading that file again would close it
            venue.status = Venue.Status.ACTIVE
            venue.edits = (venue.edits or {}) | {"status": venue.status}
    venue.save(update_fields=["closed_on", "status", "edits"])
    audit(by, "Closed a venue" if closed else "Reopened a venue", venue)
    runs.start_refresh("venues", "A venue closed" if closed else "A venue reopened")


@transaction.atomic
def settle(listing: Listing, *, by: User) -> None:
    Listing.objects.filter(pk=listing.pk).update(settled=True)
    audit(by, "Settled a listed place", listing)


@transaction.atomic
def adopt(listing: Listing, *, by: User) -> Venue:
    """Make a venue of a place that has no permit, so that someone can be sent there."""
    details = {name: getattr(listing, name) for name in FROM_A_LISTING}
    venue, _ = Venue.stored.get_or_create(
        venue_id=f"unpermitted-{listing.pk}", defaults=details | {"permit_type": "No permit"}
    )
    settle(listing, by=by)
    runs.start_refresh("venues", "A venue was added")
    return venue
