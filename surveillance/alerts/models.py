from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Exists, F, OrderBy, OuterRef, Q
from django.utils import timezone

from surveillance.accounts.models import User
from surveillance.alerts.rules import Rule, choices_for, rules
from surveillance.sources.models import Place


class EpisodeQuerySet(models.QuerySet):
    def visible_to(self, user: User) -> "EpisodeQuerySet":
        return self.filter(rule_name__in=dict(choices_for(user)))

    def urgent(self) -> "EpisodeQuerySet":
        return self.filter(rule_name__in=[rule.name for rule in rules if rule.urgent])

    def gravest_first(self, *ahead: OrderBy) -> "EpisodeQuerySet":
        """By their present level, within any ordering that comes ahead of that."""
        return self.order_by(*ahead, F("eased_by") - F("level"), "started_on", "id")

    def open(self) -> "EpisodeQuerySet":
        return self.filter(ended_on=None)


class Episode(models.Model):
    """One stretch of trouble. It opens once, may escalate, and closes once."""

    rule_name = models.CharField(max_length=30)
    subject = models.CharField(max_length=250)
    place = models.ForeignKey(Place, models.PROTECT, null=True, related_name="+")
    title = models.CharField(max_length=300)
    url = models.CharField(max_length=300)
    level = models.PositiveSmallIntegerField(help_text="The worst so far.")
    reason = models.TextField(help_text="Why it reached that level.")
    latest = models.TextField(blank=True, help_text="How it stands since, while it is open.")
    eased_by = models.PositiveSmallIntegerField(default=0, help_text="Levels, while it is open.")
    predicted = models.BooleanField(default=False, help_text="That level was not measured.")
    started_on = models.DateField()
    ended_on = models.DateField(null=True)
    withdrawn = models.BooleanField(default=False, help_text="Later data showed it to be wrong.")
    acknowledged_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    acknowledged_at = models.DateTimeField(null=True)

    objects = EpisodeQuerySet.as_manager()

    class Meta:
        ordering = ["-started_on", "-id"]
        indexes = [models.Index(fields=["rule_name", "subject", "started_on"])]
        constraints = [
            models.UniqueConstraint(
                fields=["rule_name", "subject"], condition=Q(ended_on=None), name="one_open_episode"
            ),
            models.CheckConstraint(
                condition=Q(acknowledged_by=None, acknowledged_at=None)
                | Q(acknowledged_by__isnull=False, acknowledged_at__isnull=False),
                name="acknowledged_by_and_at",
            ),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def rule(self) -> Rule:
        return rules[self.rule_name]

    @property
    def chart_url(self) -> str:
        """Its subject's page, set just after the episode if that has ended."""
        if not self.ended_on:
            return self.url
        return (
            f"{self.url}{'&' if '?' in self.url else '?'}as_of={self.ended_on + self.rule.recent}"
        )

    @property
    def level_name(self) -> str:
        name = self.rule.level_names[self.level - 1]
        if self.withdrawn:
            return "Withdrawn"
        return f"Predicted: {name.lower()}" if self.predicted else name

    @property
    def standing(self) -> str:
        """Its level as it is now, so that an old peak doesn't pass for the present."""
        if not self.eased_by:
            return self.level_name
        now = self.level - self.eased_by
        return f"{self.rule.level_names[now - 1]}, easing" if now else "Clearing"


class Event(models.Model):
    """A change in an episode. Telling people about it is a later, separate step."""

    class Kind(models.TextChoices):
        OPENED = "opened", "Alert"
        ESCALATED = "escalated", "Worse"
        CORRECTED = "corrected"
        CLEARED = "cleared", "All clear"
        LAPSED = "lapsed", "Closed"
        WITHDRAWN = "withdrawn"

    episode = models.ForeignKey(Episode, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=10, choices=Kind)
    day = models.DateField()
    message = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.episode}"


class Subscription(models.Model):
    """Sends one rule's alerts, for one place or all, to a user's email address or a webhook."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="subscriptions")
    rule_name = models.CharField(max_length=30)
    place = models.ForeignKey(Place, models.PROTECT, null=True, blank=True, related_name="+")
    webhook = models.URLField(max_length=500, blank=True, help_text="Leave it empty for email.")
    secret = models.CharField(max_length=64, blank=True, help_text="Signs the webhook's requests.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        way = f"to {urlsplit(self.webhook).hostname}" if self.webhook else "by email"
        return f"{rules[self.rule_name].label}, {self.place or 'everywhere'}, {way}"

    def clean(self) -> None:
        """Refuse one that would never send anything."""
        if not (self.place and self.rule_name in rules):
            return
        if self.place.kind not in (rule := rules[self.rule_name]).place_kinds:
            never = f"“{rule.label}” is never raised for {self.place}"
            raise ValidationError(
                {"place": f"{never}. Choose another kind of place, or Everywhere."}
            )


class DeliveryQuerySet(models.QuerySet):
    def failing(self, user: User) -> "DeliveryQuerySet":
        """Of the alerts that they may see, each newest message that has been tried in vain."""
        newer = Delivery.objects.filter(
            event__episode=OuterRef("event__episode"), event__gt=OuterRef("event")
        )
        visible = self.filter(event__episode__rule_name__in=dict(choices_for(user)))
        return visible.filter(~Exists(newer), sent_at=None, attempts__gt=0).exclude(error="")


class Delivery(models.Model):
    """One message about one event. It is marked as sent only after its server has taken it."""

    event = models.ForeignKey(Event, models.PROTECT, related_name="deliveries")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    webhook = models.URLField(max_length=500, blank=True, help_text="Empty for an email.")
    secret = models.CharField(max_length=64, blank=True)
    due_at = models.DateTimeField(
        null=True, default=timezone.now, help_text="The next try; none once sent or given up."
    )
    attempts = models.PositiveSmallIntegerField(default=0)
    sent_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)

    objects = DeliveryQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["due_at"], condition=~Q(due_at=None), name="unsent")]
        constraints = [
            models.UniqueConstraint(fields=["event", "user", "webhook"], name="told_once")
        ]

    def __str__(self) -> str:
        return f"{self.event} to {self.user}"
