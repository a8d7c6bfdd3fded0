from typing import TYPE_CHECKING, Any, ClassVar

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from modeling.messages import send_after_commit
from surveillance.sources.datasets import datasets

if TYPE_CHECKING:
    from surveillance.sources.datasets import Dataset


class Import(models.Model):
    """One file on its way in.

    Uploaded → checking → previewed → queued → publishing → published → undone. It can end early
    as refused (the file's fault), failed (ours) or discarded. `load` starts at queued.
    """

    class Status(models.TextChoices):
        UPLOADED = "uploaded", "Waiting to be checked"
        CHECKING = "checking"
        PREVIEWED = "previewed", "Ready to import"
        QUEUED = "queued", "Waiting to be imported"
        PUBLISHING = "publishing", "Importing"
        PUBLISHED = "published", "Imported"
        UNDONE = "undone"
        REFUSED = "refused"
        FAILED = "failed"
        DISCARDED = "discarded"

    WAITING = (Status.UPLOADED, Status.QUEUED)
    AT_WORK = (Status.CHECKING, Status.PUBLISHING)

    file_name = models.CharField(max_length=255)
    options = models.JSONField(default=dict, help_text="The user's answers about the file.")
    committed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    status = models.CharField(max_length=12, choices=Status, default=Status.UPLOADED)
    dataset_name = models.CharField(max_length=30, blank=True)
    companion_names = models.JSONField(default=list, help_text="The file's other data sets.")
    report = models.JSONField(default=dict, help_text="Counts, problems, notes and first rows.")
    error = models.TextField(blank=True)
    question = models.JSONField(default=dict, help_text="What would settle an ambiguous file.")
    layout = models.JSONField(default=dict, help_text="A table's columns, while it waits.")
    progress = models.FloatField(default=0)
    step = models.CharField(max_length=100, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    heartbeat_at = models.DateTimeField(default=timezone.now)
    published_at = models.DateTimeField(null=True)
    purged = models.BooleanField(default=False, help_text="Its abandoned rows are deleted.")
    is_retry = models.BooleanField(default=False, help_text="It stands in for an interrupted one.")

    class Meta:
        ordering = ["-id"]
        constraints = [
            # Each import is compared with what the one before it left.
            models.UniqueConstraint(
                fields=["status"], condition=Q(status="publishing"), name="one_import_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return self.file_name

    def move(self, before: str, after: str, **fields: Any) -> bool:
        """Change its status, unless someone else has changed it first."""
        fields = {"status": after, "heartbeat_at": timezone.now(), **fields}
        if not Import.objects.filter(pk=self.pk, status=before).update(**fields):
            return False
        vars(self).update(fields)
        return True

    def nudge(self) -> None:
        """Have a worker take its next step."""
        send_after_commit("surveillance.sources.tasks.process_import", self.pk)

    @classmethod
    def unpublished(cls) -> models.QuerySet:
        return cls.objects.exclude(status=cls.Status.PUBLISHED)

    @classmethod
    def waiting_for_an_admin(cls) -> models.QuerySet:
        waiting = Q(status=cls.Status.PREVIEWED) | Q(question__has_key="option")
        return cls.objects.filter(waiting).defer("report")

    @classmethod
    def stored_kinds(cls) -> set[str]:
        names = cls.objects.filter(status=cls.Status.PUBLISHED).order_by()
        pairs = names.values_list("dataset_name", "companion_names").distinct()
        return {name for first, others in pairs for name in (first, *others)}

    @property
    def dataset_names(self) -> list[str]:
        return [self.dataset_name, *self.companion_names] if self.dataset_name else []

    @property
    def datasets(self) -> list["Dataset"]:
        return [datasets[name] for name in self.dataset_names]

    @property
    def label(self) -> str:
        return " · ".join(dataset.label for dataset in self.datasets)

    @property
    def is_mappable(self) -> bool:
        return bool(self.layout) and self.status in (self.Status.PREVIEWED, self.Status.REFUSED)

    @property
    def is_active(self) -> bool:
        return self.status in self.WAITING + self.AT_WORK


class UploadPart(models.Model):
    """A file awaiting its import, in parts so that no one write holds the database for long."""

    batch = models.ForeignKey(Import, models.CASCADE, related_name="parts")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Part of {self.batch}"


class ColumnMapping(models.Model):
    """How an import read a table of no known format, for the next one with its header."""

    batch = models.ForeignKey(Import, models.CASCADE, related_name="+")
    fingerprint = models.CharField(max_length=64)
    headings = models.JSONField()
    options = models.JSONField()

    def __str__(self) -> str:
        return f"The columns of {self.batch}"

    @property
    def label(self) -> str:
        return datasets[self.options["kind"]].label


class Overwritten(models.Model):
    """The earlier values of the records that an import changed, for undoing it."""

    batch = models.ForeignKey(Import, models.CASCADE, related_name="+")
    dataset = models.CharField(max_length=30)
    rows = models.BinaryField(help_text="Parquet")

    def __str__(self) -> str:
        return f"Before {self.batch}"


class Place(models.Model):
    class Kind(models.TextChoices):
        NATION = "nation"
        REGION = "region"
        STATE = "state"
        AREA = "area", "Other area"
        CITY = "city"

    kind = models.CharField(max_length=10, choices=Kind)
    key = models.CharField(max_length=200, help_text="The same for every spelling.")
    code = models.CharField(max_length=200, help_text="Its label in files.")
    name = models.CharField(max_length=200)
    latitude = models.FloatField(null=True, blank=True, help_text="From the first file to say.")
    longitude = models.FloatField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "key"], name="one_place")]

    def __str__(self) -> str:
        return self.name


