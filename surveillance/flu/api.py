from django.db.models import QuerySet
from django_filters import rest_framework as filters
from rest_framework import mixins, serializers, viewsets

from surveillance.accounts.roles import Right
from surveillance.api import router
from surveillance.flu import reports
from surveillance.flu.models import Nowcast
from surveillance.sources.series.api import EstimateFilter, EstimateSerializer, SeriesValues


class NowcastSerializer(EstimateSerializer):
    class Meta(EstimateSerializer.Meta):
        model = Nowcast


class NowcastFilter(EstimateFilter):
    indicator = filters.CharFilter(method="of_indicator", label="ILI, or another that is loaded.")
    since = filters.DateFilter("week_ending", "gte")
    until = filters.DateFilter("week_ending", "lte")

    def of_indicator(self, nowcasts: QuerySet, name: str, indicator: str) -> QuerySet:
        return nowcasts.filter(indicator="" if indicator == reports.ILI else indicator)


class Nowcasts(mixins.ListModelMixin, viewsets.GenericViewSet):
    """Weekly ILI estimates, newest week first."""

    right = Right.SEE_SIGNALS
    queryset = Nowcast.objects.select_related("place", "run").order_by(
        "-week_ending", "place", "-id"
    )
    serializer_class = NowcastSerializer
    filterset_class = NowcastFilter


class ReportSerializer(serializers.Serializer):
    location = serializers.CharField()
    week_ending = serializers.DateField(source="date")
    ili_percent = serializers.FloatField(source="value")


class Reports(SeriesValues):
    """Reported ILI, newest week first."""

    store = reports.STORE
    serializer_class = ReportSerializer


class IndicatorSerializer(serializers.Serializer):
    location = serializers.CharField()
    week_ending = serializers.DateField(source="date")
    indicator = serializers.CharField(source="name")
    value = serializers.FloatField()


class Indicators(SeriesValues):
    """Reports of the other weekly indicators, newest week first."""

    store = reports.OTHERS
    serializer_class = IndicatorSerializer


router.register("flu/indicators", Indicators, basename="flu-indicator")
router.register("flu/nowcasts", Nowcasts)
router.register("flu/reports", Reports, basename="flu-report")
