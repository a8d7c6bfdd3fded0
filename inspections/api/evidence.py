from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from inspections.api.checking import checked
from inspections.evidence import complaints, patrons, triage
from inspections.forms.complaints import CallForm, new_id
from inspections.models import Complaint, Credit, Venue
from surveillance.accounts.roles import Right
from surveillance.api import caller, validated

MOST_AUTHORS = 5000


class CreditSerializer(serializers.ModelSerializer):
    venue_id = serializers.CharField()

    class Meta:
        model = Credit
        fields = ["venue_id", "share"]


class ComplaintSerializer(serializers.ModelSerializer):
    """Never its text or the caller's details."""

    eaten_at = serializers.PrimaryKeyRelatedField(
        queryset=Venue.objects.all(), many=True, write_only=True, required=False
    )
    people_ill = serializers.IntegerField(
        min_value=1, max_value=10_000, required=False, allow_null=True
    )
    owner = serializers.SlugRelatedField("username", queryset=complaints.handlers(), required=False)
    venues = CreditSerializer(source="credits", many=True, read_only=True)
    matched = serializers.BooleanField(read_only=True, help_text="False if that is in doubt.")

    class Meta:
        model = Complaint
        read_only_fields = ["complaint_id", "received_on", "venue_name", "address"]
        fields = [
            *(*read_only_fields, "people_ill", "venues", "matched", "eaten_at"),
            *("owner", "due_on", "outcome"),
        ]
        extra_kwargs = {"due_on": {"allow_null": False}}


class CallSerializer(serializers.Serializer):
    complaint_id = serializers.CharField(required=False, help_text="So that a repeat is ignored.")
    eaten_at = serializers.ListField(child=serializers.CharField(), default=list, max_length=50)
    venue_name = serializers.CharField(required=False, help_text="Of a place that isn't listed.")
    address = serializers.CharField(required=False)
    people_ill = serializers.IntegerField(default=1)
    onset_at = serializers.DateTimeField(required=False)
    text = serializers.CharField(required=False)
    contact = serializers.CharField(required=False)


class Complaints(mixins.RetrieveModelMixin, mixins.ListModelMixin, viewsets.GenericViewSet):
    """Complaints with their venues and their handling, newest first."""

    right = Right.HANDLE_EVIDENCE
    queryset = triage.listed().prefetch_related("credits")
    serializer_class = ComplaintSerializer
    filterset_class = triage.ComplaintFilter
    lookup_value_regex = ".+"

    @extend_schema(request=CallSerializer, responses={201: ComplaintSerializer})
    def create(self, request: Request) -> Response:
        """Take a complaint. Its `venues` follow within a minute."""
        told = {"complaint_id": new_id()} | validated(CallSerializer(data=request.data))
        taken = complaints.take(by=caller(request), **checked(CallForm(told)))
        return Response(self.described(taken), status=status.HTTP_201_CREATED)

    def partial_update(self, request: Request, pk: str) -> Response:
        """Set its venues, owner, deadline or outcome."""
        changes = validated(ComplaintSerializer(data=request.data, partial=True))
        complaints.update(complaint := self.get_object(), by=caller(request), **changes)
        return Response(self.described(complaint))

    def described(self, complaint: Complaint) -> object:
        return ComplaintSerializer(self.get_queryset().get(pk=complaint.pk)).data


class AuthorsSerializer(serializers.Serializer):
    authors = serializers.ListField(child=serializers.CharField(), max_length=MOST_AUTHORS)


class FollowSerializer(serializers.Serializer):
    author = serializers.CharField()
    until = serializers.DateTimeField()


class Followed(viewsets.ViewSet):
    right = Right.LOAD_DATA

    @extend_schema(request=AuthorsSerializer, responses=FollowSerializer(many=True))
    def create(self, request: Request) -> Response:
        """Which of up to 5,000 authors were at a venue lately. Send all their posts until then."""
        followed = patrons.followed_until(**validated(AuthorsSerializer(data=request.data)))
        rows = [{"author": author, "until": until} for author, until in sorted(followed.items())]
        return Response(FollowSerializer(rows, many=True).data)
