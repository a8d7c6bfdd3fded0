"""Brings the stored episodes into line with what the rules see. Doing it twice changes nothing."""

from collections import defaultdict
from datetime import date, timedelta

import pandas as pd
from django.db import transaction
from django.forms import model_to_dict
from django.utils import timezone

from surveillance.accounts.models import User, audit
from surveillance.alerts import delivery
from surveillance.alerts.models import Episode, Event
from surveillance.alerts.rules import Rule, Watch, rules
from surveillance.alerts.spans import Span, find_spans

WITHDRAWN = "Newer or corrected data doesn't bear it out."
FOLLOWED = ["level", "reason", "latest", "eased_by", "predicted", "started_on", "ended_on"]
IN_LIVING_MEMORY = timedelta(days=90)


def review_job(job: str, **_: object) -> None:
    for rule in rules:
        if rule.job == job:
            review(rule)


def review(rule: Rule) -> None:
    stored = defaultdict(list)
    for episode in Episode.objects.filter(rule_name=rule.name, withdrawn=False):
        stored[episode.subject].append(episode)
    for watch in rule.watches():
        reconcile(rule, watch, stored.pop(watch.subject, []))
    for unwatched in stored.values():
        withdraw(unwatched, timezone.localdate())


def reconcile(rule: Rule, watch: Watch, stored: list[Episode]) -> None:
    """A span is the stored episode that it overlaps, so revised dates raise no second alert."""
    spans = find_spans(
        watch.levels,
        pd.Timestamp(watch.as_of),
        calm_steps=rule.calm_steps,
        silence=rule.silence,
        # What has been closed stays closed: trouble after that is news.
        closings=sorted(pd.Timestamp(episode.ended_on) for episode in stored if episode.ended_on),
    )
    pairs, unmatched = [], list(stored)
    for span in reversed(spans):  # both newest first, so that an open episode stays the open one
        episode = next((each for each in unmatched if overlaps(each, span)), None)
        if episode:
            unmatched.remove(episode)
        pairs.append((span, episode))
    unfounded = [each for each in unmatched if not each.ended_on or watch.covers(each.started_on)]
    with transaction.atomic():
        withdraw(unfounded, watch.as_of)
        for span, episode in reversed(pairs):
            follow(rule, watch, span, episode)


def overlaps(episode: Episode, span: Span) -> bool:
    if span.ended and episode.started_on >= span.ended.date():
        return False
    return not episode.ended_on or episode.ended_on > span.started.date()


def follow(rule: Rule, watch: Watch, span: Span, episode: Episode | None) -> None:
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
    events, before = [], model_to_dict(episode, FOLLOWED)

    def happen(kind: Event.Kind, day: pd.Timestamp, message: str = "") -> None:
        message = message or watch.explain(day)
        events.append(Event(episode=episode, kind=kind, day=day.date(), message=message))

    for day, level in span.rises:
        if level > episode.level:
            happen(Event.Kind.ESCALATED if episode.level else Event.Kind.OPENED, day)
            episode.level, episode.acknowledged_by, episode.acknowledged_at = level, None, None
    if watch.covers(episode.started_on) or events:
        if span.level < episode.level:
            happen(Event.Kind.CORRECTED, span.worst_day)
        # A measurement may have taken the place of the prediction that opened it.
        episode.level, episode.reason = span.level, watch.explain(span.worst_day)
        episode.predicted = span.worst_day in watch.predicted
        episode.started_on = min(episode.started_on, span.started.date())
    if span.ended and not episode.ended_on:
        episode.ended_on = span.ended.date()
        if span.fell_silent:
            happen(Event.Kind.LAPSED, span.ended, f"No data for {rule.silence.days} days.")
        else:
            happen(Event.Kind.CLEARED, span.ended)
    note_latest(episode, watch)
    if events or model_to_dict(episode, FOLLOWED) != before:
        # Unless it is worse, someone may have acknowledged it since we read it.
        rose = any(event.kind in (Event.Kind.OPENED, Event.Kind.ESCALATED) for event in events)
        episode.save(update_fields=None if rose else FOLLOWED)
    if events:
        delivery.announce(events, still_true_on=(span.ended or span.last_raised).date())


def note_latest(episode: Episode, watch: Watch) -> None:
    """How an open episode stands on the newest date, if that differs from its worst."""
    episode.latest, episode.eased_by = "", 0
    newest = watch.levels.last_valid_index()
    if not episode.ended_on and (words := watch.explain(newest)) != episode.reason:
        episode.latest = words
        if newest not in watch.predicted:  # a prediction says only that it is over the first level
            episode.eased_by = episode.level - int(watch.levels[newest])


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
        delivery.announce([event], still_true_on=None)


@transaction.atomic
def acknowledge(episode: Episode, *, by: User) -> None:
    """Say that someone is dealing with it. An escalation asks for that again."""
    unacknowledged = Episode.objects.filter(pk=episode.pk, acknowledged_by=None)
    if unacknowledged.update(acknowledged_by=by, acknowledged_at=timezone.now()):
        audit(by, "Acknowledged an alert", episode)
    episode.refresh_from_db()
