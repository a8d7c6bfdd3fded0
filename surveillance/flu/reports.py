"""The stored reports of influenza-like illness (ILI) and other weekly indicators."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from urllib.parse import urlencode

import pandas as pd
from django.urls import reverse
from django.utils import timezone

from surveillance import clock
from surveillance.searches.stores import WEEKLY
from surveillance.sources import places
from surveillance.sources.models import Place, Series
from surveillance.sources.series.store import SeriesStore

ILI = "ILI"
SATURDAY = pd.offsets.Week(weekday=5)
WEEK = pd.Timedelta(weeks=1)
LONGEST_REACH = 8 * WEEK  # without searches, how far a nowcast goes past the newest report
ILI_COLUMNS = {"date": "week_ending", "issued": "issued", "value": "ili_percent"}
OTHER_COLUMNS = {"date": "week_ending", "issued": "issued", "name": "indicator", "value": "value"}
KINDS = {Place.Kind.REGION: "regions", Place.Kind.STATE: "states", Place.Kind.AREA: "areas"}


def from_tidy(columns: dict[str, str], frame: pd.DataFrame) -> pd.DataFrame:
    rows = frame.rename(columns={tidy: stored for stored, tidy in columns.items()})
    return rows if "name" in rows else rows.assign(name=ILI)


def to_tidy(columns: dict[str, str], rows: pd.DataFrame) -> pd.DataFrame:
    return rows[["location", *columns]].rename(columns=columns)


def weekly_store(dataset: str, columns: dict[str, str]) -> SeriesStore:
    return SeriesStore(
        dataset,
        Series.Resolution.WEEK,
        places.area,
        partial(from_tidy, columns),
        partial(to_tidy, columns),
        usual_lag=timedelta(days=6),  # the CDC reports each week on the next Friday
    )


STORE = weekly_store("ili", ILI_COLUMNS)
OTHERS = weekly_store("indicators", OTHER_COLUMNS)


@dataclass(frozen=True)
class Group:
    """One indicator in places that are modelled and shown together."""

    indicator: str  # "" for ILI
    kind: str
    places: list[Place]

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.indicator}" if self.indicator else self.kind

    @property
    def label(self) -> str:
        return f"{self.indicator}, {self.kind}" if self.indicator else self.kind.capitalize()

    @property
    def unit(self) -> str:
        return "" if self.indicator else "%"

    @property
    def measure(self) -> str:
        return self.indicator or "Share of doctors’ visits that are for flu-like illness"

    @property
    def name(self) -> str:
        return self.indicator or "Flu"

    @property
    def store(self) -> SeriesStore:
        return OTHERS if self.indicator else STORE

    @property
    def series(self) -> dict[str, object]:
        return {"name": self.indicator or ILI, "place__in": self.places}

    def known_on(self, as_of: date) -> pd.DataFrame:
        return self.by_place(self.store.table(as_of=as_of, **self.series))  # type: ignore[arg-type]

    def by_place(self, table: pd.DataFrame) -> pd.DataFrame:
        """Saturdays × place ids. An ILI of 0 means that nobody reported; other zeros are true."""
        table = table.droplevel(["name", "site"], axis="columns")
        table = table.reindex(columns=[place.pk for place in self.places])
        return table if self.indicator else table.where(table > 0)

    def week_to_estimate(self, known: pd.DataFrame, as_of: date) -> pd.Timestamp:
        """The last whole week or, once that has a report, the week in progress."""
        week = SATURDAY.rollback(pd.Timestamp(as_of))
        reported = known.dropna(how="all").index
        if reported.empty:
            return week
        week, reach = max(week, reported[-1] + WEEK), reported[-1] + LONGEST_REACH
        if week <= reach or not (searched := clock.newest(WEEKLY.releases(place__in=self.places))):
            return min(week, reach)
        return min(week, max(reach, pd.Timestamp(searched[0])))

    def url_of(self, place: Place) -> str:
        return f"{reverse('flu-region', args=[place.pk])}?{urlencode({'group': self.key})}"


def groups() -> dict[str, Group]:
    """By key, ILI first. The nation goes with its largest parts."""
    pairs = set(
        OTHERS.releases().order_by().values_list("series__name", "series__place").distinct()
    )
    reported = {"": STORE.places()}
    others = OTHERS.places() if pairs else []
    for name in sorted({name for name, _ in pairs}):
        reported[name] = [place for place in others if (name, place.pk) in pairs]
    found = []
    for indicator, known in reported.items():
        parts = {label: [p for p in known if p.kind == kind] for kind, label in KINDS.items()}
        largest = "states" if parts["states"] and not parts["regions"] else "regions"
        parts[largest] = [p for p in known if p.kind == Place.Kind.NATION] + parts[largest]
        found += [Group(indicator, kind, members) for kind, members in parts.items() if members]
    return {group.key: group for group in found}


def present() -> date:
    day = clock.as_of(*(clock.newest(store.releases()) for store in (STORE, OTHERS, WEEKLY)))
    # A history that was issued all at once can't be shown as of a day before that.
    first_issued = STORE.releases().values_list("known_on", flat=True).first()
    return min(max(day, first_issued or day), timezone.localdate())
