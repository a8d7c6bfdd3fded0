from typing import Any

from django.db.models import Q, QuerySet
from django_filters import rest_framework as filters

from surveillance.alerts.models import Episode
from surveillance.alerts.rules import choices_for, rules


class EpisodeFilter(filters.FilterSet):
    rule = filters.ChoiceFilter(
        "rule_name",
        label="Kind",
        empty_label="All kinds",
        choices=lambda: [(rule.name, rule.label) for rule in rules],
    )
    location = filters.CharFilter(method="in_place", label="Place")
    state = filters.ChoiceFilter(
        label="State",
        method="in_state",
        empty_label="Any",
        choices=[("open", "Open"), ("ended", "Ended")],
    )
    since = filters.DateFilter("started_on", "gte")

    class Meta:
        model = Episode
        fields: list[str] = []

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.request and self.request.user.is_authenticated:  # not so for the API's schema
            self.filters["rule"].extra["choices"] = choices_for(self.request.user)

    def in_place(self, episodes: QuerySet, name: str, place: str) -> QuerySet:
        return episodes.filter(Q(place__code__iexact=place) | Q(place__name__iexact=place))

    def in_state(self, episodes: QuerySet, name: str, state: str) -> QuerySet:
        return episodes.filter(ended_on__isnull=state == "open")
