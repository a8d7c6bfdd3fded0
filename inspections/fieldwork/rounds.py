"""An inspector's visits, day by day, in driving order. The order says nothing about rank."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from typing import Any
from urllib.parse import urlencode

import numpy as np
from django.utils import timezone

from inspections.models import Dispatch, Venue
from modeling.venues.route import driving_order
from surveillance.accounts.models import User


@dataclass(frozen=True)
class Stop:
    """The permits at one address."""

    visits: list[Dispatch]

    @property
    def venue(self) -> Venue:
        """One with a position, if any has one."""
        return min((visit.venue for visit in self.visits), key=lambda each: each.latitude is None)

    @property
    def directions(self) -> str:
        return directions_to(self.venue)


@dataclass(frozen=True)
class Round:
    day: date  # today's includes whatever is overdue
    stops: list[Stop]


def directions_to(venue: Venue) -> str:
    place = venue.full_address if venue.latitude is None else f"{venue.latitude},{venue.longitude}"
    return place and f"https://www.openstreetmap.org/directions?{urlencode({'to': place})}"


def rounds_of(inspector: User) -> list[Round]:
    today = timezone.localdate()
    days: dict[date, dict[str, list[Dispatch]]] = defaultdict(lambda: defaultdict(list))
    waiting = Dispatch.objects.open().filter(inspector=inspector).select_related("venue__rank")
    for visit in waiting.order_by("venue__postal_code", "venue__address", "venue"):
        days[max(today, visit.due_on)][visit.venue.stop].append(visit)
    starts = {today: last_stop_today(inspector)}
    return [
        Round(day, in_order([*map(Stop, days[day].values())], starts.get(day)))
        for day in sorted(days)
    ]


def last_stop_today(inspector: User) -> Venue | None:
    made = Dispatch.objects.made_on(timezone.localdate()).filter(inspector=inspector)
    last = made.select_related("venue__rank").order_by("ended_at").last()
    return last.venue if last else None


def in_order(stops: list[Stop], start: Venue | None) -> list[Stop]:
    venues = [stop.venue for stop in stops]
    if not start:
        return [stops[index] for index in driving_order(positions_of(venues))]
    order = driving_order(positions_of([start, *venues]), from_first=True)
    return [stops[index - 1] for index in order if index]


def positions_of(venues: list[Venue]) -> np.ndarray:
    return np.array([rough_position(venue) for venue in venues], float)


def rough_position(venue: Venue) -> tuple[float | None, float | None]:
    if venue.latitude is None and hasattr(venue, "rank"):
        return venue.rank.area_latitude, venue.rank.area_longitude
    return venue.latitude, venue.longitude


def summary(inspector: User) -> dict[str, Any]:
    rounds = rounds_of(inspector)
    counts = {each.day: sum(len(stop.visits) for stop in each.stops) for each in rounds}
    today = counts.pop(timezone.localdate(), 0)
    return {"rounds": rounds, "today": today, "later": sum(counts.values())}
