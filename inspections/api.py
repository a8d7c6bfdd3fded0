from typing import Any

from django import forms
from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from inspections import dispatching, ranking, stores
from inspections.forms import LONGEST_NOTE, ResultForm
from inspections.models import Dispatch, Inspection, Rank, Venue
from surveillance.accounts.roles import Right
from surveillance.api import caller, router, validated


class VenueSerializer(serializers.ModelSerializer):
    active = serializers.BooleanField(source="is_active")

    class Meta:
        model = Venue
        exclude = ["batch", "retired", "status"]


class Venues(viewsets.ReadOnlyModelViewSet):
    """Every venue, active or closed."""

    right = Right.SEE_VENUES
    queryset = Venue.objects.order_by("pk")
    serializer_class = VenueSerializer
    filterset_fields = ["city", "postal_code", "cuisine"]
    lookup_value_regex = ".+"


class RankSerializer(serializers.ModelSerializer):
    rank = serializers.IntegerField(source="position")
    venue = VenueSerializer()
    reasons = serializers.ListField(source="reason_list", child=serializers.CharField())

    class Meta:
        model = Rank
        fields = ["rank", "risk", "reasons", "last_inspected", "venue"]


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


class DispatchSerializer(serializers.ModelSerializer):
    venue_id = serializers.PrimaryKeyRelatedField(source="venue", queryset=Venue.objects.all())
    inspector = serializers.SlugRelatedField("username", queryset=dispatching.inspectors())
    instructions = serializers.CharField(default="", allow_blank=True, max_length=LONGEST_NOTE)
    dispatched_by = serializers.CharField(source="dispatched_by.username", read_only=True)
    inspection = InspectionSerializer(read_only=True, allow_null=True)

    class Meta:
        model = Dispatch
        read_only_fields = ["status", "dispatched_at", "ended_at", "notes", "position", "risk"]
        fields = [
            *("id", "venue_id", "inspector", "due_on", "instructions", "dispatched_by"),
            *(*read_only_fields, "inspection"),
        ]
        validators: list[Any] = []  # `dispatch` says who has a venue that is taken


class DispatchFilter(filters.FilterSet):
    status = filters.ChoiceFilter(choices=Dispatch.Status.choices)
    inspector = filters.CharFilter("inspector__username")
    venue_id = filters.CharFilter()


class ResultSerializer(serializers.Serializer):
    outcome = serializers.CharField(help_text="inspected, no_entry or closed")
    failed = serializers.BooleanField(default=None, allow_null=True, help_text="If inspected.")
    kind = serializers.ChoiceField(Inspection.Kind.choices, required=False)
    critical_violations = serializers.IntegerField(required=False)
    other_violations = serializers.IntegerField(required=False)
    score = serializers.FloatField(required=False)
    grade = serializers.CharField(required=False, allow_blank=True)
    notes = serializers.CharField(required=False, allow_blank=True)

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        form: forms.Form = ResultForm(values)  # so that the page and the API have one set of rules
        if not form.is_valid():
            raise serializers.ValidationError(form.errors)
        return form.cleaned_data


class ReasonSerializer(serializers.Serializer):
    reason = serializers.CharField(max_length=LONGEST_NOTE)


class Dispatches(mixins.CreateModelMixin, viewsets.ReadOnlyModelViewSet):
    """Inspectors' visits. Supervisors see all, and inspectors their own."""

    right = Right.RECORD_VISITS
    action_rights = {"create": Right.DISPATCH, "cancel": Right.DISPATCH}
    queryset = Dispatch.objects.none()  # for the schema, which has no user
    serializer_class = DispatchSerializer
    filterset_class = DispatchFilter

    def get_queryset(self) -> QuerySet:
        user = self.request.user
        return dispatching.visible_to(user) if user.is_authenticated else super().get_queryset()

    def create(self, request: Request) -> Response:
        """Send an inspector to a venue. 409 if someone has it already."""
        order = validated(DispatchSerializer(data=request.data))
        visit = dispatching.dispatch(by=caller(request), **order)
        return Response(DispatchSerializer(visit).data, status=status.HTTP_201_CREATED)

    @extend_schema(request=ResultSerializer)
    @action(detail=True, methods=["post"])
    def result(self, request: Request, pk: str) -> Response:
        """Record what happened. 409 if the visit has ended already."""
        result = validated(ResultSerializer(data=request.data))
        dispatching.record(visit := self.get_object(), by=caller(request), **result)
        return Response(DispatchSerializer(visit).data)

    @extend_schema(request=ReasonSerializer)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Call a visit off."""
        reason = validated(ReasonSerializer(data=request.data))
        dispatching.cancel(visit := self.get_object(), by=caller(request), **reason)
        return Response(DispatchSerializer(visit).data)


router.register("venues", Venues)
router.register("ranking", Ranking)
router.register("inspections", Inspections)
router.register("dispatches", Dispatches)
