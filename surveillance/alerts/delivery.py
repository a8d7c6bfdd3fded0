"""Tells subscribers of events, once each, and tries again when that fails."""

from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import F
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from modeling.messages import send_after_commit
from surveillance.accounts.models import User, audit
from surveillance.alerts import subscriptions, webhooks
from surveillance.alerts.models import Delivery, DeliveryQuerySet, Event

MAX_ATTEMPTS = 10
FIRST_RETRY = timedelta(minutes=2)  # doubling each time, so the tries cover about 17 hours


def announce(events: list[Event], *, is_news: bool) -> None:
    """Save an episode's new events, and queue one message that says where it now stands.

    History tells nobody, but those who heard of an episode always hear how it went on.
    """
    event = Event.objects.bulk_create(events)[-1]
    episode = event.episode
    if not (is_news or Delivery.objects.filter(event__episode=episode).exists()):
        return
    overtaken = Delivery.objects.filter(event__episode=episode).exclude(due_at=None)
    overtaken.update(due_at=None, error="A later message took its place.")  # never out of order
    deliveries = [
        Delivery(event=event, user=each.user, webhook=each.webhook, secret=each.secret)
        for each in subscriptions.matching(episode)
        if each.webhook or (settings.EMAIL_URL and each.user.email)
    ]
    if Delivery.objects.bulk_create(deliveries, ignore_conflicts=True):
        send_after_commit("surveillance.alerts.tasks.deliver_due")


def deliver_due() -> None:
    due = Delivery.objects.filter(due_at__lte=timezone.now()).order_by("id")
    for delivery in due.select_related("user", "event__episode__place"):
        attempt(delivery)


def attempt(delivery: Delivery) -> None:
    # Claiming it sets the next try, so a worker that dies mid-send loses nothing.
    this = Delivery.objects.filter(pk=delivery.pk)
    if not (delivery.user.is_active and delivery.user.can(delivery.event.episode.rule.right)):
        this.filter(sent_at=None).delete()  # they have left or changed role since it was queued
        return
    next_try = timezone.now() + FIRST_RETRY * 2**delivery.attempts
    unclaimed = this.filter(attempts=delivery.attempts, due_at__isnull=False)
    if not unclaimed.update(attempts=F("attempts") + 1, due_at=next_try):
        return
    try:
        send(delivery)
    except (OSError, ValueError) as error:  # from a server, or a malformed address
        gave_up = delivery.attempts + 1 >= MAX_ATTEMPTS
        this.update(error=str(error), **{"due_at": None} if gave_up else {})
    else:
        this.update(sent_at=timezone.now(), due_at=None, error="")


@transaction.atomic
def retry(failing: DeliveryQuerySet, *, by: User) -> int:
    """Start their tries afresh, now. Returns how many there are."""
    if count := failing.update(due_at=timezone.now(), attempts=0):
        audit(by, "Retried failed messages", count)
        send_after_commit("surveillance.alerts.tasks.deliver_due")
    return count


def send(delivery: Delivery) -> None:
    event, episode = delivery.event, delivery.event.episode
    link = settings.PUBLIC_URL and settings.PUBLIC_URL + reverse("alert", args=[episode.pk])
    if not delivery.webhook:
        body = render_to_string("alerts/email.txt", {"event": event, "link": link})
        # The same on every try, so that a mail program can drop a copy.
        host = urlsplit(settings.PUBLIC_URL).hostname or "bellwether"
        headers = {"Message-ID": f"<alert-{delivery.pk}-{event.pk}-{event.day}@{host}>"}
        subject = " ".join(str(event).split())
        EmailMessage(subject, body, to=[delivery.user.email], headers=headers).send()
        return
    payload = {
        "event_id": event.pk,
        "event": event.kind,
        "day": event.day,
        "text": f"{event}. {event.message}",
        "alert_id": episode.pk,
        "rule": episode.rule_name,
        "location": episode.place and episode.place.code,
        "level": episode.level,
        "url": link or None,
    }
    webhooks.post(delivery.webhook, delivery.secret, payload)
