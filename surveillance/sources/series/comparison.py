"""Sets a file's series beside the stored ones, and writes what differs as new releases."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from django.db import transaction
from django.utils import timezone

from modeling import frames
from modeling.progress import Progress
from surveillance.sources.datasets import Changes, Revision
from surveillance.sources.models import Import, Place, Release, Series, Source
from surveillance.sources.places import of_labels
from surveillance.sources.reading.series import PAGE_VIEWS
from surveillance.sources.series.stretch import Stretch, day_of

if TYPE_CHECKING:
    from surveillance.sources.series.store import SeriesStore

SAME_SCALE = (0.8, 1.25)  # two samples of the same searches differ by less than this
RELEASES_PER_WRITE = 2000
ONLY_SOURCE = "default"
OTHER_SCALE = (
    "Its values are not on the scale of the stored ones, so it doesn't extend them. "
    "Training uses, for each place, the source with the most data in the last five years."
)


class Key(NamedTuple):
    place_kind: str
    place_key: str
    name: str
    site: str
    issued: date | None


@dataclass(frozen=True)
class Overlap:
    key: Key
    incoming: Stretch
    stored: np.ndarray  # on the same days

    @property
    def new(self) -> np.ndarray:
        return ~np.isnan(self.incoming.values) & np.isnan(self.stored)

    @property
    def unchanged(self) -> np.ndarray:
        return self.incoming.values == self.stored

    @property
    def changed(self) -> np.ndarray:
        return ~np.isnan(self.incoming.values) & ~self.new & ~self.unchanged

    def revisions(self) -> Iterator[Revision]:
        series = ", ".join(filter(None, [self.key.place_key, self.key.name, self.key.site]))
        for at in np.flatnonzero(self.changed):
            day = day_of(self.incoming.days[at])
            yield Revision(f"{series}, {day}", self.stored[at], self.incoming.values[at])


def compare_series(
    store: "SeriesStore", values: pd.DataFrame, source: str, file_name: str
) -> Changes:
    places = of_labels(store.place, values.location.unique())
    incoming = dict(stretches(values, places, store.resolution))
    notes: list[str] = []
    if not store.has_scales:
        source = ONLY_SOURCE
    if source:
        overlaps = overlay(store, source, incoming)
    else:
        source, overlaps, notes = choose_source(store, incoming, file_name)
    return changes(overlaps, partial(stage, store, source, list(places.values()), overlaps), notes)


def changes(
    overlaps: list[Overlap], write: Callable[[Import, Progress], None], notes: list[str]
) -> Changes:
    return Changes(
        new=sum(int(overlap.new.sum()) for overlap in overlaps),
        changed=sum(int(overlap.changed.sum()) for overlap in overlaps),
        unchanged=sum(int(overlap.unchanged.sum()) for overlap in overlaps),
        stage=write,
        notes=notes,
        revisions=(revision for overlap in overlaps for revision in overlap.revisions()),
    )


def stretches(
    values: pd.DataFrame, places: dict[str, Place], step: int
) -> Iterator[tuple[Key, Stretch]]:
    labels = [column for column in ("location", "name", "site", "issued") if column in values]
    groups = values.groupby(labels, observed=True, dropna=False, sort=False).ngroup().to_numpy()
    order = np.argsort(groups, kind="stable")
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    days = values["date"].to_numpy().astype("datetime64[D]").astype(np.int32)
    numbers = values["value"].to_numpy(dtype=float)
    firsts = values[labels].iloc[order[starts]].to_dict("records")
    for first, rows in zip(firsts, np.split(order, starts[1:]), strict=False):
        place, issued = places[first["location"]], first.get("issued")
        issued = None if pd.isna(issued) else issued.date()
        key = Key(place.kind, place.key, first["name"], first.get("site", ""), issued)
        yield key, Stretch.of(days[rows], numbers[rows], step)


def overlay(store: "SeriesStore", source: str, incoming: dict[Key, Stretch]) -> list[Overlap]:
    layers, live = defaultdict(list), store.is_live()
    fields = ("series__place__kind", "series__place__key", "series__name", "series__site", "issued")
    releases = store.releases(source__name=source, place__key__in={k.place_key for k in incoming})
    for *key, first_day, content in releases.values_list(*fields, "first_day", "values"):
        layers[Key(*key)].append((first_day, content))
        if key[-1] and live:  # an undated figure revises whatever stands, dated or not
            layers[Key(*key)._replace(issued=None)].append((first_day, content))
    return [
        Overlap(
            key,
            stretch,
            stretch.beneath(Stretch.decode(day, stretch.step, blob) for day, blob in layers[key]),
        )
        for key, stretch in incoming.items()
    ]


def choose_source(
    store: "SeriesStore", incoming: dict[Key, Stretch], file_name: str
) -> tuple[str, list[Overlap], list[str]]:
    """The stored source on this file's scale with most of its series, or else a new one."""

    def shared_series(source: str, **releases: bool) -> int:
        fields = ("series__place__key", "series__name")
        stored = set(store.releases(source__name=source).filter(**releases).values_list(*fields))
        return sum((key.place_key, key.name) in stored for key in incoming)

    taken = store.sources()
    of_searches = [source for source in taken if not source.startswith(PAGE_VIEWS)]
    for source in sorted(of_searches, key=shared_series, reverse=True):
        overlaps = overlay(store, source, incoming)
        ratio = typical_ratio(overlaps)
        # With no shared value, a file is taken to go on where the last ended. That is no safe
        # guess for series whose scale was set by whichever download came first.
        if ratio is None:
            fits = not shared_series(source, relative=True)
        else:
            fits = SAME_SCALE[0] <= ratio <= SAME_SCALE[1]
        if fits:
            return source, overlaps, [f"Goes into the source “{source}”."]
    stem = PurePath(file_name).name.split(".")[0][:90] or "searches"
    stem += "-" + Series.Resolution(store.resolution).label.lower()
    names = (stem, *(f"{stem}-{n}" for n in range(2, len(taken) + 2)))
    source = next(name for name in names if name not in taken)
    notes = [f"Starts the source “{source}”."] + [OTHER_SCALE] * bool(of_searches)
    return source, overlay(store, source, incoming), notes


