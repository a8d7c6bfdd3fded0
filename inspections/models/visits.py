from datetime import date, datetime, time, timedelta
from typing import ClassVar

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from inspections.models.trial import Pair
from inspections.models.venues import Inspection, Venue
from surveillance.accounts.models import User


class DispatchQuerySet(models.QuerySet):
    def open(self) -> "DispatchQuerySet":
        return self.filter(status=Dispatch.Status.OPEN)

    def made_on(self, day: date) -> "DispatchQuerySet":
        """Those that an inspector ended at the door."""
        midnight = timezone.make_aware(datetime.combine(day, time()))
        ended = self.filter(ended_at__gte=midnight, ended_at__lt=midnight + timedelta(days=1))
        return ended.exclude(status=Dispatch.Status.CANCELLED)

    def overdue(self) -> "DispatchQuerySet":
        now = timezone.localtime()
        late = Q(due_on__lt=now.date()) | Q(due_on=now.date(), due_time__lt=now.time())
        return self.open().filter(late)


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
    kind = models.CharField(max_length=12, choices=Inspection.Kind, default=Inspection.Kind.ROUTINE)
    not_before = models.DateField(null=True)
    due_on = models.DateField()
    due_time = models.TimeField(null=True, help_text="None for the end of the day.")
    instructions = models.TextField(blank=True)
    position = models.PositiveIntegerField(null=True, help_text="The venue's rank at the time.")
    risk = models.FloatField(null=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    ended_at = models.DateTimeField(null=True, db_index=True)
    ended_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    notes = models.TextField(blank=True, help_text="The inspector's, or why it was cancelled.")
    inspection = models.OneToOneField(Inspection, models.PROTECT, null=True)
    official = models.ForeignKey(
        Inspection,
        models.DO_NOTHING,
        db_constraint=False,  # its import can be undone
        null=True,
        related_name="+",
        help_text="The city's record of this visit, which takes the place of our own.",
    )
    pair = models.ForeignKey(Pair, models.PROTECT, null=True, related_name="visits")
    # What a result caused, so that taking it back undoes that and nothing else.
    sequel_to = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="The visit whose result ordered it, unless a supervisor has changed it since.",
    )
    closed_its_venue = models.BooleanField(
        default=False, help_text="Nobody has closed or reopened the venue since this result did."
    )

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
        due = datetime.combine(self.due_on, self.due_time or time.max)
        return self.is_open and due < timezone.make_naive(timezone.now())

    def notes_for(self, user: User) -> str:
        """Why a visit was called off could tell an inspector in a trial why it was ordered."""
        return "" if user.is_blinded and self.status == self.Status.CANCELLED else self.notes

    @property
    def result(self) -> Inspection | None:
        return self.official or self.inspection


class Notice(models.Model):
    """An inspector whose visits have changed since they were last emailed the list."""

    inspector = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    due_at = models.DateTimeField(default=timezone.now, help_text="The next try.")

    def __str__(self) -> str:
        return f"Notice to {self.inspector}"
