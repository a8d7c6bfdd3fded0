import socket
from datetime import timedelta
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone

from modeling.gate import did_better
from modeling.recipes import Recipe, recipes
from modeling.studies import studies

QUEUES = ("quick", "training")
SILENCE = timedelta(seconds=45)
"""Work that has sent no heartbeat for this long has lost its worker."""


class RunQuerySet(models.QuerySet):
    def active(self) -> "RunQuerySet":
        return self.filter(status__in=Run.ACTIVE)

    def running(self) -> "RunQuerySet":
        return self.filter(status=Run.Status.RUNNING)

    def wanting_help(self) -> "RunQuerySet":
        return self.running().filter(kind=Run.Kind.STUDY, data_changed=False)

    def finish(self, status: "Run.Status", outcome: str) -> bool:
        """End these runs, unless they have ended already: the first verdict stands."""
        ended = {"status": status, "outcome": outcome, "finished_at": timezone.now()}
        return bool(self.active().update(**ended))


class Run(models.Model):
    """Queued → running → succeeded or failed. It can be cancelled until it has ended.

    One that is interrupted goes back to queued, as its next attempt.
    """

    class Kind(models.TextChoices):
        TRAIN = "train", "Training"
        REFRESH = "refresh", "Fresh estimates"
        STUDY = "study"

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        SUCCEEDED = "succeeded"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (Status.QUEUED, Status.RUNNING)

    job = models.CharField(max_length=20)
    kind = models.CharField(max_length=10, choices=Kind)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    settings = models.JSONField(default=dict)
    trigger = models.CharField(max_length=200, help_text="Who or what asked for it.")
    attempt = models.PositiveSmallIntegerField(default=1)
    data_changed = models.BooleanField(
        default=False, help_text="Since a study began, so that no more workers may join it."
    )
    progress = models.FloatField(default=0)
    step = models.CharField(max_length=200, blank=True)
    log = models.TextField(blank=True)
    outcome = models.TextField(blank=True, help_text="What came of it, or why it failed.")
    findings = models.JSONField(default=dict, help_text="A study's headline and tables.")
    as_of = models.DateField(null=True)
    version = models.ForeignKey(
        "Version",
        models.PROTECT,
        null=True,
        related_name="runs",
        help_text="The version that it made or used; none for the baseline.",
    )
    queued_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    objects = RunQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["job", "kind", "status"])]
        constraints = [
            # A refresh may wait behind a running one, which has read its data already.
            models.UniqueConstraint(
                fields=["job", "status"],
                condition=Q(kind="refresh", status__in=["queued", "running"]),
                name="one_refresh_queued_and_one_running",
            ),
            models.UniqueConstraint(
                fields=["job"],
                condition=Q(kind="train", status__in=["queued", "running"]),
                name="one_training_at_a_time",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.recipe.label} run {self.pk}"

    def this_attempt(self) -> RunQuerySet:
        """Its row, for as long as the attempt that this instance was read in goes on."""
        return Run.objects.filter(pk=self.pk, attempt=self.attempt).running()

    @property
    def recipe(self) -> Recipe:
        return recipes[self.job]

    @property
    def subject(self) -> str:
        """The model that it trains, or the study that it runs."""
        if self.kind == self.Kind.STUDY:
            return studies[self.settings["study"]].label
        return self.settings.get("model", "")

    @property
    def is_active(self) -> bool:
        return self.status in self.ACTIVE

    @property
    def queue(self) -> str:
        return "quick" if self.kind == self.Kind.REFRESH else "training"

    @property
    def seconds(self) -> float | None:
        if not self.started_at:
            return None
        return ((self.finished_at or timezone.now()) - self.started_at).total_seconds()


class FoldClaim(models.Model):
    """One fold of a study under way: a worker is at it, or has left its result."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="claims")
    stage = models.PositiveSmallIntegerField(help_text="Which of the study's sets of folds.")
    number = models.PositiveIntegerField()
    heartbeat_at = models.DateTimeField(default=timezone.now)
    result = models.BinaryField(null=True, help_text="Parquet")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "stage", "number"], name="one_fold")]

    def __str__(self) -> str:
        return f"Fold {self.number} of {self.run}"


class Version(models.Model):
    """A fitted model, with all that it takes to make it again."""

    job = models.CharField(max_length=20)
    number = models.PositiveIntegerField()
    settings = models.JSONField()
    choices = models.JSONField(default=dict, help_text="Which stored inputs it learnt from.")
    data_until = models.DateField()
    libraries = models.JSONField(default=dict)
    scores = models.JSONField(default=dict, help_text="Of the candidate, baseline and live model.")
    verdict = models.TextField(help_text="Why it went live or was held back.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["job", "number"], name="version_number")]

    def __str__(self) -> str:
        return f"{self.settings['model']}, version {self.number}"

    @property
    def score(self) -> float | None:
        return self.scores["candidate"][recipes[self.job].metric.key]

    @property
    def baseline_score(self) -> float | None:
        return self.scores["baseline"][recipes[self.job].metric.key]

    @property
    def beaten_by(self) -> list[str]:
        """Which of "baseline" and "live" did better in its test."""
        return list(did_better(recipes[self.job], self.scores))


class Artifact(models.Model):
    """A version's bulky parts, apart so that listing versions doesn't read them."""

    version = models.OneToOneField(Version, models.CASCADE, primary_key=True)
    details = models.JSONField(default=dict)
    replay = models.BinaryField(help_text="Its backtest on the recent past, as Parquet.")
    estimator = models.BinaryField()

    def __str__(self) -> str:
        return str(self.version)

    @classmethod
    def details_of(cls, version: Version | None) -> dict[str, Any]:
        return cls.objects.filter(version=version).values_list("details", flat=True).first() or {}


class Deployment(models.Model):
    """Which version serves a job, and how often it is retrained."""

    job = models.CharField(max_length=20, primary_key=True)
    live = models.ForeignKey(Version, models.PROTECT, null=True, related_name="+")
    pinned_by = models.CharField(
        max_length=200, blank=True, help_text="While it is pinned, no new version replaces it."
    )
    retrain_every_days = models.PositiveSmallIntegerField(
        null=True, blank=True, default=91, help_text="As often as the flu backtest refits."
    )

    def __str__(self) -> str:
        return self.job

    @classmethod
    def of(cls, job: str) -> "Deployment":
        return cls.objects.select_related("live").filter(job=job).first() or cls(job)

    @classmethod
    def locked(cls, job: str) -> "Deployment":
        """Until this transaction ends, no other starts, claims or releases a run of the job."""
        return cls.objects.select_for_update().get_or_create(job=job)[0]


class Pulse(models.Model):
    """When a process was last seen serving a queue, or being the "scheduler"."""

    queue = models.CharField(max_length=20)
    process = models.CharField(max_length=300, blank=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.queue} on {self.process}"

    @staticmethod
    def process_name(pid: int) -> str:
        return f"{socket.gethostname()}:{pid}"

    @classmethod
    def served_queues(cls) -> set[str]:
        recent = cls.objects.filter(seen_at__gt=timezone.now() - SILENCE)
        return set(recent.values_list("queue", flat=True))