def typical_ratio(overlaps: list[Overlap]) -> float | None:
    """Of the shared values, if there are any. Medians keep a corrected typo from counting."""
    ratios = [
        np.median(overlap.incoming.values[both] / overlap.stored[both])
        for overlap in overlaps
        if (both := (overlap.incoming.values > 0) & (overlap.stored > 0)).any()
    ]
    return float(np.median(ratios)) if ratios else None


def stage(
    store: "SeriesStore",
    source_name: str,
    places: list[Place],
    overlaps: list[Overlap],
    batch: Import,
    progress: Progress,
    relative: bool = False,
) -> None:
    series = series_ids(store, source_name, places, [overlap.key for overlap in overlaps])
    today = timezone.localdate()
    # In current data, a changed figure is today's revision. In historical data, it corrects
    # the history, and has to show on pages that are set in that past.
    revised_on = today if store.is_live() else None
    for start in range(0, len(overlaps), RELEASES_PER_WRITE):
        progress(start / len(overlaps), "Storing")
        rows = [
            {
                "series_id": series[overlap.key[:4]],
                "batch_id": batch.pk,
                "issued": overlap.key.issued,
                "known_on": overlap.key.issued or known_on,
                "first_day": day_of((part := overlap.incoming.keeping(chosen)).first),
                "last_day": day_of(part.last),
                "values": part.encode(),
                "relative": relative,
            }
            for overlap in overlaps[start : start + RELEASES_PER_WRITE]
            for chosen, known_on in ((overlap.new, None), (overlap.changed, revised_on))
            if chosen.any()
        ]
        frames.insert(Release, pd.DataFrame(rows))


@transaction.atomic
def series_ids(
    store: "SeriesStore", source_name: str, places: list[Place], keys: list[Key]
) -> dict[tuple, int]:
    """Series and places show only through published releases, so they can be added at once."""
    source, _ = Source.objects.get_or_create(dataset=store.dataset, name=source_name)
    Place.objects.bulk_create(places, ignore_conflicts=True)
    place_ids = {row[:2]: row[2] for row in Place.objects.values_list("kind", "key", "id")}

    def stored() -> dict[tuple, int]:
        rows = source.series.values_list("place__kind", "place__key", "name", "site", "id")
        return {row[:4]: row[4] for row in rows}

    known = stored()
    absent = [key for key in dict.fromkeys(key[:4] for key in keys) if key not in known]
    rows = pd.DataFrame(
        [(place_ids[key[:2]], *key[2:]) for key in absent], columns=["place_id", "name", "site"]
    )
    frames.insert(Series, rows.assign(source_id=source.pk, resolution=store.resolution))
    return stored()
