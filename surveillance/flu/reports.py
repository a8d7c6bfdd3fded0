"""The stored reports of influenza-like illness (ILI), and the flu job's calendar."""

from datetime import date, timedelta

import pandas as pd

from surveillance import clock
from surveillance.searches.stores import WEEKLY
from surveillance.sources import places
from surveillance.sources.models import Place, Series
from surveillance.sources.series.store import SeriesStore

SATURDAY = pd.offsets.Week(weekday=5)
WEEK = pd.Timedelta(weeks=1)
LONGEST_REACH = 8 * WEEK  # a nowcast goes no further past the newest report
TIDY = {"location": "location", "date": "week_ending", "issued": "issued", "value": "ili_percent"}

STORE = SeriesStore(
    "ili",
    Series.Resolution.WEEK,
    places.area,
    from_tidy=lambda ili: ili.rename(columns={v: k for k, v in TIDY.items()}).assign(name="ILI"),
    to_tidy=lambda rows: rows.reindex(columns=list(TIDY)).rename(columns=TIDY),
    usual_lag=timedelta(days=6),  # the CDC reports each week on the next Friday
)


def present() -> date:
    return clock.as_of(STORE.last_day(), WEEKLY.last_day())


def known_on(as_of: date, among: list[Place]) -> pd.DataFrame:
    """Saturdays × place ids."""
    table = STORE.table(as_of=as_of, place__in=among).droplevel(["name", "site"], axis="columns")
    return table.reindex(columns=[place.pk for place in among])


def week_to_estimate(ili: pd.DataFrame, as_of: date) -> pd.Timestamp:
    """The last whole week or, once that has a report, the week in progress."""
    week = SATURDAY.rollback(pd.Timestamp(as_of))
    reported = ili.dropna(how="all").index
    if reported.empty:
        return week
    return min(max(week, reported[-1] + WEEK), reported[-1] + LONGEST_REACH)


GROUP_LABELS = {"regions": "Regions", "states": "States", "areas": "Other areas"}


def groups() -> dict[str, list[Place]]:
    """Places that are modelled and shown together. The nation goes with its largest parts."""
    known = STORE.places()
    of_kind = {kind: [place for place in known if place.kind == kind] for kind in Place.Kind}
    grouped = {
        "regions": of_kind[Place.Kind.REGION],
        "states": of_kind[Place.Kind.STATE],
        "areas": of_kind[Place.Kind.AREA],
    }
    parts = "states" if grouped["states"] and not grouped["regions"] else "regions"
    grouped[parts] = of_kind[Place.Kind.NATION] + grouped[parts]
    return {name: members for name, members in grouped.items() if members}
