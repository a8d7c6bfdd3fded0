"""What a span of trouble shows that its episode doesn't yet. Nothing here touches the database."""

from dataclasses import dataclass
from functools import cache
from operator import attrgetter

import pandas as pd
from django.utils import timezone

from surveillance.alerts.models import Episode, Event
from surveillance.alerts.rules import Rule, Watch
from surveillance.alerts.spans import Span

FOLLOWED = ["level", "reason", "latest", "eased_by", "predicted", "started_on", "ended_on"]
followed = attrgetter(*FOLLOWED)


@dataclass(frozen=True)
class Change:
    episode: Episode  # with its new values, not yet saved
    events: list[Event]
    is_news: bool  # it was still on so lately, by the real clock, that people should hear

    @property
    def is_history(self) -> bool:
        """Found only long after it ended, so there is nobody to tell."""
        return not (self.episode.pk or self.is_news) and self.episode.ended_on is not None

    @property
    def is_worse(self) -> bool:
        return any(event.kind in (Event.Kind.OPENED, Event.Kind.ESCALATED) for event in self.events)


def follow(rule: Rule, watch: Watch, span: Span, episode: Episode | None) -> Change | None:
    episode = episode or Episode(
        rule_name=rule.name,
        subject=watch.subject,
        place=watch.place,
        title=watch.title,
        url=watch.url,
        level=0,
        started_on=span.started.date(),
    )
    events, before, explain = [], followed(episode), cache(watch.explain)

    def happen(kind: Event.Kind, day: pd.Timestamp, message: str = "") -> None:
        message = message or explain(day)
        events.append(Event(episode=episode, kind=kind, day=day.date(), message=message))

    for day, level in span.rises:
        if level > episode.level:
            happen(Event.Kind.ESCALATED if episode.level else Event.Kind.OPENED, day)
            episode.level, episode.acknowledged_by, episode.acknowledged_at = level, None, None
    if watch.covers(episode.started_on) or events:
        if span.level < episode.level:
            happen(Event.Kind.CORRECTED, span.worst_day)
        # A measurement may have taken the place of the prediction that opened it.
        episode.level, episode.reason = span.level, explain(span.worst_day)
        episode.predicted = span.worst_day in watch.predicted
        episode.started_on = min(episode.started_on, span.started.date())
    if span.ended and not episode.ended_on:
        episode.ended_on = span.ended.date()
        if span.fell_silent:
            happen(Event.Kind.LAPSED, span.ended, f"No data for {rule.silence.days} days.")
        else:
            happen(Event.Kind.CLEARED, span.ended)
    note_latest(episode, watch)
    if not events and followed(episode) == before:
        return None
    age = timezone.localdate() - (span.ended or span.last_raised).date()
    return Change(episode, events, is_news=age <= rule.recent)


def note_latest(episode: Episode, watch: Watch) -> None:
    """How an open episode stands on the newest date, if that differs from its worst."""
    episode.latest, episode.eased_by = "", 0
    if episode.ended_on:
        return
    # A measurement says more than the prediction after it, which only tells calm from raised.
    days = watch.levels.dropna().index[::-1]
    newest = next((day for day in days if episode.predicted or day not in watch.predicted), days[0])
    if (words := watch.explain(newest)) != episode.reason:
        episode.latest = words
        if newest not in watch.predicted:
            episode.eased_by = max(episode.level - int(watch.levels[newest]), 0)
