"""What an admin does with feeds, from the page, the API or the command line."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone

from modeling.messages import send_after_commit
from surveillance.accounts.models import User, audit, name_of
from surveillance.errors import Declined
from surveillance.forms import check_names, cleaned
from surveillance.sources.connectors.forms import FeedForm
from surveillance.sources.connectors.models import Feed, Pull

NOT_IN_DEMO = "The demo keeps apart from real data. Run `bellwether serve` without --demo."


def configure(feed: Feed, values: Mapping[str, Any], *, by: User) -> Feed:
    """Save a feed with these values. Those left out stay as they are, or take their default."""
    blank = FeedForm(feed)
    check_names(values, blank)
    form = FeedForm(feed, {field.name: field.initial for field in blank} | dict(values))
    return save(form, by=by)


@transaction.atomic
def save(form: FeedForm, *, by: User) -> Feed:
    """If what it fetches has changed, it starts again from its first day."""
    if settings.DEMO:
        raise Declined(NOT_IN_DEMO)
    feed, values, is_new = form.feed, cleaned(form), not form.feed.pk
    options = {name: values[name] for name in feed.connector.options.base_fields}
    differs = is_new or (options, values["first_day"]) != (feed.options, feed.first_day)
    if rekeyed := values.get("key") or values.get("forget_key"):
        feed.seal(values["key"])
    feed.name, feed.options = values["name"], options
    feed.first_day, feed.every_hours = values["first_day"], values["every_hours"]
    feed.due_at = timezone.now()
    chosen = ["name", "options", "sealed_key", "first_day", "every_hours", "due_at"]
    try:
        feed.save(update_fields=None if is_new else chosen)
    except IntegrityError:
        raise Declined("Another feed has this name.") from None
    audit(by, "Added a feed" if is_new else "Changed a feed", feed)
    if differs or rekeyed:
        cancel_pulls(feed, f"{by} changed the feed.")
    if differs:
        feed.pulls.update(tally=None)
    if not feed.paused:
        start_pull(feed, str(by))
    return feed


@transaction.atomic
def set_paused(feed: Feed, paused: bool, *, by: User) -> None:
    if feed.paused != paused:
        feed.paused = paused
        feed.save(update_fields=["paused"])
        audit(by, "Paused a feed" if paused else "Resumed a feed", feed)
    if paused:
        cancel_pulls(feed, f"{by} paused the feed.")


@transaction.atomic
def remove(feed: Feed, *, by: User) -> None:
    """What it has brought stays."""
    audit(by, "Removed a feed", feed)
    feed.delete()


@transaction.atomic
def pull_now(feed: Feed, *, by: User | None, afresh: bool = False) -> Pull:
    if afresh:
        cancel_pulls(feed, "It was started again from the first day.")
        feed.pulls.update(tally=None)
    audit(by, "Pulled a feed", feed)
    return start_pull(feed, name_of(by))


@transaction.atomic
def start_pull(feed: Feed, trigger: str) -> Pull:
    """The feed's pull that is under way, or else a new one."""
    pull, created = Pull.objects.active().get_or_create(feed=feed, defaults={"trigger": trigger})
    if created:
        send(pull)
    return pull


def send(pull: Pull) -> None:
    send_after_commit("surveillance.sources.connectors.tasks.run_pull", pull.pk)


def cancel_pulls(feed: Feed, reason: str) -> None:
    Pull.objects.filter(feed=feed).finish(Pull.Status.CANCELLED, reason)
