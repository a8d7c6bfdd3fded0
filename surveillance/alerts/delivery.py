"""Tells subscribers of events by email, once each, and tries again when that fails."""

from datetime import timedelta

from celery import current_app
from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import F
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from surveillance.accounts.models import User
from surveillance.accounts.roles import roles_with
from surveillance.alerts.models import Delivery, Event, Subscription
from surveillance.alerts.rules import Rule, rules

MAX_ATTEMPTS = 10
FIRST_RETRY = timedelta(minutes=2)  # doubling each time, so the tries cover about 17 hours


def subscriptions(user: User) -> dict[Rule, bool]:
    chosen = dict(Subscription.objects.filter(user=user).values_list("rule_name", "wanted"))
    return {rule: chosen.get(rule.name, rule.urgent) for rule in rules if user.can(rule.right)}


@transaction.atomic
def subscribe(user: User, wanted: list[str]) -> None:
    for rule in subscriptions(user):
        Subscription.objects.update_or_create(
            user=user, rule_name=rule.name, defaults={"wanted": rule.name in wanted}
        )


def subscribers(rule: Rule) -> list[User]:
    chosen = dict(Subscription.objects.filter(rule_name=rule.name).values_list("user", "wanted"))
    reachable = User.objects.filter(is_active=True, role__in=roles_with(rule.right))
    return [user for user in reachable.exclude(email="") if chosen.get(user.pk, rule.urgent)]


def announce(rule: Rule, events: list[Event]) -> None:
    """Save events, and queue emails for those that are news by the real clock."""
    Event.objects.bulk_create(events)
    newest = {event.episode_id: event for event in events}  # one email says where things stand
    news = [
        event
        for event in newest.values()
        if timezone.localdate() - event.day <= rule.recent and settings.EMAIL_URL
    ]
    if news:
        users = subscribers(rule)
        Delivery.objects.bulk_create(Delivery(event=e, user=u) for e in news for u in users)
        transaction.on_commit(
            lambda: current_app.send_task("surveillance.alerts.tasks.deliver_due"), robust=True
        )


def deliver_due() -> None:
    due = Delivery.objects.filter(due_at__lte=timezone.now()).order_by("id")
    for delivery in due.select_related("user", "event__episode"):
        attempt(delivery)


def attempt(delivery: Delivery) -> None:
    # Claiming it sets the next try, so a worker that dies mid-send loses nothing.
    this = Delivery.objects.filter(pk=delivery.pk)
    next_try = timezone.now() + FIRST_RETRY * 2**delivery.attempts
    unclaimed = this.filter(attempts=delivery.attempts, sent_at=None)
    if not unclaimed.update(attempts=F("attempts") + 1, due_at=next_try):
        return
    event = delivery.event
    link = settings.PUBLIC_URL and settings.PUBLIC_URL + reverse("alert", args=[event.episode_id])
    body = render_to_string("alerts/email.txt", {"event": event, "link": link})
    try:
        send_mail(" ".join(str(event).split()), body, None, [delivery.user.email])
    except OSError as error:  # which SMTP errors are too
        gave_up = delivery.attempts + 1 >= MAX_ATTEMPTS
        this.update(error=str(error), due_at=None if gave_up else next_try)
    else:
        this.update(sent_at=timezone.now(), due_at=None, error="")
