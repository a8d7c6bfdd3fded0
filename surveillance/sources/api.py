from typing import Any

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from django.utils.text import capfirst
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from surveillance.accounts.roles import Right
from surveillance.api import caller, router, validated
from surveillance.sources import actions, mappings, views
from surveillance.sources.answers import ANSWERS
from surveillance.sources.datasets import exports
from surveillance.sources.models import ColumnMapping, Import, Place
from surveillance.sources.reading.layouts import MOST_COLUMNS
from surveillance.sources.reading.limits import MAX_LABEL_CHARACTERS


class ImportSerializer(serializers.ModelSerializer):
    dataset = serializers.CharField(source="dataset_name", help_text="The first of `report.parts`.")

    class Meta:
        model = Import
        fields = [
            *("id", "file_name", "status", "dataset", "progress", "report", "error", "question"),
            *("created_at", "published_at"),
        ]


class Names(serializers.JSONField):
    """An object of short texts. In a form, it is written as JSON."""

    def to_internal_value(self, data: Any) -> dict[str, str]:
        texts = serializers.CharField(max_length=MAX_LABEL_CHARACTERS, allow_blank=True)
        names = serializers.DictField(child=texts).run_validation(super().to_internal_value(data))
        if len(names) > MOST_COLUMNS or any("\0" in name for name in names):
            raise serializers.ValidationError(f"Give at most {MOST_COLUMNS} plain names.")
        return names


class MappingSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(
        list(mappings.kinds()), help_text="The data set that the table holds."
    )
    columns = Names(required=False, help_text='By heading, what a column holds; "" ignores it.')
    values = Names(required=False, help_text="What is the same in every row, such as `location`.")


class UploadSerializer(MappingSerializer):
    file = serializers.FileField()
    kind = serializers.ChoiceField(
        list(mappings.kinds()), required=False, help_text="For a table of no known format."
    )
    source = serializers.CharField(  # type: ignore[assignment]
        required=False, max_length=100, help_text="The source of searches, or set of boundaries."
    )

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for name, answer in ANSWERS.items():
            common: dict[str, Any] = {"required": False, "help_text": f"{capfirst(answer.help)}."}
            fields[name] = (
                serializers.ChoiceField(answer.choices, **common)
                if answer.choices
                else serializers.CharField(max_length=MAX_LABEL_CHARACTERS, **common)
            )
        return fields


class AnswerSerializer(serializers.Serializer):
    choice = serializers.CharField(
        help_text="A key of the import's `question.choices` or, if it has none, a place's name."
    )


class Imports(viewsets.ReadOnlyModelViewSet):
    """Upload a file, poll until it is `previewed`, commit it, and poll until it is `published`."""

    right = Right.LOAD_DATA
    queryset = Import.objects.all()
    serializer_class = ImportSerializer
    filterset_fields = ["status"]

    def reply(self, batch: Import, code: int = status.HTTP_200_OK) -> Response:
        return Response(ImportSerializer(batch).data, status=code)

    @extend_schema(
        request={MultiPartParser.media_type: UploadSerializer}, responses={202: ImportSerializer}
    )
    def create(self, request: Request) -> Response:
        options = validated(UploadSerializer(data=request.data))
        return self.reply(actions.upload(options.pop("file"), options), status.HTTP_202_ACCEPTED)

    @extend_schema(request=AnswerSerializer)
    @action(detail=True, methods=["post"])
    def answer(self, request: Request, pk: str) -> Response:
        """Settle the question that an ambiguous file raised."""
        actions.answer(batch := self.get_object(), **validated(AnswerSerializer(data=request.data)))
        return self.reply(batch)

    @extend_schema(request=MappingSerializer)
    @action(detail=True, methods=["post"])
    def columns(self, request: Request, pk: str) -> Response:
        """Say what a table's columns hold. The import's `question.proposal` is a first guess."""
        mapping = validated(MappingSerializer(data=request.data))
        actions.map_columns(batch := self.get_object(), dict(mapping))
        return self.reply(batch)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def commit(self, request: Request, pk: str) -> Response:
        """Publish a previewed file."""
        actions.commit(batch := self.get_object(), by=caller(request))
        return self.reply(batch)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def discard(self, request: Request, pk: str) -> Response:
        """Drop an upload without publishing it."""
        actions.discard(batch := self.get_object())
        return self.reply(batch)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, pk: str) -> Response:
        """Take back the newest import of its kind."""
        actions.undo(batch := self.get_object(), by=caller(request))
        return self.reply(batch)


class RememberedSerializer(serializers.ModelSerializer):
    class Meta:
        model = ColumnMapping
        fields = ["id", "batch", "headings", "options"]


class Mappings(mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet):
    """How tables with these headings are read. Deleting one leaves its data."""

    right = Right.LOAD_DATA
    queryset = ColumnMapping.objects.order_by("id")
    serializer_class = RememberedSerializer

    def get_queryset(self) -> QuerySet:
        return self.queryset.filter(pk__in=[each.pk for each in mappings.in_force().values()])

    def perform_destroy(self, instance: ColumnMapping) -> None:
        mappings.forget(instance, by=caller(self.request))


class Exports(viewsets.ViewSet):
    """A whole table as CSV. Each needs the same role as the pages that show it."""

    right = Right.USE_SITE
    lookup_field = "name"

    @extend_schema(
        parameters=[
            OpenApiParameter("name", str, "path", enum=exports.names()),
            OpenApiParameter("source", str, description="For search data: which source."),
        ],
        responses={(200, "text/csv"): OpenApiTypes.STR},
    )
    def retrieve(self, request: Request, name: str) -> HttpResponseBase:
        return views.export(request, name)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple:
        return super().perform_content_negotiation(request, force=True)  # Accept: text/csv is fine


class PlaceSerializer(serializers.ModelSerializer):
    class Meta:
        model = Place
        fields = ["id", "kind", "code", "name"]


class Places(viewsets.ReadOnlyModelViewSet):
    """The places of the weekly and daily series. Other replies give a `code` as `location`."""

    right = Right.SEE_SIGNALS
    queryset = Place.objects.order_by("id")
    serializer_class = PlaceSerializer
    filterset_fields = ["kind"]


router.register("imports", Imports)
router.register("mappings", Mappings)
router.register("exports", Exports, basename="api-export")
router.register("places", Places)
