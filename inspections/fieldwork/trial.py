"""Running the trial: who is blinded, which venues are paired, and which results count."""

from collections.abc import Collection, Iterable
from math import ceil

import pandas as pd
from django.db import IntegrityError, transaction
from django.db.models import F, Q
from django.utils import timezone

from inspections import ranking, stores
from inspections.models import Dispatch, Pair, Policy, Rank, Trial, Venue, around
from modeling import frames
from modeling.venues.controls import TRAITS, closest_match
from surveillance.accounts.models import User, audit
from surveillance.errors import Declined

NEARBY_DEGREES = 0.02
RESULTS = ["flagged_demerits", "control_demerits", "flagged_grade", "control_grade"]


@transaction.atomic
def start(*, inspectors: Iterable[User], top_percent: int, worth_finding: float, by: User) -> Trial:
    if not (grading := Policy.current().grading):
        raise Declined("A trial compares demerits, so choose a grading scheme under Rules first.")
    try:
        with transaction.atomic():
            trial = Trial.objects.create(
                top_percent=top_percent, worth_finding=worth_finding, grading=grading
            )
    except IntegrityError:
        raise Declined("A trial is running already.") from None
    trial.inspectors.set(inspectors)
    trial.inspectors.update(is_blinded=True)
    audit(by, "Started a trial", f"{trial}, with {', '.join(map(str, inspectors))}")
    return trial


@transaction.atomic
def stop(*, by: User) -> None:
    if not (trial := Trial.running()):
        raise Declined("No trial is running.")
    Trial.objects.filter(pk=trial.pk).update(stopped_at=timezone.now())
    User.objects.update(is_blinded=False)
    audit(by, "Stopped a trial", trial)


def pair_up(venue: Venue, inspector: User, reserved: Collection[Venue]) -> Pair | None:
    """An unsaved pair, if an enrolled inspector is sent to a flagged venue that may take part."""
    if not (trial := Trial.objects.filter(stopped_at=None, inspectors=inspector).first()):
        return None
    # The same rules for both arms, or an inspector could tell them apart.
    eligible = (
        ranking.unsent(ranking.ranked())
        .exclude(venue__in=trial.pairs.values("flagged"))
        .exclude(venue__in=trial.pairs.values("control"))
        .exclude(ranking.just_inspected(stores.present()))
    )
    flagged = ceil(Rank.objects.count() * trial.top_percent / 100)
    if not (rank := eligible.filter(venue=venue, position__lte=flagged).first()):
        return None
    # Rank plays no part in choosing the control, as it plays none in a routine order.
    free = (
        eligible.filter(district=rank.district)
        .exclude(stop=rank.stop)
        .exclude(venue__in=list(reserved))
        .annotate(**{trait: F(f"venue__{trait}") for trait in TRAITS if trait != "cuisine"})
        .order_by("venue")
    )
    for reach in (free.filter(near(venue)), free):
        if len(candidates := frames.select(reach, ["venue_id", *TRAITS])):
            wanted = pd.Series({trait: getattr(venue, trait) for trait in TRAITS})
            control_id = candidates.venue_id[closest_match(wanted, candidates)]
            return Pair(trial=trial, flagged=venue, control_id=control_id)
    return None


def near(venue: Venue) -> Q:
    if venue.latitude is None or venue.longitude is None:
        return Q(postal_code=venue.postal_code)
    return around(venue.latitude, venue.longitude, NEARBY_DEGREES)


def check_handover(visit: Dispatch, inspector: User) -> None:
    if inspector == visit.inspector:
        return
    if not inspector.is_blinded:
        raise Declined(f"This visit is in the trial, and {inspector} is not enrolled.")
    if Dispatch.objects.filter(pair=visit.pair, status=Dispatch.Status.INSPECTED).exists():
        raise Declined(
            f"{visit.inspector} has inspected the other venue of this trial pair. To send someone "
            "else, cancel the visit, which drops the pair, and dispatch the venue again."
        )


def note_result(visit: Dispatch, demerits: float, grade: str, *, by: User) -> None:
    """It counts only if whoever recorded it was blind."""
    if visit.pair and by.is_blinded and not visit.pair.trial.stopped_at:
        arm = arm_of(visit.pair, visit)
        result = {f"{arm}_demerits": demerits, f"{arm}_grade": grade}
        Pair.objects.filter(pk=visit.pair.pk).update(**result)


def forget_result(visit: Dispatch, *, by: User) -> None:
    if visit.pair and not visit.pair.trial.stopped_at:
        if by != visit.inspector:
            raise Declined(f"This visit is in the trial, so only {visit.inspector} may correct it.")
        arm = arm_of(visit.pair, visit)
        Pair.objects.filter(pk=visit.pair.pk).update(
            **{f"{arm}_demerits": None, f"{arm}_grade": ""}
        )


def arm_of(pair: Pair, visit: Dispatch) -> str:
    return "flagged" if visit.venue_id == pair.flagged_id else "control"


def results(trial: Trial) -> pd.DataFrame:
    columns = ["id", "flagged_id", "control_id", *RESULTS]
    return frames.select(trial.pairs.order_by("id"), columns).rename(columns={"id": "pair"})
