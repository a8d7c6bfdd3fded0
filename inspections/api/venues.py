from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django_filters import rest_framework as filters
from rest_framework import mixins, serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from inspections import editing, ranking, stores
from inspections.api.checking import checked
from inspections.forms.venues import VenueForm
from inspections.models import Inspection, Rank, Venue
from surveillance.accounts.roles import Right
from surveillance.api import Pages, caller, validated
from surveillance.sources.records import count_visible


class RecordPages(Pages):
    """For a view of all visible records, which are slow to count one by one."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list | None:
        self.count = count_visible(view.filter_queryset(queryset.model.stored.all()))
        return super().paginate_queryset(queryset, request, view)

    def django_paginator_class(self, rows: QuerySet, size: int) -> Paginator:  # type: ignore[override]
        pages = Paginator(rows, size)
        pages.count = self.count
        return pages


class VenueSerializer(serializers.ModelSerializer):
    active = serializers.BooleanField(source="is_active", read_only=True)

    class Meta:
        model = Venue
        exclude = ["batch", "retired", "status", "edits", "left_on"]
        read_only_fields = ["venue_id", "closed_on", "described_on"]


class Venues(viewsets.ReadOnlyModelViewSet):
    """Every venue, active or closed."""

    right = Right.SEE_VENUES
    action_rights = {"partial_update": Right.DISPATCH}
    queryset = Venue.objects.order_by("pk")
    serializer_class = VenueSerializer
    filterset_fields = ["city", "postal_code", "cuisine"]
    pagination_class = RecordPages
    lookup_value_regex = ".+"

    def partial_update(self, request: Request, pk: str) -> Response:
        """Correct a venue's details or position. Later imports leave those fields alone."""
        venue = self.get_object()
        given = validated(VenueSerializer(data=request.data, partial=True))
        now = {name: getattr(venue, name) for name in VenueForm.base_fields}
        details = checked(VenueForm(now | given))
        editing.edit(venue, by=caller(request), **{name: details[name] for name in given})
        return Response(VenueSerializer(venue).data)


class RankSerializer(serializers.ModelSerializer):
    rank = serializers.IntegerField(source="position")
    venue = VenueSerializer()
    reasons = serializers.ListField(source="reason_list", child=serializers.CharField())

    class Meta:
        model = Rank
        fields = ["rank", "risk", "reasons", "district", "last_inspected", "required_by", "venue"]


class Ranking(mixins.ListModelMixin, viewsets.GenericViewSet):
    """Active venues, the likeliest to fail an inspection first."""

    right = Right.SEE_VENUES
    queryset = ranking.ranked()
    serializer_class = RankSerializer
    filterset_class = ranking.RankFilter


class InspectionSerializer(serializers.ModelSerializer):
    venue_id = serializers.CharField()

    class Meta:
        model = Inspection
        fields = list(stores.INSPECTIONS.columns)


class InspectionFilter(filters.FilterSet):
    venue_id = filters.CharFilter()
    failed = filters.BooleanFilter()
    since = filters.DateFilter("date", "gte")
    until = filters.DateFilter("date", "lte")


class Inspections(mixins.ListModelMixin, viewsets.GenericViewSet):
    """Imported and recorded inspections, newest first."""

    right = Right.SEE_VENUES
    queryset = Inspection.objects.order_by("-date", "pk")
    serializer_class = InspectionSerializer
    filterset_class = InspectionFilter
    pagination_class = RecordPages
