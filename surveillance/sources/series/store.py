"""Weekly and daily series, kept as releases, so "what did we know that day" has an answer."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from django.db.models import Count, F, Max, Min, Q, QuerySet, Value
from django.template.defaultfilters import pluralize
from django.utils import timezone

from surveillance import clock
from surveillance.errors import Declined
from surveillance.sources import places
from surveillance.sources.datasets import Changes, Holding
from surveillance.sources.models import Import, Place, Release, Series, Source
from surveillance.sources.reading import Reading
from surveillance.sources.reading.series import PAGE_VIEWS
from surveillance.sources.series.comparison import compare_series
from surveillance.sources.series.stretch import LABELS, Stretch, as_rows, day_number

Reshape = Callable[[pd.DataFrame], pd.DataFrame]
SERIES_KEY = ["place", "name", "site"]
DAILY_NAMES_PER_PART = 12  # of an export; more than any format has as columns


@dataclass(frozen=True)
class SeriesStore:
    unit: ClassVar[str] = "values"

    dataset: str
    resolution: Series.Resolution
    place: Callable[[str], Place]
    from_tidy: Reshape  # to location, name, date, value and, if it has them, site and issued
    to_tidy: Reshape
    usual_lag: timedelta = timedelta(0)
    has_scales: bool = False  # values mean nothing outside their own download, as with searches

    def releases(self, **series: Any) -> QuerySet:
        """The published releases of the series that match, in the order that they overlay."""
        return Release.objects.filter(
            batch__status=Import.Status.PUBLISHED,
            series__source__dataset=self.dataset,
            **{f"series__{field}": value for field, value in series.items()},
        ).order_by(F("known_on").asc(nulls_first=True), "id")

    def own_releases(self, **series: Any) -> QuerySet:
        """Those that are not of page views."""
        return self.releases(**series).exclude(series__source__name__startswith=PAGE_VIEWS)

    def is_live(self) -> bool:
        """Whether what is stored is current data, and not history."""
        return clock.as_of(clock.newest(self.releases())) == timezone.localdate()

    def places(self, **series: Any) -> list[Place]:
        return places.in_order(places.holding(self.releases(**series)))

    def table(
        self,
        *,
        as_of: date | None = None,
        since: date | None = None,
        until: date | None = None,
        **series: Any,
    ) -> pd.DataFrame:
        """Dates × (place id, name, site), as known on a day or, without one, as known now."""
        releases = self.releases(**series)
        if since:
            releases = releases.filter(last_day__gte=since)
        if as_of:
            releases = releases.filter(Q(known_on=None) | Q(known_on__lte=as_of))
        # Undated history that was loaded after that day is taken to have come with the usual lag.
        is_lagged: Any = Value(False)
        if as_of:
            day_after = timezone.make_aware(datetime.combine(as_of + timedelta(1), time()))
            is_lagged = Q(known_on=None, batch__published_at__gte=day_after)
        fields = ("series__place", "series__name", "series__site", "first_day", "last_day")
        rows = list(releases.annotate(lagged=is_lagged).values_list(*fields, "lagged", "values"))
        columns = {key: at for at, key in enumerate(sorted({row[:3] for row in rows}))}
        days = self.span(rows, since, min(filter(None, (as_of, until)), default=None))
        canvas = np.full((len(columns), len(days)), np.nan)
        start = int(days[0]) if len(days) else 0  # numpy's own integers are slow one by one
        for *key, first_day, _, lagged, content in rows if len(days) else ():
            line = canvas[columns[tuple(key)]]
            if as_of and lagged:
                line = line[
                    : np.searchsorted(days, day_number(as_of) - self.usual_lag.days, "right")
                ]
            Stretch.decode(first_day, self.resolution, content).paint(line, start)
        return pd.DataFrame(
            canvas.T,
            index=pd.DatetimeIndex(days.astype("datetime64[D]"), name="date").as_unit("s"),
            columns=pd.MultiIndex.from_tuples(list(columns), names=SERIES_KEY),
            copy=False,
        )

    def rows(self, **selection: Any) -> pd.DataFrame:
        """The same as `table`, as rows of location, name, site, date and value."""
        return self.values_in(self.table(**selection))

    def values_in(self, table: pd.DataFrame) -> pd.DataFrame:
        return self.cells(table, np.flatnonzero(table.notna()))

    def cells(self, table: pd.DataFrame, positions: np.ndarray) -> pd.DataFrame:
        """Some of a table's cells, counted along its rows, as rows."""
        day, column = np.divmod(positions, max(len(table.columns), 1))
        series = table.columns.to_frame(index=False).iloc[column].reset_index(drop=True)
        codes = dict(Place.objects.values_list("id", "code"))
        return (
            series[["name", "site"]]
            .astype("str")
            .assign(
                location=series["place"].map(codes).astype("str"),
                date=table.index[day],
                value=table.to_numpy()[day, column],
            )
        )

    def span(self, rows: list[tuple], since: date | None, until: date | None) -> np.ndarray:
        if not rows:
            return np.array([], dtype=int)
        first, last = min(row[3] for row in rows), max(row[4] for row in rows)
        days = np.arange(day_number(first), day_number(last) + 1, self.resolution)
        return days[(days >= day_number(since or first)) & (days <= day_number(until or last))]

    def history(self, **series: Any) -> pd.DataFrame:
        """Every value with each of its releases: location, name, site, issued, date and value."""
        return self.coded_history(**series).astype(LABELS)

    def coded_history(self, **series: Any) -> pd.DataFrame:
        """The same with its labels as categories, which are smaller and quicker to write."""
        layers = defaultdict(list)
        fields = ("series__place__code", "series__name", "series__site", "issued")
        for *key, day, content in self.releases(**series).values_list(
            *fields, "first_day", "values"
        ):
            layers[tuple(key)].append(Stretch.decode(day, self.resolution, content))
        return as_rows({key: Stretch.overlaid(each) for key, each in layers.items()})

    def tidy(self, source: str = "") -> Iterator[pd.DataFrame]:
        """One source in its tidy format, a part at a time."""
        sources = self.sources()
        if source and source not in sources:
            raise Declined(
                f"There is no source {source!r}. Stored: {', '.join(sources) or 'none'}."
            )
        chosen = {"source__name": source or next(iter(sources), "")}
        dated = self.releases(**chosen).exclude(issued=None).exists()
        sited = self.releases(**chosen).exclude(series__site="").exists()
        unused = [name for name, used in (("issued", dated), ("site", sited)) if not used]
        step = DAILY_NAMES_PER_PART * self.resolution
        for place in self.places(**chosen) or [Place(pk=0)]:  # if none, the header alone
            names = self.releases(place=place.pk, **chosen).values_list("series__name", flat=True)
            ordered = sorted(set(names))
            for start in range(0, len(ordered) or 1, step):
                rows = self.coded_history(
                    place=place.pk, name__in=ordered[start : start + step], **chosen
                )
                if dated:
                    rows = rows.sort_values(["name", "site", "date"], kind="stable")
                yield self.to_tidy(rows).drop(columns=unused, errors="ignore")

    def sources(self) -> list[str]:
        stored = Source.objects.filter(pk__in=self.releases().values("series__source"))
        return list(stored.values_list("name", flat=True))

    def compare(self, reading: Reading, *, source: str, file_name: str) -> Changes:
        changes = compare_series(self, self.from_tidy(reading.frame), source, file_name)
        return replace(changes, apply=lambda batch: self.locate(reading.positions))

    def locate(self, positions: dict[str, tuple[float, float]]) -> None:
        for label, (latitude, longitude) in positions.items():
            place = self.place(label)
            unplaced = Place.objects.filter(kind=place.kind, key=place.key, latitude=None)
            unplaced.update(latitude=latitude, longitude=longitude)

    def restore(self, batch: Import) -> None:
        """Releases overwrite nothing, so hiding them is all that undoing takes."""

    def purge(self, batch: Import) -> None:
        Release.objects.filter(batch=batch).delete()

    def holdings(self) -> list[Holding]:
        by_source = self.releases().values_list("series__source__name").order_by("series__source")
        totals = by_source.annotate(
            Count("series", distinct=True),
            Count("series__place", distinct=True),
            Min("first_day"),
            Max("last_day"),
        )
        return [
            Holding(
                name if self.has_scales else "",
                f"{series:,} series in {count:,} place{pluralize(count)}",
                first,
                last,
            )
            for name, series, count, first, last in totals
        ]
