from collections.abc import Iterator
from datetime import timedelta
from functools import partial

import pandas as pd

from modeling.flu import intensity
from surveillance.accounts.roles import Right
from surveillance.alerts.rules import Rule, Watch
from surveillance.flu import reports
from surveillance.flu.outlook import LEVELS, Outlook, outlooks
from surveillance.sources.models import Place
from surveillance.templatetags.figures import precise, written

WATCHED_WEEKS = 105
ALERT_LEVEL = {0: 0, 1: 1, 2: 1, 3: 2, 4: 3}  # low and medium both mean that the season is on


def watches() -> Iterator[Watch]:
    as_of = reports.present()
    for group in reports.groups().values():
        ili = group.known_on(as_of)
        shown = outlooks(group, as_of, weeks=WATCHED_WEEKS)
        best = pd.DataFrame({o.place.pk: o.columns["best"] for o in shown}, shown[0].saturdays)
        # Each week is judged by the seasons that had finished by then, so the past stays as it was.
        periods = best.groupby(intensity.last_review)
        limits = {review: intensity.thresholds(ili[:review]) for review, _ in periods}
        levels = pd.concat(intensity.levels(weeks, limits[review]) for review, weeks in periods)
        for outlook in shown:
            place = outlook.place
            yield Watch(
                subject=f"{place.pk}/{group.indicator}",
                title=f"{group.name} in {place}",
                url=outlook.url,
                as_of=as_of,
                levels=trusted(outlook, levels[place.pk]).map(ALERT_LEVEL),
                explain=partial(explain, outlook, levels[place.pk], limits),
                place=place,
                since=best.index[0].date(),
            )


def trusted(outlook: Outlook, levels: pd.Series) -> pd.Series:
    """A nowcast can raise an alert, unless its place has gone quiet. Only a report clears one."""
    return levels.where(outlook.weeks.reported.notna() | ((levels > 0) & (not outlook.is_stale)))


def explain(
    outlook: Outlook,
    levels: pd.Series,
    limits: dict[pd.Timestamp, pd.DataFrame],
    week: pd.Timestamp,
) -> str:
    level = int(levels[week])
    name, unit = outlook.group.indicator or "Flu-like illness", outlook.group.unit
    source = "reported" if pd.notna(outlook.weeks.reported[week]) else "estimated"
    limit = limits[intensity.last_review(week)].loc[outlook.place.pk].iloc[max(level - 1, 0)]
    threshold = "the epidemic threshold" if level <= 1 else f"the {LEVELS[level]} threshold"
    return (
        f"{name} was {source} at {precise(outlook.weeks.best[week])}{unit} for the week ending "
        f"{written(week)}, {'above' if level else 'below'} {threshold} of "
        f"{precise(limit)}{unit}."
    )


SEASON = Rule(
    "flu-season",
    "Flu season and intensity",
    job="flu",
    right=Right.SEE_SIGNALS,
    watches=watches,
    level_names=("Season under way", "High", "Very high"),
    calm_steps=2,
    place_kinds=[kind for kind in Place.Kind.values if kind != Place.Kind.CITY],
    silence=timedelta(weeks=10),
    recent=timedelta(weeks=3),
)
