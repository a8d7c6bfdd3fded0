from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from inspections import stores
from inspections.api.checking import checked
from inspections.api.venues import InspectionSerializer
from inspections.fieldwork import dispatching, planning, results, team
from inspections.forms.fields import LONGEST_NOTE
from inspections.forms.visits import MOST_AT_ONCE, ResultForm
from inspections.models import Dispatch, Inspection, Venue
from surveillance.accounts.roles import Right
from surveillance.api import caller, validated


class DueSerializer(serializers.Serializer):
    due_on = serializers.DateField()
    due_time = serializers.TimeField(default=None, allow_null=True)


class DispatchSerializer(DueSerializer, serializers.ModelSerializer):
    venue_id = serializers.PrimaryKeyRelatedField(source="venue", queryset=Venue.objects.all())
    name = serializers.CharField(source="venue.name", read_only=True)
    address = serializers.CharField(source="venue.full_address", read_only=True)
    inspector = serializers.SlugRelatedField("username", queryset=team.inspectors())
    instructions = serializers.CharField(default="", allow_blank=True, max_length=LONGEST_NOTE)
    dispatched_by = serializers.CharField(source="dispatched_by.username", read_only=True)
    inspection = InspectionSerializer(source="result", read_only=True, allow_null=True)

    class Meta:
        model = Dispatch
        read_only_fields = [
            *("not_before", "status", "dispatched_at", "ended_at", "notes", "position", "risk")
        ]
        fields = [
            *("id", "venue_id", "name", "address", "inspector", "kind", "due_on", "due_time"),
            *("instructions", "dispatched_by", *read_only_fields, "inspection"),
        ]
        validators: list[Any] = []  # `dispatch` says who has a venue that is taken

    def to_representation(self, visit: Any) -> dict[str, Any]:
        user = self.context["request"].user
        blind = {} if user.can(Right.SEE_VENUES) else {"position": None, "risk": None}
        return super().to_representation(visit) | blind | {"notes": visit.notes_for(user)}


class DispatchFilter(filters.FilterSet):
    status = filters.ChoiceFilter(choices=Dispatch.Status.choices)
    inspector = filters.CharFilter("inspector__username")
    venue_id = filters.CharFilter()


class ResultSerializer(serializers.Serializer):
    """With a grading scheme, the grade and the failure are worked out, and may not be sent."""

    outcome = serializers.CharField(help_text="inspected, no_entry or closed")
    failed = serializers.BooleanField(required=False, allow_null=True)
    kind = serializers.ChoiceField(Inspection.Kind.choices, required=False)
    visited_on = serializers.DateField(required=False, help_text="Today, if it is left out.")
    critical_violations = serializers.IntegerField(required=False)
    major_violations = serializers.IntegerField(required=False)
    other_violations = serializers.IntegerField(required=False)
    repeated = serializers.BooleanField(required=False, allow_null=True)
    hazard = serializers.BooleanField(required=False, allow_null=True)
    score = serializers.FloatField(required=False)
    grade = serializers.CharField(required=False, allow_blank=True)
    notes = serializers.CharField(required=False, allow_blank=True)


class ReasonSerializer(serializers.Serializer):
    reason = serializers.CharField(max_length=LONGEST_NOTE)


class ReassignSerializer(DueSerializer, ReasonSerializer):
    inspector = serializers.SlugRelatedField("username", queryset=team.inspectors())


class TopSerializer(DueSerializer):
    count = serializers.IntegerField(min_value=1, max_value=MOST_AT_ONCE)
    district = serializers.CharField(required=False)


class Dispatches(mixins.CreateModelMixin, viewsets.ReadOnlyModelViewSet):
    """Inspectors' visits. Supervisors see all, and inspectors their own."""

    right = Right.RECORD_VISITS
    action_rights = dict.fromkeys(["create", "top", "reassign", "cancel"], Right.DISPATCH)
    queryset = Dispatch.objects.none()  # for the schema, which has no user
    serializer_class = DispatchSerializer
    filterset_class = DispatchFilter

    def get_queryset(self) -> QuerySet:
        user = self.request.user
        return dispatching.visible_to(user) if user.is_authenticated else super().get_queryset()

    def create(self, request: Request) -> Response:
        """Send an inspector to a venue. 409 if someone has it already."""
        visit = dispatching.dispatch(
            by=caller(request), **validated(self.get_serializer(data=request.data))
        )
        return Response(self.get_serializer(visit).data, status=status.HTTP_201_CREATED)

    @extend_schema(request=TopSerializer, responses={201: DispatchSerializer(many=True)})
    @action(detail=False, methods=["post"], pagination_class=None, filter_backends=[])
    def top(self, request: Request) -> Response:
        """Share out the top of the ranking, as Plan a day does."""
        order = validated(TopSerializer(data=request.data))
        where = {"district": order.pop("district")} if "district" in order else {}
        ranks = planning.worth_visiting(stores.present()).filter(**where)[: order.pop("count")]
        people = planning.people_for(order["due_on"])
        shared = planning.share_out(list(ranks), people, order["due_on"])
        for person in {*shared.values()}:
            dispatching.check_due(person, order["due_on"])
        assigned = {rank.venue: person for rank, person in shared.items()}
        sent, _ = dispatching.dispatch_all(assigned, by=caller(request), **order)
        return Response(self.get_serializer(sent, many=True).data, status=status.HTTP_201_CREATED)

    @extend_schema(request=ResultSerializer)
    @action(detail=True, methods=["post"])
    def result(self, request: Request, pk: str) -> Response:
        """Record what happened. 409 if the visit has ended already."""
        visit, given = self.get_object(), validated(ResultSerializer(data=request.data))
        form = ResultForm({name: said for name, said in given.items() if said is not None}, visit)
        results.record(visit, by=caller(request), **checked(form))
        return Response(self.get_serializer(visit).data)

    @extend_schema(request=ReassignSerializer)
    @action(detail=True, methods=["post"])
    def reassign(self, request: Request, pk: str) -> Response:
        """Give a visit to someone else, or another day."""
        order = validated(ReassignSerializer(data=request.data))
        dispatching.reassign(visit := self.get_object(), by=caller(request), **order)
        return Response(self.get_serializer(visit).data)

    @extend_schema(request=ReasonSerializer)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Call a visit off."""
        reason = validated(ReasonSerializer(data=request.data))
        dispatching.cancel(visit := self.get_object(), by=caller(request), **reason)
        return Response(self.get_serializer(visit).data)
