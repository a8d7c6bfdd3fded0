"""A feed that falls behind raises an alert, and shows on the pages that rest on it."""

from collections.abc import Collection, Iterator
from datetime import date, timedelta

import pandas as pd
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from surveillance.accounts.roles import Right
from surveillance.alerts import episodes
from surveillance.alerts.models import Episode
from surveillance.alerts.rules import Rule, Watch
from surveillance.sources.connectors.models import Feed
from surveillance.today.navigation import sections

ACROSS_JOBS = ("today", "alerts", "models")  # sections that show something of every job


def stale_behind(here: str, reachable: Collection[str]) -> list[Feed]:
    """The stale feeds of the section at this path, for someone who can reach these sections."""

    def matters_here(feed: Feed) -> bool:
        own = [reverse(section) for section in feed.connector.sections if section in sections]
        return here in own or (own[0] in reachable and here in map(reverse, ACROSS_JOBS))

    return [feed for feed in Feed.objects.all() if feed.staleness and matters_here(feed)]


@transaction.atomic
def review() -> None:
    list(Feed.objects.select_for_update())  # or pulls that end together would each tell the admin
    episodes.review(STALE_FEED)


def watches() -> Iterator[Watch]:
    feeds = {str(feed.pk): feed for feed in Feed.objects.all()}
    stored = list(Episode.objects.filter(rule_name=STALE_FEED.name))
    opened = {each.subject: each.started_on for each in stored if not each.ended_on}
    for subject in {*feeds, *(each.subject for each in stored)}:
        yield watch(subject, feeds.get(subject), opened.get(subject))


def watch(subject: str, feed: Feed | None, open_since: date | None) -> Watch:
    """Only the present is known, so the episodes that have ended are left as they are."""
    today = timezone.localdate()
    levels, since = {open_since: 1, today: 0} if open_since else {}, date.max
    if not feed or feed.paused:
        state = "The feed is paused." if feed else "The feed is removed."
    elif staleness := feed.staleness:
        since, state = staleness[0], f"{staleness[1]} {feed.error}".strip()
        levels = {since: 1, today: 1}
    else:
        state = "Fresh data has come."
    return Watch(
        subject=subject,
        title=f"The feed {feed} is stale",
        url=feed.get_absolute_url() if feed else reverse("data"),
        as_of=today,
        levels=pd.Series(list(levels.values()), pd.DatetimeIndex(list(levels)), dtype=int),
        explain=lambda day: state,
        since=since,
    )


STALE_FEED = Rule(
    name="stale-feed",
    label="A feed has gone stale",
    job="feeds",
    right=Right.LOAD_DATA,
    watches=watches,
    level_names=("Stale",),
    calm_steps=1,
    silence=timedelta(days=36_500),  # silence is the very trouble
    recent=timedelta(days=2),
    place_kinds=(),
)
