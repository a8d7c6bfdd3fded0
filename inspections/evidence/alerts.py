"""Signs of an outbreak: several sick patrons at one address, or one large sick party."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial

import numpy as np
import pandas as pd
from django.utils import timezone

from inspections import stores
from inspections.models import Complaint, Credit, Venue
from modeling import frames
from modeling.venues.names import stops_of
from surveillance.accounts.roles import Right
from surveillance.alerts.models import Episode
from surveillance.alerts.rules import Rule, Watch
from surveillance.templatetags.figures import written

WINDOW = pd.Timedelta(days=stores.LATELY_DAYS)
LOOKS_BACK = timedelta(days=90)  # nobody can act on an older outbreak
REPORTS = (3, 6)  # for each level
LEAST_SHARE = 0.5  # on average: a report that a dozen addresses share says little about any
TIMES_EXPECTED = 3
LARGE_PARTY = 5
PARTY_DAYS = 7


def present_for(day: date, as_of: date) -> date:
    return timezone.localdate() if day > as_of else as_of


def clusters() -> Iterator[Watch]:
    """An address's subject is the id of one of its venues, which no correction changes."""
    as_of = stores.present()
    since = as_of - LOOKS_BACK
    episodes = Episode.objects.filter(rule_name=CLUSTER.name, withdrawn=False).reverse()
    earlier = {episode.subject: episode for episode in episodes}
    subjects = {venue.stop: venue.pk for venue in Venue.stored.filter(pk__in=earlier)}
    for stop, here in much_reported(since).groupby("stop"):
        today = present_for(here.day.max().date(), as_of)
        days = running_totals(here, today)
        credible = days.share >= np.maximum(REPORTS[0] * LEAST_SHARE, TIMES_EXPECTED * days.usual)
        levels = credible * np.searchsorted(REPORTS, days.reports, side="right")
        if levels.any():
            venue = Venue.stored.get(pk=here.groupby("venue_id").share.sum().idxmax())
            earlier.pop(subject := subjects.get(stop, venue.pk), None)
            yield Watch(
                subject=subject,
                title=f"Sick patrons at {venue}"[:300],
                url=venue.get_absolute_url(),
                as_of=today,
                levels=levels,
                explain=partial(explain_cluster, days),
                since=since,
            )
    nothing = pd.Series()
    for subject, episode in earlier.items():  # they are withdrawn, unless too old to tell
        yield Watch(subject, episode.title, episode.url, as_of, nothing, str, since=since)


def much_reported(since: date) -> pd.DataFrame:
    """The credits of each address that ever had enough of them to be worth a closer look."""
    credits = Credit.objects.filter(day__gte=since - WINDOW).exclude(post__wrong=True)
    rows = frames.select(credits, ["venue_id", "post", "complaint", "day", "share", "expected"])
    if len(rows) < REPORTS[0]:
        return rows[:0].assign(stop="")
    places = ["venue_id", "address", "postal_code", "city"]
    venues = frames.select(Venue.stored.filter(pk__in=credits.values("venue")), places)
    rows = rows.merge(venues[["venue_id"]].assign(stop=stops_of(venues))).assign(
        report=lambda rows: rows.post.fillna(rows.complaint),
        expected=lambda rows: rows.expected * rows.share,
    )
    reports = rows.groupby(["stop", "day", "report"]).share.sum().reset_index().assign(reports=1)
    totals = reports.set_index("day").groupby("stop")[["reports", "share"]].rolling(WINDOW).sum()
    enough = (totals.reports >= REPORTS[0]) & (totals.share.round(6) >= REPORTS[0] * LEAST_SHARE)
    return rows[rows.stop.isin(totals.index[enough].get_level_values("stop"))]


def running_totals(credits: pd.DataFrame, today: date) -> pd.DataFrame:
    reports = credits.groupby(["day", "report"])[["share", "expected"]].sum().assign(reports=1)
    daily = reports.groupby("day").sum()
    totals = daily.reindex(pd.date_range(daily.index[0], today), fill_value=0).rolling(WINDOW).sum()
    totals = totals.round(6)
    return totals.assign(usual=(totals.expected / totals.share).fillna(0))


def explain_cluster(days: pd.DataFrame, day: pd.Timestamp) -> str:
    reports, share = days.reports[day], days.share[day]
    period = f"in the {WINDOW.days} days to {written(day)}"
    if reports < REPORTS[0]:
        return f"Fewer than {REPORTS[0]} reports of illness point to this address {period}."
    shared = f" They count as {share:.1f}, as other venues share them." if share < reports else ""
    return f"{reports:.0f} separate reports of illness point to this address {period}.{shared}"


def parties() -> Iterator[Watch]:
    as_of = stores.present()
    large = Complaint.objects.filter(people_ill__gte=LARGE_PARTY)
    for party in large.exclude(outcome=Complaint.Outcome.WRONG).prefetch_related(
        "credits__venue", "eaten_at"
    ):
        day, today = party.received_on, present_for(party.received_on, as_of)
        names = list(map(str, party.venues))
        where = f" after eating at {' or '.join(names)}" if 0 < len(names) < 4 else ""
        levels = pd.Series([1, 0], pd.DatetimeIndex([day, day + timedelta(PARTY_DAYS)]))
        yield Watch(
            subject=party.pk[:250],
            title=f"A party of {party.people_ill} fell ill{where}"[:300],
            url=party.get_absolute_url(),
            as_of=today,
            levels=levels[: pd.Timestamp(today)],
            explain=partial(explain_party, party),
        )


def explain_party(party: Complaint, day: pd.Timestamp) -> str:
    if day.date() > party.received_on:
        return f"The complaint is {PARTY_DAYS} days old."
    return f"One complaint reports {party.people_ill} people ill."


food_rule = partial(
    Rule,
    job="venues",
    place_kinds=(),
    calm_steps=1,
    silence=timedelta(weeks=4),
    recent=timedelta(days=7),
)
CLUSTER = food_rule(
    "sick-patrons",
    "Several sick patrons at one venue",
    right=Right.SEE_ALERTS,
    watches=clusters,
    level_names=("Several sick patrons", "Many sick patrons"),
)
PARTY = food_rule(
    "sick-party",
    "A large party fell ill",
    right=Right.HANDLE_EVIDENCE,
    watches=parties,
    level_names=("Large sick party",),
)
