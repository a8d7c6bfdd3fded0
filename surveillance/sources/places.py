"""Labels in files, as places."""

import re
from collections.abc import Callable, Iterable

from django.db.models import Exists, OuterRef, QuerySet

from surveillance.sources import gazetteer
from surveillance.sources.models import Import, Place, Release

_OTHER_TERRITORIES = ("AS", "GU", "MP")


def area(label: str) -> Place:
    """A place that weekly reports cover, where "New York" is the state."""
    if known := gazetteer.identify(label):
        return Place(kind=known.kind, key=known.code, code=known.code, name=known.name)
    return other_area(label)


def other_area(label: str) -> Place:
    return Place(kind=Place.Kind.AREA, key=gazetteer.folded(label), code=label, name=label)


def of_labels(place: Callable[[str], Place], labels: Iterable[str]) -> dict[str, Place]:
    """Beside TX, DE is Delaware; beside NL and FR it is not. Alone, it is what it was before."""
    found = {label: place(label) for label in labels}
    codes = [label for label in found if re.fullmatch("[A-Za-z]{2}", label)]
    states = [label for label in codes if found[label].kind == Place.Kind.STATE]
    foreign = [
        label
        for label in codes
        if found[label].kind == Place.Kind.AREA and label.upper() not in _OTHER_TERRITORIES
    ]
    if states and len(foreign) < len(states):
        abroad = _in_use(Place.Kind.AREA)
        if not abroad.issuperset(map(gazetteer.folded, states)):
            return found
    return found | {label: other_area(label) for label in states}


def holding(releases: QuerySet) -> QuerySet:
    """The places of these releases. It reads one for each, where a join would read them all."""
    return Place.objects.filter(Exists(releases.filter(series__place=OuterRef("pk"))))


def loaded() -> QuerySet:
    return holding(Release.objects.filter(batch__status=Import.Status.PUBLISHED))


def _in_use(kind: str) -> frozenset[str]:
    return frozenset(loaded().filter(kind=kind).values_list("key", flat=True))


def city(label: str) -> Place:
    return Place(kind=Place.Kind.CITY, key=label.casefold(), code=label, name=label)


def weekly_only() -> frozenset[str]:
    """The keys of the areas that are not also cities."""
    return _in_use(Place.Kind.AREA) - frozenset(map(gazetteer.folded, _in_use(Place.Kind.CITY)))


def in_order(places: Iterable[Place]) -> list[Place]:
    """Larger kinds first, then by name, with Region 2 before Region 10."""

    def position(place: Place) -> tuple[int, str]:
        padded = re.sub(r"\d+", lambda number: number[0].zfill(10), place.name.casefold())
        return Place.Kind.values.index(place.kind), padded

    return sorted(places, key=position)
