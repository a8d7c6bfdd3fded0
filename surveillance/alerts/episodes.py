"""Brings the stored episodes into line with what the rules see. Doing it twice changes nothing."""

from collections import defaultdict
from datetime import date

import pandas as pd
from django.db import transaction
from django.utils import timezone

from surveillance.accounts.models import User, audit
from surveillance.alerts import delivery
from surveillance.alerts.models import Episode, Event
from surveillance.alerts.rules import Rule, Watch, rules
from surveillance.alerts.spans import Span, find_spans

WITHDRAWN = "Withdrawn: newer or corrected data doesn't bear it out."


def review_job(job: str, **_: object) -> None:
    for rule in rules:
        if rule.job == job:
            review(rule)


def review(rule: Rule) -> None:
    stored = defaultdict(list)
    for episode in Episode.objects.filter(rule_name=rule.name).order_by("started_on", "id"):
        stored[episode.subject].append(episode)
    for watch in rule.watches():
        spans = find_spans(
            watch.levels,
            pd.Timestamp(watch.as_of),
            calm_steps=rule.calm_steps,
            silence=rule.silence,
        )
        reconcile(rule, watch, spans, stored.pop(watch.subject, []))
    for unwatched in stored.values():
        with transaction.atomic():
            delivery.announce(rule, withdraw(unwatched, timezone.localdate()))


@transaction.atomic
def reconcile(rule: Rule, watch: Watch, spans: list[Span], stored: list[Episode]) -> None:
    """A span is the stored episode that it overlaps, so revised dates raise no second alert."""
    pairs = []
    unmatched = list(stored)
    for span in reversed(spans):  # the newest first, so that an open episode stays the open one
        episode = next((e for e in reversed(unmatched) if overlaps(e, span)), None)
        if episode:
            unmatched.remove(episode)
        pairs.append((span, episode))
    watched_since = watch.levels.index.min().date() if len(watch.levels) else watch.as_of
    unfounded = [e for e in unmatched if not e.ended_on or e.started_on >= watched_since]
    events = withdraw(unfounded, watch.as_of)
    for span, episode in reversed(pairs):
        events += follow(rule, watch, span, episode)
    delivery.announce(rule, events)


def overlaps(episode: Episode, span: Span) -> bool:
    if span.ended and episode.started_on >= span.ended.date():
        return False
    if episode.ended_on and not span.ended:
        # People have had the all-clear, so trouble on or after that day is a new episode.
        return False
    return not episode.ended_on or episode.ended_on > span.started.date()


def follow(rule: Rule, watch: Watch, span: Span, episode: Episode | None) -> list[Event]:
    """Record whatever the span shows that its episode doesn't yet."""
    episode = episode or Episode(
        rule_name=rule.name,
        subject=watch.subject,
        place=watch.place,
        title=watch.title,
        url=watch.url,
        level=0,
        started_on=span.started.date(),
    )
    changes = []
    for day, level in span.rises:
        if level > episode.level:
            kind = Event.Kind.ESCALATED if episode.level else Event.Kind.OPENED
            episode.level, episode.reason = level, watch.explain(day)
            episode.acknowledged_by = episode.acknowledged_at = None
            changes.append(Event(kind=kind, day=day.date(), message=episode.reason))
    if span.ended and not episode.ended_on:
        episode.ended_on = span.ended.date()
        if span.fell_silent:
            kind, message = Event.Kind.LAPSED, f"No data for {rule.silence.days} days."
        else:
            kind, message = Event.Kind.CLEARED, watch.explain(span.ended)
        changes.append(Event(kind=kind, day=episode.ended_on, message=message))
    if changes:
        episode.save()
    for event in changes:
        event.episode = episode
    return changes


def withdraw(episodes: list[Episode], as_of: date) -> list[Event]:
    """Delete the episodes that nobody has acted on or heard of, and close the others."""
    these = Episode.objects.filter(pk__in=[episode.pk for episode in episodes])
    these.filter(acknowledged_by=None).exclude(events__deliveries__isnull=False).delete()
    events = []
    for episode in these.open():
        episode.ended_on = max(as_of, episode.started_on)
        episode.save()
        events.append(
            Event(episode=episode, kind=Event.Kind.LAPSED, day=episode.ended_on, message=WITHDRAWN)
        )
    return events


@transaction.atomic
def acknowledge(episode: Episode, *, by: User) -> None:
    """Say that someone is dealing with it. An escalation asks for that again."""
    unacknowledged = Episode.objects.filter(pk=episode.pk, acknowledged_by=None)
    if unacknowledged.update(acknowledged_by=by, acknowledged_at=timezone.now()):
        audit(by, "Acknowledged an alert", episode)
    episode.refresh_from_db()
