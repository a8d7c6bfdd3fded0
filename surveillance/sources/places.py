"""Labels in files, as places."""

import re
from collections.abc import Iterable

from surveillance.sources import gazetteer
from surveillance.sources.models import Import, Place


def area(label: str) -> Place:
    """A place that weekly reports cover, where "New York" is the state."""
    if known := gazetteer.identify(label):
        return Place(kind=known.kind, key=known.code, code=known.code, name=known.name)
    return Place(kind=Place.Kind.AREA, key=label.casefold(), code=label, name=label)


def city(label: str) -> Place:
    return Place(kind=Place.Kind.CITY, key=label.casefold(), code=label, name=label)


def weekly_only() -> frozenset[str]:
    """The keys of the areas that are not also cities."""
    stored = Place.objects.filter(series__releases__batch__status=Import.Status.PUBLISHED)
    areas, cities = (
        frozenset(stored.filter(kind=kind).values_list("key", flat=True).distinct())
        for kind in (Place.Kind.AREA, Place.Kind.CITY)
    )
    return areas - cities


def in_order(places: Iterable[Place]) -> list[Place]:
    """Larger kinds first, then by name, with Region 2 before Region 10."""

    def position(place: Place) -> tuple[int, str]:
        padded = re.sub(r"\d+", lambda number: number[0].zfill(10), place.name.casefold())
        return Place.Kind.values.index(place.kind), padded

    return sorted(places, key=position)
