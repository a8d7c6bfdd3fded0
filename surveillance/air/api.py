from django_filters import rest_framework as filters
from rest_framework import mixins, serializers, viewsets

from modeling.air.aqi import aqi
from modeling.air.catalog import POLLUTANTS
from surveillance.accounts.roles import Right
from surveillance.air.measurements import MONITORS
from surveillance.air.models import Prediction
from surveillance.air.units import CANONICAL_UNITS
from surveillance.api import router
from surveillance.sources.series.api import EstimateFilter, EstimateSerializer, SeriesValues


class PredictionSerializer(EstimateSerializer):
    class Meta(EstimateSerializer.Meta):
        model = Prediction


class PredictionFilter(EstimateFilter):
    pollutant = filters.ChoiceFilter(choices=[(name, name) for name in POLLUTANTS])
    elevated = filters.BooleanFilter()
    since = filters.DateFilter("date", "gte")
    until = filters.DateFilter("date", "lte")


class Predictions(mixins.ListModelMixin, viewsets.GenericViewSet):
    """Daily predictions for each city and pollutant, newest day first."""

    right = Right.SEE_SIGNALS
    queryset = Prediction.objects.select_related("place", "run").order_by("-date", "-id")
    serializer_class = PredictionSerializer
    filterset_class = PredictionFilter


class ReadingSerializer(serializers.Serializer):
    location = serializers.CharField()
    date = serializers.DateField()
    pollutant = serializers.CharField(source="name")
    site = serializers.CharField()
    value = serializers.FloatField()
    unit = serializers.SerializerMethodField()
    aqi = serializers.SerializerMethodField()

    def get_unit(self, row: dict) -> str:
        return CANONICAL_UNITS[row["name"]]

    def get_aqi(self, row: dict) -> int:
        return int(aqi(row["name"], row["value"]))


class Readings(SeriesValues):
    """Each monitor's daily value with its AQI, newest day first."""

    store = MONITORS
    serializer_class = ReadingSerializer


router.register("air/predictions", Predictions)
router.register("air/readings", Readings, basename="air-reading")