class Source(models.Model):
    """Series that belong together. Search data on another scale is another source."""

    dataset = models.CharField(max_length=30)
    name = models.CharField(max_length=100)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["dataset", "name"], name="one_source")]

    def __str__(self) -> str:
        return self.name


class Series(models.Model):
    class Resolution(models.IntegerChoices):
        DAY = 1, "Daily"
        WEEK = 7, "Weekly"

    source = models.ForeignKey(Source, models.CASCADE, related_name="series")
    place = models.ForeignKey(Place, models.PROTECT, related_name="series")
    name = models.TextField(help_text="An indicator, query, pollutant or weather measure.")
    site = models.TextField(blank=True, help_text="A monitor within the place.")
    resolution = models.PositiveSmallIntegerField(choices=Resolution)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["source", "place", "name", "site", "resolution"], name="one_series"
            )
        ]

    def __str__(self) -> str:
        return f"{self.name} in {self.place}"


class Release(models.Model):
    """The values that one import added to, or revised in, one series. Never overwritten."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="releases", db_index=False)
    batch = models.ForeignKey(Import, models.PROTECT, related_name="+")
    issued = models.DateField(null=True, help_text="When its publisher issued it, if we know.")
    known_on = models.DateField(
        null=True, help_text="Empty for undated history, which is known after the usual lag."
    )
    first_day = models.DateField()
    last_day = models.DateField()
    values = models.BinaryField(help_text="Compressed float64, one per step, NaN for none.")
    relative = models.BooleanField(
        default=False, help_text="It came on a scale of its download's own, and was stitched on."
    )

    class Meta:
        indexes = [
            # Pages ask where each series ends, and which came as downloads, without reading values.
            models.Index(fields=["series", "last_day", "batch", "first_day"], name="release_ends"),
            models.Index(fields=["series"], condition=Q(relative=True), name="downloaded"),
        ]

    def __str__(self) -> str:
        return f"{self.series}, {self.first_day} to {self.last_day}"


class Visible(models.Manager):
    def get_queryset(self) -> Any:
        return super().get_queryset().exclude(batch__in=Import.unpublished()).filter(retired=False)


class Record(models.Model):
    """A row with an id of its own, such as a venue. It shows once its import is published."""

    batch = models.ForeignKey(
        Import,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="The import that added it; none if staff did.",
    )
    retired = models.BooleanField(
        default=False, help_text="Its import was undone, but staff work refers to it."
    )

    objects: ClassVar[models.Manager] = Visible()
    stored: ClassVar[models.Manager] = models.Manager()

    class Meta:
        abstract = True
