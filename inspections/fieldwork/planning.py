"""A day's plan: which venues to visit, and who takes which."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date

from django.db.models import Exists, OuterRef, Q, QuerySet

from inspections import ranking
from inspections.fieldwork import team
from inspections.fieldwork.rounds import positions_of
from inspections.models import Credit, Dispatch, Rank
from modeling.venues.route import driving_order
from surveillance.accounts.models import User
from surveillance.accounts.roles import Role
from surveillance.errors import Declined


def can_wait(as_of: date) -> Q:
    """Just inspected, with no illness reported since."""
    since = Credit.objects.filter(venue=OuterRef("venue"), day__gt=OuterRef("last_inspected"))
    reported_since = Q(Exists(since.exclude(post__wrong=True)))
    return ranking.just_inspected(as_of) & ~reported_since


def worth_visiting(as_of: date) -> QuerySet:
    return ranking.unsent(ranking.ranked()).exclude(can_wait(as_of))


def people_for(day: date) -> list[User]:
    """Those at work, with their districts and their numbers of open visits."""
    return list(team.with_workload(team.at_work_on(day)).prefetch_related("districts"))


def share_out(ranks: Sequence[Rank], people: list[User], due_on: date) -> dict[Rank, User]:
    """Share each district's stops among its inspectors, so that all have about as much to do.

    Each gets stops that lie together. A district with nobody at work is covered by everyone, and
    a stop that someone is going to already is theirs.
    """
    everyone = [person for person in people if person.role == Role.INSPECTOR] or people
    if not everyone:
        raise Declined("No inspector is at work on that day. Add one, or choose another day.")
    waiting = Dispatch.objects.open().filter(due_on__lte=due_on, inspector__in=people)
    held = list(waiting.select_related("venue", "inspector"))
    workload = Counter(visit.inspector for visit in held)
    going = {visit.venue.stop: visit.inspector for visit in held}
    covering = defaultdict(list)
    for person in people:
        for district in person.districts.all():
            covering[district.name].append(person)
    new_stops = defaultdict(list)  # by the people who could take them
    for rank in ranks:
        if rank.stop not in going:
            crew = tuple(covering.get(rank.district, everyone))
            going[rank.stop] = min(crew, key=workload.__getitem__)
            new_stops[crew].append(rank)
        person = going[rank.stop]
        workload[person] += 2 if person.is_blinded else 1  # in a trial, each brings a control
    for stops in new_stops.values():
        going |= side_by_side(stops, Counter(going[rank.stop] for rank in stops))
    return {rank: going[rank.stop] for rank in ranks}


def side_by_side(stops: list[Rank], quotas: Counter[User]) -> dict[str, User]:
    """Cut one way through all the stops into a stretch for each person."""
    order = driving_order(positions_of([rank.venue for rank in stops]))
    return dict(zip((stops[index].stop for index in order), quotas.elements(), strict=True))
