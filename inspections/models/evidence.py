from datetime import datetime, time, timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from inspections.models.venues import Venue
from inspections.models.visits import Dispatch
from surveillance.sources.models import Record


class Complaint(Record):
    class Outcome(models.TextChoices):
        CONFIRMED = "confirmed", "Inspected: a problem was found"
        NOTHING_FOUND = "nothing_found", "Inspected: nothing was found"
        NO_ACTION = "no_action", "Noted, with no visit"
        REFERRED = "referred", "Referred to another authority"
        WRONG = "wrong", "Wrong: not an illness from food, or a duplicate"

    NO_EVIDENCE = (Outcome.REFERRED, Outcome.WRONG)

    complaint_id = models.TextField(primary_key=True)
    # The wall clock, as the files give it: it needs no zone, and no hour is skipped or repeated.
    received_on = models.DateField(db_index=True)
    received_second = models.PositiveIntegerField(help_text="Of that day.")
    descriptor = models.TextField(blank=True)
    address = models.TextField(blank=True)
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)
    venue_id = models.TextField(blank=True, help_text="As it was given.")
    venue_name = models.TextField(blank=True, help_text="As it was given.")
    people_ill = models.PositiveIntegerField(null=True)
    text = models.TextField(blank=True)

    # What staff add.
    eaten_at = models.ManyToManyField(Venue, "+", help_text="Takes the place of any other match.")
    onset_at = models.DateTimeField(null=True)
    contact = models.TextField(blank=True)
    erased = models.BooleanField(default=False, help_text="Its text and contact are gone for good.")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    due_on = models.DateField(null=True, help_text="None if it came as history.")
    outcome = models.CharField(max_length=15, choices=Outcome, blank=True)
    settled_by = models.ForeignKey(
        Dispatch,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="The visit whose result gave it its outcome; none if staff chose that.",
    )
    handled_at = models.DateTimeField(null=True, help_text="When staff last changed it.")

    class Meta:
        indexes = [models.Index(fields=["outcome", "due_on"])]

    def __str__(self) -> str:
        return f"Complaint {self.complaint_id}"

    def get_absolute_url(self) -> str:
        return reverse("complaint", args=[self.pk])

    @property
    def venues(self) -> list[Venue]:
        """Those that staff named, or else those that it was matched to."""
        venues = list(self.eaten_at.all()) or [credit.venue for credit in self.credits.all()]
        return sorted(venues, key=str)

    @property
    def is_overdue(self) -> bool:
        return bool(self.due_on and not self.outcome and self.due_on < timezone.localdate())

    @property
    def received_at(self) -> datetime:
        return datetime.combine(self.received_on, time()) + timedelta(seconds=self.received_second)


class SickPost(models.Model):
    """The post that tells of one patron's illness. It is a copy, as posts soon lose their text."""

    key = models.CharField(max_length=32, primary_key=True)
    author = models.CharField(max_length=32, blank=True, db_index=True)
    posted_on = models.DateField()
    text = models.TextField(blank=True)
    is_review = models.BooleanField(help_text="It names its venue.")
    loaded_on = models.DateField(help_text="The first day on which a post that it rests on came.")
    wrong = models.BooleanField(default=False, help_text="Staff found that it is no illness.")

    def __str__(self) -> str:
        return f"A post of {self.posted_on}"


class Gathering(models.Model):
    """What the sick patrons were last worked out from. There is one row."""

    inputs = models.CharField(max_length=64, help_text="A hash.")

    def __str__(self) -> str:
        return self.inputs


class Credit(models.Model):
    """A venue's share in one report of illness. A report's shares add up to 1."""

    venue = models.ForeignKey(Venue, models.DO_NOTHING, db_constraint=False, related_name="credits")
    post = models.ForeignKey(SickPost, models.CASCADE, null=True, related_name="credits")
    complaint = models.ForeignKey(
        Complaint, models.DO_NOTHING, db_constraint=False, null=True, related_name="credits"
    )
    day = models.DateField(db_index=True)
    share = models.FloatField()
    sure = models.BooleanField(default=False, help_text="The match needs no review.")
    expected = models.FloatField(default=0, help_text="Sick patrons at any venue as busy.")

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(post=None, complaint__isnull=False)
                | Q(post__isnull=False, complaint=None),
                name="credit_for_one_report",
            )
        ]

    def __str__(self) -> str:
        return f"{self.share:.0%} of {self.post or self.complaint}"
