from django.db.models import Exists, OuterRef
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from modeling.models import Deployment, Run, Version
from modeling.recipes import recipes
from modeling.studies import studies
from surveillance.accounts.roles import Right
from surveillance.api import caller, router, validated
from surveillance.training import actions


class RunSerializer(serializers.ModelSerializer):
    class Meta:
        model = Run
        exclude = ["heartbeat_at", "data_changed"]


class RetrainSerializer(serializers.Serializer):
    job = serializers.ChoiceField(recipes.names())
    model = serializers.CharField(default="", help_text="Default: the live version's.")
    options = serializers.DictField(default=dict, help_text="Those that differ from the live ones.")


class StudySerializer(serializers.Serializer):
    study = serializers.ChoiceField(studies.names())
    options = serializers.DictField(default=dict)


class Runs(viewsets.ReadOnlyModelViewSet):
    """Training runs, studies, and the runs that refresh estimates."""

    right = Right.SEE_MODELS
    queryset = Run.objects.all()
    serializer_class = RunSerializer
    filterset_fields = ["job", "kind", "status"]

    @extend_schema(request=RetrainSerializer, responses={202: RunSerializer})
    def create(self, request: Request) -> Response:
        """Retrain a job. If the same training is under way, that run is returned."""
        asked = validated(RetrainSerializer(data=request.data))
        run = actions.retrain(recipes[asked.pop("job")], by=caller(request), **asked)
        return Response(RunSerializer(run).data, status=status.HTTP_202_ACCEPTED)

    @extend_schema(request=StudySerializer, responses={202: RunSerializer})
    @action(detail=False, methods=["post"])
    def study(self, request: Request) -> Response:
        """Start a study. Its run gets `findings` when it succeeds."""
        asked = validated(StudySerializer(data=request.data))
        run = actions.run_study(studies[asked.pop("study")], by=caller(request), **asked)
        return Response(RunSerializer(run).data, status=status.HTTP_202_ACCEPTED)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Stop a training run or a study. The live model goes on serving."""
        actions.cancel(run := self.get_object(), by=caller(request))
        return Response(RunSerializer(run).data)


class VersionSerializer(serializers.ModelSerializer):
    live = serializers.BooleanField()

    class Meta:
        model = Version
        exclude = ["choices"]


class Versions(viewsets.ReadOnlyModelViewSet):
    """Fitted models, with their settings and scores."""

    right = Right.SEE_MODELS
    queryset = Version.objects.annotate(live=Exists(Deployment.objects.filter(live=OuterRef("pk"))))
    serializer_class = VersionSerializer
    filterset_fields = ["job"]

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def promote(self, request: Request, pk: str) -> Response:
        """Make this version live, or roll back to it, and pin it."""
        actions.promote(self.get_object(), by=caller(request))
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def withdraw(self, request: Request, pk: str) -> Response:
        """Roll back from this live version to the baseline."""
        actions.withdraw(self.get_object(), by=caller(request))
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def unpin(self, request: Request, pk: str) -> Response:
        """Let new versions of this one's job go live again."""
        actions.unpin(recipes[self.get_object().job], by=caller(request))
        return self.retrieve(request)


router.register("runs", Runs)
router.register("versions", Versions)
