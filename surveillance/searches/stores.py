"""Search frequencies: weekly ones serve flu, and daily ones air."""

from collections.abc import Container, Iterator
from datetime import date, timedelta

import pandas as pd

from surveillance.searches import regions
from surveillance.searches.downloads import compare_download
from surveillance.sources import places
from surveillance.sources.datasets import Changes
from surveillance.sources.models import Place, Series, Source
from surveillance.sources.reading import Reading
from surveillance.sources.reading.series import PAGE_VIEWS
from surveillance.sources.series.store import SeriesStore

RECENT = timedelta(days=5 * 365)
LAPSED = timedelta(days=365)
WHOLES = (Place.Kind.NATION, Place.Kind.REGION)


class SearchStore(SeriesStore):
    def compare(self, reading: Reading, *, source: str, file_name: str) -> Changes:
        if reading.relative:
            return compare_download(self, self.from_tidy(reading.frame), source)
        return super().compare(reading, source=source, file_name=file_name)


def from_tidy(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.rename(columns={"query": "name", "frequency": "value"})


def to_tidy(frame: pd.DataFrame, date_column: str) -> pd.DataFrame:
    names = {"location": "location", "date": date_column, "name": "query", "value": "frequency"}
    return frame[list(names)].rename(columns=names)


WEEKLY = SearchStore(
    "weekly-queries",
    Series.Resolution.WEEK,
    places.area,
    from_tidy,
    lambda frame: to_tidy(frame, "week_ending"),
    has_scales=True,
)
DAILY = SearchStore(
    "daily-queries",
    Series.Resolution.DAY,
    places.city,
    from_tidy,
    lambda frame: to_tidy(frame, "date"),
    has_scales=True,
)


def export(source: str) -> Iterator[pd.DataFrame]:
    """The named source or the first, weekly before daily: no one file can hold them all."""
    daily = source in DAILY.sources() if source else not WEEKLY.sources()
    return (DAILY if daily else WEEKLY).tidy(source)


def choose_sources(store: SeriesStore, as_of: date) -> dict[str, int]:
    """For each place's code, the source with the most search data in recent years.

    Page views count only where searches, the place's own or its states', are lacking or lapsed.
    """
    since = as_of - RECENT
    current = store.own_releases().filter(last_day__gte=as_of - LAPSED)
    searched = set(places.holding(current).values_list("code", flat=True))
    releases = store.releases().filter(last_day__gte=since)
    releases = releases.exclude(
        series__source__name__startswith=PAGE_VIEWS,
        series__place__code__in=searched | regions.covered_by(searched),
    )
    fields = ["series__place__code", "series__source", "first_day", "last_day"]
    days: dict[tuple[str, int], int] = {}
    for code, source, first, last in releases.values_list(*fields):
        days[code, source] = days.get((code, source), 0) + (last - max(first, since)).days + 1
    return dict(sorted(days, key=days.__getitem__))  # for each code, the largest comes last


def states_behind(wanted: list[Place], sources: Container[str]) -> list[Place]:
    """Those whose searches stand in for the regions, or nation, that have none of their own."""
    wholes = [p for p in wanted if p.kind in WHOLES and p.code not in sources]
    codes = {code for whole in wholes for code in regions.parts_of(whole.code).index}
    return list(Place.objects.filter(kind=Place.Kind.STATE, code__in=codes))


def with_regions(wanted: list[Place], sources: dict[str, int], as_of: date) -> pd.DataFrame:
    """The weekly `matrix`, in which states are rolled up where need be."""
    own = matrix(WEEKLY, wanted, sources, as_of)
    if not (states := [p for p in states_behind(wanted, sources) if p.code in sources]):
        return own
    wholes = [place.code for place in wanted if place.kind in WHOLES and place.code not in sources]
    views = set(Source.objects.filter(name__startswith=PAGE_VIEWS).values_list("pk", flat=True))
    tables = [own]
    for of_views in (False, True):  # never in one mean, though they may share a query
        if alike := [state for state in states if (sources[state.code] in views) == of_views]:
            tables.append(regions.roll_up(matrix(WEEKLY, alike, sources, as_of), wholes))
            wholes = [code for code in wholes if code not in tables[-1].columns.unique(0)]
    return pd.concat(tables, axis="columns", sort=True)


def matrix(
    store: SeriesStore, wanted: list[Place], sources: dict[str, int], as_of: date
) -> pd.DataFrame:
    """Dates × (location, query), each place from its own source."""
    codes = {place.pk: place.code for place in wanted}
    tables = [
        store.table(
            as_of=as_of,
            source=source,
            place__in=[place for place in wanted if sources.get(place.code) == source],
        )
        for source in sorted(set(sources.values())) or [0]
    ]
    table = pd.concat(tables, axis="columns", sort=True).droplevel("site", axis="columns")
    return table.rename(columns=codes, level="place").rename_axis(columns=["location", "query"])
