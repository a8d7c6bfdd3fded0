import json
from typing import Any

import pandas as pd
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from modeling.progress import silent
from surveillance.accounts.roles import Right
from surveillance.api import caller, router, validated
from surveillance.posts import trends
from surveillance.sources import actions
from surveillance.sources.api import ImportSerializer
from surveillance.sources.models import Import
from surveillance.sources.reading import MAX_CELL_CHARACTERS, write_csv

MOST_IN_A_BATCH = 5000


class PostSerializer(serializers.Serializer):
    id = serializers.CharField()
    author = serializers.CharField(help_text="Stored only as a keyed hash.")
    time = serializers.CharField(help_text="ISO 8601; local time unless it has an offset.")
    text = serializers.CharField()
    latitude = serializers.FloatField(required=False, allow_null=True)
    longitude = serializers.FloatField(required=False, allow_null=True)
    place = serializers.CharField(required=False, allow_null=True)
    language = serializers.CharField(required=False, allow_null=True)
    venue = serializers.CharField(required=False, allow_null=True)
    repost_of = serializers.CharField(required=False, allow_null=True)


class Batch(serializers.Serializer):
    # The reader checks each post, so that one bad post doesn't cost the others.
    posts = serializers.ListField(
        child=serializers.DictField(), min_length=1, max_length=MOST_IN_A_BATCH
    )


def as_cell(value: object) -> str:
    """Such that one overlong text, or half an emoji, doesn't cost the batch."""
    return str(value)[: MAX_CELL_CHARACTERS - 1].encode(errors="replace").decode()


class Posts(viewsets.ViewSet):
    right = Right.LOAD_DATA

    @extend_schema(request=PostSerializer(many=True), responses={201: ImportSerializer})
    def create(self, request: Request) -> Response:
        """Load up to 5,000 posts at once. In `report.problems`, line 2 is the first post."""
        posts = validated(Batch(data={"posts": request.data}))["posts"]
        rows = pd.DataFrame(posts, columns=list(PostSerializer().fields), dtype=object)
        content = write_csv(rows.fillna("").map(as_cell).astype("str"))
        batch = actions.load(content, "Posts by API", {}, silent, by=caller(request))
        stored = batch.status == Import.Status.PUBLISHED
        code = status.HTTP_201_CREATED if stored else status.HTTP_400_BAD_REQUEST
        return Response(ImportSerializer(batch).data, status=code)


class Where(serializers.Serializer):
    place = serializers.CharField(required=False)
    language = serializers.CharField(required=False)


class TrendSerializer(serializers.Serializer):
    week_ending = serializers.DateField()
    label = serializers.CharField()  # type: ignore[assignment]
    count = serializers.IntegerField(allow_null=True, help_text="Null if it is from 1 to 4.")
    total = serializers.IntegerField()
    share = serializers.FloatField(allow_null=True)
    unusual = serializers.BooleanField()


class Trends(viewsets.GenericViewSet):
    """The weekly share of posts that report each symptom, newest week first."""

    right = Right.SEE_SIGNALS
    serializer_class = TrendSerializer
    filter_backends = []

    @extend_schema(parameters=[Where])
    def list(self, request: Request) -> Response:
        weeks = trends.weekly(trends.tallies(**validated(Where(data=request.query_params))))
        rows = weeks.assign(week_ending=weeks.week_ending.dt.strftime("%Y-%m-%d"))[::-1]
        page: Any = self.paginate_queryset(json.loads(rows.to_json(orient="records")))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


router.register("posts", Posts, basename="api-post")
router.register("symptoms", Trends, basename="symptom")
