"""The ranked list, as the page, its map, the API and the export all see it."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

import pandas as pd
from django import forms
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django_filters import rest_framework as filters

from inspections import stores
from inspections.models import Dispatch, District, Rank, Venue
from modeling import frames
from modeling.venues.names import folded

MOST_WORDS = 8
JUST_INSPECTED_DAYS = 30
SOON = timedelta(days=30)
SPREAD_OVER = {"district": "district", "area": "city", "cuisine": "cuisine"}


def ranked() -> QuerySet:
    return Rank.objects.select_related("venue")


def values_of(field: str) -> list[str]:
    distinct = Venue.stored.order_by(field).distinct().values_list(field, flat=True)
    return list(filter(None, distinct))


def search(ranks: QuerySet, text: str) -> QuerySet:
    for word in folded(text).replace(",", " ").split()[:MOST_WORDS]:
        ranks = ranks.filter(search_text__contains=word)
    return ranks


def unsent(ranks: QuerySet) -> QuerySet:
    return ranks.exclude(Exists(Dispatch.objects.open().filter(venue=OuterRef("venue"))))


def just_inspected(as_of: date) -> Q:
    return stores.lately("last_inspected", as_of, JUST_INSPECTED_DAYS)


def overdue(as_of: date) -> Q:
    return Q(required_by__lt=as_of)


class Box(forms.CharField):
    def to_python(self, value: Any) -> Any:
        edges = [forms.FloatField().clean(edge) for edge in value.split(",")] if value else []
        if len(edges) not in (0, 4):
            raise forms.ValidationError("Give west,south,east,north.")
        return edges or ""


class BoxFilter(filters.CharFilter):
    field_class = Box


class RankFilter(filters.FilterSet):
    q = filters.CharFilter(
        label="Search",
        method=lambda ranks, name, text: search(ranks, text),
        max_length=200,
        widget=forms.SearchInput({"placeholder": "Name, address, postal code or id"}),
    )
    district = filters.CharFilter(label="District")
    city = filters.CharFilter(label="Area")
    cuisine = filters.CharFilter(label="Cuisine")
    due = filters.ChoiceFilter(
        label="Routine visit",
        method="with_visit_due",
        choices=[("overdue", "Overdue"), ("soon", "Due in 30 days"), ("first", "Never had one")],
        empty_label="Any",
    )
    dispatched = filters.BooleanFilter(
        label="Dispatch",
        method="with_dispatch",
        widget=forms.Select(choices=[("", "Any"), ("false", "Nobody sent"), ("true", "Sent")]),
    )
    box = BoxFilter(label="west,south,east,north", method="within", widget=forms.HiddenInput)

    def with_visit_due(self, ranks: QuerySet, name: str, when: str) -> QuerySet:
        as_of = stores.present()
        soon = Q(required_by__range=(as_of, as_of + SOON))
        return ranks.filter(
            {"overdue": overdue(as_of), "soon": soon, "first": Q(required_by=None)}[when]
        )

    def with_dispatch(self, ranks: QuerySet, name: str, sent: bool) -> QuerySet:
        return ranks.filter(venue__dispatches__status="open") if sent else unsent(ranks)

    def within(self, ranks: QuerySet, name: str, box: list[float]) -> QuerySet:
        return ranks.filter(venue__longitude__range=box[::2], venue__latitude__range=box[1::2])

    def menus(self) -> list[forms.BoundField]:
        """The filters worth showing, as menus of the values that there are."""
        districts = list(District.objects.values_list("name", flat=True))
        places = {"district": districts} if districts else {"city": values_of("city")}
        shown = []
        for name, values in (places | {"cuisine": values_of("cuisine")}).items():
            if len(values) > 1:
                choices = [("", "All"), *zip(values, values, strict=True)]
                self.form.fields[name].widget = forms.Select(choices=choices)
                shown.append(name)
        return [self.form[name] for name in (*shown, "due", "dispatched")]

    def hidden(self) -> list[str]:
        """Filters in the address that have no menu, for a form to carry along."""
        menus = {
            name for name, field in self.form.fields.items() if hasattr(field.widget, "choices")
        }
        given = [field for field in self.form if field.value() and field.name not in {*menus, "q"}]
        return [field.as_hidden() for field in given]


def markers(ranks: QuerySet) -> QuerySet:
    fields = ("venue__latitude", "venue__longitude", "position", "venue__name", "venue_id")
    return ranks.exclude(venue__latitude=None).values_list(*fields)


def export(ranks: QuerySet) -> Iterator[pd.DataFrame]:
    details = ["name", "address", "postal_code", "latitude", "longitude"]
    rows = ranks.annotate(rank=F("position"), **{name: F(f"venue__{name}") for name in details})
    columns = [
        *("rank", "venue_id", "name", "address", "city", "postal_code", "latitude", "longitude"),
        *("cuisine", "district", "risk", "last_inspected", "required_by", "reasons"),
    ]
    for part in frames.select_in_parts(rows, columns):
        yield part.assign(risk=part.risk.round(4), reasons=part.reasons.str.replace("\n", " | "))


def spread(over: str, top: int) -> pd.DataFrame:
    """How the top of the list falls among districts, areas or cuisines, beside all venues."""
    counts = {
        "venues": Count("position"),  # not pk, so that an index holds all that is read
        "in_top": Count("position", filter=Q(position__lte=top)),
        "inspected": Count("last_failed"),
        "failed": Count("position", filter=Q(last_failed=True)),
    }
    groups = ranked().order_by().values(name=F(SPREAD_OVER[over])).annotate(**counts)
    rows = frames.select(groups, ["name", *counts]).replace({"name": {"": "Not given"}})
    rows = rows.assign(
        share_of_top=rows.in_top / rows.in_top.sum(),
        share_of_all=rows.venues / rows.venues.sum(),
        failed_last_visit=rows.failed / rows.inspected,
    )
    rows["times_its_share"] = rows.share_of_top / rows.share_of_all
    return rows.sort_values(["in_top", "venues", "name"], ascending=[False, False, True])
