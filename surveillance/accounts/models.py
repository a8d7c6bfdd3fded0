from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone

from surveillance.accounts.roles import LEFT_TO_THE_BLINDED, RIGHTS, Right, Role


class User(AbstractUser):
    first_name = last_name = None  # type: ignore[assignment]
    name = models.CharField("full name", max_length=150, blank=True)
    role = models.CharField(max_length=20, choices=Role)
    is_blinded = models.BooleanField(default=False, help_text="While enrolled in a trial.")
    uses_provider = models.BooleanField(
        default=False, help_text="Signs in through OpenID Connect, and has no password here."
    )
    provider_subject = models.TextField(blank=True, help_text="Set by their first such sign-in.")

    class Meta:
        ordering = ["username"]

    def __str__(self) -> str:
        return self.name or self.username

    def can(self, right: Right) -> bool:
        if self.is_blinded and right not in LEFT_TO_THE_BLINDED:
            return False
        return self.is_active and right in RIGHTS.get(self.role, ())


class ApiToken(models.Model):
    """Only its hash is kept, so the database holds nothing that signs anyone in."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    label = models.CharField("what it is for", max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.label


class Allowance(models.Model):
    """How much of a rate limit is used. In the database, so that it holds across processes."""

    key = models.CharField(max_length=100, primary_key=True)
    used = models.PositiveIntegerField(default=0)
    renews_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key


class AuditEntry(models.Model):
    """Written in the same transaction as the change that it tells of."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    actor = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", help_text="None if nobody was signed in."
    )
    action = models.CharField(max_length=50, db_index=True)
    subject = models.TextField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.action}: {self.subject}"


def name_of(user: User | None) -> str:
    return str(user or "The command line")


def audit(by: User | None, action: str, subject: object) -> None:
    AuditEntry.objects.create(actor=by, action=action, subject=str(subject))
