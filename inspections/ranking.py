"""The ranked list, as the page, its map, the API and the export all see it."""

from collections.abc import Iterator

import pandas as pd
from django import forms
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django_filters import rest_framework as filters

from inspections.models import Dispatch, Rank, Venue, active
from modeling import frames
from surveillance.sources.models import Import

SEARCHED = ("name", "address", "postal_code", "venue_id")
MOST_WORDS = 8


def ranked() -> QuerySet:
    """A venue that closes, or whose import is undone, drops out before the next ranking run."""
    listed = Rank.objects.exclude(venue__batch__in=Import.unpublished())
    return listed.filter(active("venue")).select_related("venue")


def values_of(field: str) -> list[tuple[str, str]]:
    distinct = Venue.stored.exclude(**{field: ""}).order_by(field).distinct()
    return [(value, value) for value in distinct.values_list(field, flat=True)]


class RankFilter(filters.FilterSet):
    q = filters.CharFilter(
        label="Search",
        method="search",
        max_length=200,
        widget=forms.SearchInput({"placeholder": "Name, address, postal code or id"}),
    )
    city = filters.CharFilter("venue__city", label="Area")
    cuisine = filters.CharFilter("venue__cuisine", label="Cuisine")
    dispatched = filters.BooleanFilter(
        label="Dispatch",
        method="with_dispatch",
        widget=forms.Select(choices=[("", "Any"), ("false", "Nobody sent"), ("true", "Sent")]),
    )

    def search(self, ranks: QuerySet, name: str, text: str) -> QuerySet:
        for word in text.replace("’", "'").split()[:MOST_WORDS]:  # phones type curly apostrophes
            anywhere = [(f"venue__{field}__icontains", word) for field in SEARCHED]
            ranks = ranks.filter(Q(*anywhere, _connector=Q.OR))
        return ranks

    def with_dispatch(self, ranks: QuerySet, name: str, sent: bool) -> QuerySet:
        has_one = Exists(Dispatch.objects.open().filter(venue=OuterRef("venue")))
        return ranks.filter(has_one if sent else ~has_one)

    def menus(self) -> forms.Form:
        """The form, with menus of the values that there are."""
        for name, everything in (("city", "All areas"), ("cuisine", "All cuisines")):
            self.form.fields[name].widget = forms.Select(
                choices=[("", everything), *values_of(name)]
            )
        return self.form


def markers(ranks: QuerySet) -> QuerySet:
    fields = ("venue__latitude", "venue__longitude", "position", "venue__name", "venue_id")
    return ranks.exclude(venue__latitude=None).values_list(*fields)


def export(ranks: QuerySet) -> Iterator[pd.DataFrame]:
    details = ["name", "address", "city", "postal_code", "latitude", "longitude", "cuisine"]
    rows = ranks.annotate(rank=F("position"), **{name: F(f"venue__{name}") for name in details})
    columns = ["rank", "venue_id", *details, "risk", "last_inspected", "reasons"]
    for part in frames.select_in_parts(rows, columns):
        yield part.assign(risk=part.risk.round(4), reasons=part.reasons.str.replace("\n", " | "))
