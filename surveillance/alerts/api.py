from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from surveillance.accounts.roles import Right
from surveillance.alerts import episodes
from surveillance.alerts.filters import EpisodeFilter
from surveillance.alerts.models import Episode, Event
from surveillance.api import caller, router


class EventSerializer(serializers.ModelSerializer):
    kind = serializers.CharField(help_text=", ".join(Event.Kind.values))

    class Meta:
        model = Event
        fields = ["kind", "day", "message"]


class EpisodeSerializer(serializers.ModelSerializer):
    rule = serializers.CharField(source="rule_name")
    location = serializers.CharField(source="place.code", allow_null=True)
    level_name = serializers.CharField()
    acknowledged_by = serializers.CharField(source="acknowledged_by.username", allow_null=True)
    events = EventSerializer(many=True)

    class Meta:
        model = Episode
        fields = [
            *("id", "rule", "location", "title", "level", "level_name", "predicted", "reason"),
            *("latest", "eased_by", "started_on", "ended_on", "withdrawn"),
            *("acknowledged_by", "acknowledged_at", "events"),
        ]


class Alerts(viewsets.ReadOnlyModelViewSet):
    """Alert episodes, newest first."""

    right = Right.SEE_ALERTS
    queryset = Episode.objects.select_related("place", "acknowledged_by").prefetch_related("events")
    serializer_class = EpisodeSerializer
    filterset_class = EpisodeFilter

    def filter_queryset(self, queryset: Any) -> QuerySet:
        return super().filter_queryset(queryset.visible_to(caller(self.request)))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def acknowledge(self, request: Request, pk: str) -> Response:
        """Say that you are dealing with it."""
        episodes.acknowledge(episode := self.get_object(), by=caller(request))
        return Response(EpisodeSerializer(episode).data)


router.register("alerts", Alerts)
