"""Brings the stored episodes into line with what the rules see. Doing it twice changes nothing."""

from collections import defaultdict
from datetime import date, timedelta

import pandas as pd
from django.db import transaction
from django.utils import timezone

from surveillance.accounts.models import User, audit
from surveillance.alerts import delivery
from surveillance.alerts.changes import FOLLOWED, Change, follow
from surveillance.alerts.models import Episode, Event
from surveillance.alerts.rules import Rule, Watch, rules
from surveillance.alerts.spans import Span, find_spans

WITHDRAWN = "Newer or corrected data doesn't bear it out."
IN_LIVING_MEMORY = timedelta(days=90)
HISTORY_PER_WRITE = 500


def review_job(job: str, **_: object) -> None:
    for rule in rules:
        if rule.job == job:
            review(rule)


def review(rule: Rule) -> None:
    stored = defaultdict(list)
    for episode in Episode.objects.filter(rule_name=rule.name, withdrawn=False):
        stored[episode.subject].append(episode)
    history = []
    for watch in rule.watches():
        unfounded, changes = compare(rule, watch, stored.pop(watch.subject, []))
        history += [change for change in changes if change.is_history]
        news = [change for change in changes if not change.is_history]
        if unfounded or news:
            with transaction.atomic():
                withdraw(unfounded, watch.as_of)
                for change in news:
                    save(change)
    for start in range(0, len(history), HISTORY_PER_WRITE):
        save_history(history[start : start + HISTORY_PER_WRITE])
    for unwatched in stored.values():
        withdraw(unwatched, timezone.localdate())


def compare(rule: Rule, watch: Watch, stored: list[Episode]) -> tuple[list[Episode], list[Change]]:
    """The stored episodes that the data doesn't bear out, and the changes, oldest first.

    A span is the stored episode that it overlaps, so revised dates raise no second alert.
    """
    spans = find_spans(
        watch.levels,
        pd.Timestamp(watch.as_of),
        calm_steps=rule.calm_steps,
        silence=rule.silence,
        # What has been closed stays closed: trouble after that is news.
        closings=sorted(pd.Timestamp(episode.ended_on) for episode in stored if episode.ended_on),
    )
    changes, unmatched = [], list(stored)
    for span in reversed(spans):  # both newest first, so that an open episode stays the open one
        episode = next((each for each in unmatched if overlaps(each, span)), None)
        if episode:
            unmatched.remove(episode)
        if change := follow(rule, watch, span, episode):
            changes.append(change)
    unfounded = [each for each in unmatched if not each.ended_on or watch.covers(each.started_on)]
    return unfounded, changes[::-1]


def overlaps(episode: Episode, span: Span) -> bool:
    if span.ended and episode.started_on >= span.ended.date():
        return False
    return not episode.ended_on or episode.ended_on > span.started.date()


def save(change: Change) -> None:
    # Unless it is worse, someone may have acknowledged it since we read it.
    change.episode.save(update_fields=None if change.is_worse else FOLLOWED)
    if change.events:
        delivery.announce(change.events, is_news=change.is_news)


@transaction.atomic
def save_history(changes: list[Change]) -> None:
    Episode.objects.bulk_create(change.episode for change in changes)
    Event.objects.bulk_create(event for change in changes for event in change.events)


@transaction.atomic
def withdraw(episodes: list[Episode], as_of: date) -> None:
    """Delete imported history that nobody has acted on. Mark the rest, since people saw it."""
    if not episodes:
        return
    these = Episode.objects.filter(pk__in=[episode.pk for episode in episodes])
    history = these.filter(started_on__lt=timezone.localdate() - IN_LIVING_MEMORY)
    history.filter(acknowledged_by=None).exclude(events__deliveries__isnull=False).delete()
    for episode in these:
        day = max(as_of, episode.started_on)
        episode.withdrawn, episode.ended_on = True, episode.ended_on or day
        episode.latest, episode.eased_by = "", 0
        episode.save()
        event = Event(episode=episode, kind=Event.Kind.WITHDRAWN, day=day, message=WITHDRAWN)
        delivery.announce([event], is_news=False)


@transaction.atomic
def acknowledge(episode: Episode, *, by: User) -> None:
    """Say that someone is dealing with it. An escalation asks for that again."""
    unacknowledged = Episode.objects.filter(pk=episode.pk, acknowledged_by=None)
    if unacknowledged.update(acknowledged_by=by, acknowledged_at=timezone.now()):
        audit(by, "Acknowledged an alert", episode)
    episode.refresh_from_db()
