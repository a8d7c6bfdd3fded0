from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from modeling.models import Run
from modeling.venues.names import stop_of
from surveillance.sources.models import Record


def active() -> Q:
    """Venues that are open for business."""
    return Q(closed_on=None, retired=False) & ~Q(status=Venue.Status.CLOSED)


def around(latitude: float, longitude: float, degrees: float) -> Q:
    return Q(
        latitude__range=(latitude - degrees, latitude + degrees),
        longitude__range=(longitude - degrees, longitude + degrees),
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
    seats = models.FloatField(null=True)
    status = models.CharField(max_length=10, choices=Status, blank=True, help_text="As imported.")
    closed_on = models.DateField(
        null=True, help_text="When staff found it closed. Loading a file never reopens it."
    )
    left_on = models.DateField(null=True, help_text="When it last dropped out of the ranking.")
    described_on = models.DateField(
        null=True, help_text="The date of the city's export that its details come from."
    )
    edits = models.JSONField(null=True, help_text="Details that staff set, which outlast imports.")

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

    @property
    def stop(self) -> str:
        """The same for all permits at one address."""
        return stop_of(self.pk, self.address, self.postal_code, self.city)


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
    date = models.DateField()
    kind = models.CharField(max_length=12, choices=Kind, blank=True)
    score = models.FloatField(null=True)
    grade = models.TextField(blank=True)
    critical_violations = models.PositiveSmallIntegerField(null=True)
    major_violations = models.PositiveSmallIntegerField(null=True)
    other_violations = models.PositiveSmallIntegerField(null=True)
    failed = models.BooleanField(null=True)

    class Meta:
        # Newest first, with all that it takes to skip or count rows without reading them.
        indexes = [models.Index(fields=["-date", "inspection_id", "batch", "retired", "failed"])]

    def __str__(self) -> str:
        return f"Inspection {self.inspection_id}"


class Rank(models.Model):
    """An active venue's place in the current ranking.

    It repeats what the list is filtered and grouped by, since a join for each venue is slow.
    """

    venue = models.OneToOneField(
        Venue, models.DO_NOTHING, db_constraint=False, primary_key=True, related_name="rank"
    )
    position = models.PositiveIntegerField()
    risk = models.FloatField(help_text="The chance that it would fail a routine inspection now.")
    reasons = models.TextField(help_text="A sentence on each line, the strongest first.")
    last_inspected = models.DateField(null=True)
    required_by = models.DateField(
        null=True, db_index=True, help_text="Its next routine visit; none if its first."
    )
    district = models.TextField(blank=True)
    city = models.TextField(blank=True)
    cuisine = models.TextField(blank=True)
    stop = models.TextField(db_index=True)
    area_latitude = models.FloatField(null=True, help_text="Of the middle of its postal code.")
    area_longitude = models.FloatField(null=True)
    last_failed = models.BooleanField(null=True, help_text="At its last routine inspection.")
    search_text = models.TextField(help_text="Its name, address and id, without case or accents.")

    class Meta:
        ordering = ["position"]
        # Each holds all that its query reads, which spares a pass over the long reasons.
        indexes = [
            models.Index(fields=["position", "required_by", "search_text"]),
            *(
                models.Index(fields=[group, "position", "last_failed"])
                for group in ("district", "city", "cuisine")
            ),
        ]

    def __str__(self) -> str:
        return f"{self.position}. {self.venue}"

    @classmethod
    def drop(cls, venues: models.QuerySet) -> None:
        """Take these off the list now, without waiting for the next ranking."""
        venues.filter(rank__isnull=False).update(left_on=timezone.localdate())
        cls.objects.filter(venue__in=venues).delete()

    @property
    def reason_list(self) -> list[str]:
        return self.reasons.splitlines()


class IssuedRanking(models.Model):
    """The ranking that each version gave on each day, as it was last issued."""

    run = models.OneToOneField(Run, models.PROTECT, primary_key=True, related_name="+")
    risks = models.BinaryField(help_text="venue_id and risk in rank order, as Parquet.")

    def __str__(self) -> str:
        return f"Ranking of {self.run}"


class Listing(Record):
    """A food place on a list that owes nothing to the permits, such as OpenStreetMap."""

    listing_id = models.TextField(primary_key=True)
    name = models.TextField(blank=True)
    amenity = models.TextField(blank=True)
    cuisine = models.TextField(blank=True)
    address = models.TextField(blank=True)
    postal_code = models.TextField(blank=True)
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)
    unmatched = models.BooleanField(default=False, help_text="No permit was found for it.")
    settled = models.BooleanField(default=False, help_text="Staff have looked into it.")

    class Meta:
        verbose_name = "listed place"

    def __str__(self) -> str:
        return self.name or f"Unnamed {self.amenity.replace('_', ' ') or 'place'}"
