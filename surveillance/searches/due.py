"""The Google Trends downloads that somebody should make, since no program may fetch them."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from urllib.parse import quote, urlencode

from django.db.models import Max, Min
from django.utils import timezone

from surveillance.searches import geography, regions
from surveillance.searches.stores import DAILY, WEEKLY
from surveillance.sources import places
from surveillance.sources.gazetteer import STATES
from surveillance.sources.models import Place, Series
from surveillance.sources.series.store import SeriesStore

EXPLORE = "https://trends.google.com/trends/explore"
MOST_QUERIES = 5  # that the website compares at once
FIRST_QUERIES = ["flu symptoms", "flu treatment", "flu fever", "tamiflu", "influenza"]


@dataclass(frozen=True)
class Rhythm:
    overlap: timedelta  # with what is stored, to fix the scale
    longest: timedelta  # for a longer period, Google gives coarser figures
    due_after: timedelta


RHYTHMS = {
    Series.Resolution.WEEK: Rhythm(timedelta(weeks=52), timedelta(weeks=260), timedelta(days=8)),
    Series.Resolution.DAY: Rhythm(timedelta(days=90), timedelta(days=260), timedelta(days=4)),
}


@dataclass(frozen=True)
class Download:
    place: Place
    queries: list[str]
    resolution: Series.Resolution
    today: date
    source: str = ""
    last_day: date | None = None  # of what is stored

    @property
    def due_on(self) -> date:
        return self.last_day + RHYTHMS[self.resolution].due_after if self.last_day else self.today

    @property
    def is_due(self) -> bool:
        return self.due_on <= self.today

    @property
    def geo(self) -> str | None:
        return geography.code_of(self.place)

    @property
    def url(self) -> str:
        rhythm = RHYTHMS[self.resolution]
        start = self.last_day - rhythm.overlap if self.last_day else self.today - rhythm.longest
        period = f"{start} {min(self.today, start + rhythm.longest)}"
        asked = {"date": period, "geo": self.geo or "", "q": ",".join(self.queries), "hl": "en"}
        return f"{EXPLORE}?{urlencode(asked, safe=',', quote_via=quote)}"


def repeats(store: SeriesStore) -> list[Download]:
    """One for each set of queries that first came together, since they share a scale."""
    fields = ("series__source__name", "series__place", "series__name")
    downloaded = store.releases().filter(relative=True).values("series")
    stored = store.releases(pk__in=downloaded).order_by("series").values_list(*fields)
    sets = defaultdict(list)
    for source, place, query, batch, last_day in stored.annotate(Min("batch"), Max("last_day")):
        sets[place, source, batch].append((query, last_day))
    by_id = Place.objects.in_bulk({place for place, _, _ in sets})
    today = timezone.localdate()
    return [
        Download(by_id[place], list(part), store.resolution, today, source, min(part.values()))
        for (place, source, _), series in sets.items()
        for start in range(0, len(series), MOST_QUERIES)
        for part in [dict(series[start : start + MOST_QUERIES])]
    ]


def all_repeats() -> list[Download]:
    return sorted(repeats(WEEKLY) + repeats(DAILY), key=lambda download: download.due_on)


def first_downloads() -> list[Download]:
    """For the US places that have weekly reports and no searches. A region needs just enough
    of its largest states.
    """
    loaded = places.loaded().filter(
        kind__in=[Place.Kind.NATION, Place.Kind.REGION, Place.Kind.STATE]
    )
    searched = set(places.holding(WEEKLY.own_releases()).values_list("code", flat=True))
    wanted = set()
    for code in set(loaded.values_list("code", flat=True)) - searched:
        if code in STATES or code == "US":
            wanted.add(code)
            continue
        people = regions.parts_of(code)
        lacking = people[~people.index.isin(searched)]
        covered = people.sum() - lacking.sum() + lacking.cumsum() - lacking
        wanted.update(lacking.index[covered < regions.LEAST_COVERED * people.sum()])
    return [
        Download(place, FIRST_QUERIES, Series.Resolution.WEEK, timezone.localdate())
        for place in places.in_order(map(places.area, wanted))
    ]
