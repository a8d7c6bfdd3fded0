from typing import ClassVar

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from modeling.models import Run
from surveillance.sources.models import Record


def active(venue: str = "") -> Q:
    """Venues that are open for business, or the rows whose relation `venue` points at one."""
    path = venue and f"{venue}__"
    return Q(**{f"{path}closed_on": None, f"{path}retired": False}) & ~Q(
        **{f"{path}status": Venue.Status.CLOSED}
    )


class Venue(Record):
    class Status(models.TextChoices):
        ACTIVE = "active"
        CLOSED = "closed"

    venue_id = models.TextField(primary_key=True, help_text="The permit or licence number.")
    name = models.TextField(blank=True)
    address = models.TextField(blank=True)
    city = models.TextField(blank=True, db_index=True)
    postal_code = models.TextField(blank=True)
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)
    cuisine = models.TextField(blank=True, db_index=True)
    permit_type = models.TextField(blank=True)
    risk_category = models.TextField(blank=True)
    status = models.CharField(max_length=10, choices=Status, blank=True, help_text="As imported.")
    closed_on = models.DateField(
        null=True, help_text="When staff found it closed. Loading a file never reopens it."
    )
    described_on = models.DateField(
        null=True, help_text="The date of the city's export that its details come from."
    )

    def __str__(self) -> str:
        return self.name or f"Venue {self.venue_id}"

    def get_absolute_url(self) -> str:
        return reverse("venue", args=[self.pk])

    @property
    def is_active(self) -> bool:
        return not (self.retired or self.closed_on or self.status == self.Status.CLOSED)

    @property
    def full_address(self) -> str:
        return ", ".join(filter(None, [self.address, f"{self.city} {self.postal_code}".strip()]))


class Inspection(Record):
    class Kind(models.TextChoices):
        ROUTINE = "routine"
        COMPLAINT = "complaint"
        REINSPECTION = "reinspection", "Re-inspection"
        OTHER = "other"

    inspection_id = models.TextField(primary_key=True)
    # Unconstrained, so that files load in any order and an unlisted venue loses no history.
    venue = models.ForeignKey(
        Venue, models.DO_NOTHING, db_constraint=False, related_name="inspections"
    )
    date = models.DateField(db_index=True)
    kind = models.CharField(max_length=12, choices=Kind, blank=True)
    score = models.FloatField(null=True)
    grade = models.TextField(blank=True)
    critical_violations = models.PositiveSmallIntegerField(null=True)
    other_violations = models.PositiveSmallIntegerField(null=True)
    failed = models.BooleanField(null=True)

    def __str__(self) -> str:
        return f"Inspection {self.inspection_id}"


class Complaint(Record):
    complaint_id = models.TextField(primary_key=True)
    # The wall clock, as the files give it: it needs no zone, and no hour is skipped or repeated.
    received_on = models.DateField(db_index=True)
    received_second = models.PositiveIntegerField(help_text="Of that day.")
    descriptor = models.TextField(blank=True)
    address = models.TextField(blank=True)
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)

    def __str__(self) -> str:
        return f"Complaint {self.complaint_id}"


class Rank(models.Model):
    """An active venue's place in the current ranking."""

    venue = models.OneToOneField(
        Venue, models.DO_NOTHING, db_constraint=False, primary_key=True, related_name="rank"
    )
    position = models.PositiveIntegerField(db_index=True)
    risk = models.FloatField(help_text="The chance that it would fail a routine inspection now.")
    reasons = models.TextField(help_text="A sentence on each line, the strongest first.")
    last_inspected = models.DateField(null=True)

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return f"{self.position}. {self.venue}"

    @property
    def reason_list(self) -> list[str]:
        return self.reasons.splitlines()


class IssuedRanking(models.Model):
    """The ranking that each version gave on each day, as it was last issued."""

    run = models.OneToOneField(Run, models.PROTECT, primary_key=True, related_name="+")
    risks = models.BinaryField(help_text="venue_id and risk in rank order, as Parquet.")

    def __str__(self) -> str:
        return f"Ranking of {self.run}"


class DispatchQuerySet(models.QuerySet):
    def open(self) -> "DispatchQuerySet":
        return self.filter(status=Dispatch.Status.OPEN)


class Dispatch(models.Model):
    """An inspector sent to a venue. It is open until it ends, once, in any of the other states."""

    class Status(models.TextChoices):
        OPEN = "open", "To visit"
        INSPECTED = "inspected"
        CLOSED = "closed", "Out of business"
        NO_ENTRY = "no_entry", "No entry"
        CANCELLED = "cancelled"

    venue = models.ForeignKey(Venue, models.PROTECT, related_name="dispatches")
    inspector = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="visits")
    dispatched_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    dispatched_at = models.DateTimeField(default=timezone.now)
    due_on = models.DateField()
    instructions = models.TextField(blank=True)
    position = models.PositiveIntegerField(null=True, help_text="The venue's rank at the time.")
    risk = models.FloatField(null=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    ended_at = models.DateTimeField(null=True, db_index=True)
    notes = models.TextField(blank=True, help_text="The inspector's, or why it was cancelled.")
    inspection = models.OneToOneField(Inspection, models.PROTECT, null=True)

    objects: ClassVar = DispatchQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "dispatches"
        constraints = [
            models.UniqueConstraint(
                fields=["venue"], condition=Q(status="open"), name="one_open_dispatch"
            ),
            models.CheckConstraint(
                condition=Q(status="open", ended_at=None)
                | ~Q(status="open") & Q(ended_at__isnull=False),
                name="ended_unless_open",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.inspector} to {self.venue}"

    @property
    def is_open(self) -> bool:
        return self.status == self.Status.OPEN

    @property
    def draft_key(self) -> str:
        """Names its result's draft in a browser, where another site may have had this address."""
        return f"visit-{self.pk}-{self.dispatched_at.timestamp():.0f}"

    @property
    def is_overdue(self) -> bool:
        return self.is_open and self.due_on < timezone.localdate()
