"""Rows with ids of their own, such as venues: new ones are added and changed ones updated."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from django.db import connection
from django.db.models import Func, IntegerField, Q, QuerySet

from modeling import frames
from modeling.progress import Progress
from surveillance.sources.datasets import REVISIONS_SHOWN, Changes, Holding, Revision
from surveillance.sources.models import Import, Overwritten, Record
from surveillance.sources.reading import Reading

Reshape = Callable[[pd.DataFrame], pd.DataFrame]

ROWS_PER_WRITE = 60_000  # holds SQLite's write lock for about half a second
KEYS_PER_READ = 10_000


def unchanged_shape(frame: pd.DataFrame) -> pd.DataFrame:
    return frame


def positions(keys: pd.Series, among: pd.Series) -> np.ndarray:
    """Of each key, or -1. An index of pandas would first make a Python string of each."""
    wanted, known = (pa.array(each.astype("str")) for each in (keys, among))
    return pc.index_in(wanted, known).fill_null(-1).to_numpy()


def count_visible(stored: QuerySet) -> int:
    """All less the hidden, which indexes answer alone. One statement, as an import may be on."""
    hidden = stored.filter(Q(batch__in=Import.unpublished()) | Q(batch=None, retired=True))
    every, less = (
        rows.order_by().values_list(Func(template=count, output_field=IntegerField()))
        for rows, count in ((stored, "COUNT(*)"), (hidden, "-COUNT(*)"))
    )
    return sum(count for (count,) in every.union(less, all=True))


@dataclass
class Update:
    """Changed rows, which staging prepares so that publishing takes one statement."""

    rows: pd.DataFrame
    finish: Callable[[], None] = lambda: None


@dataclass(frozen=True)
class RecordStore:
    unit: ClassVar[str] = "rows"

    dataset: str
    model: type[Record]
    columns: tuple[str, ...]  # the first is the primary key
    date_column: str = ""
    from_tidy: Reshape = unchanged_shape
    to_tidy: Reshape = unchanged_shape
    in_use: Callable[[], Q] | None = None  # the rows that staff work refers to
    remark: Callable[[Reading], list[str]] = lambda reading: []
    # Given a file's rows and the stored rows with the same keys, what should be stored.
    reconcile: Callable[[pd.DataFrame, pd.DataFrame], pd.DataFrame] = lambda rows, stored: rows
    bookkeeping: tuple[str, ...] = ()  # columns that are kept up, but whose change is no news
    revisable: bool = True  # if not, a row stays as it first came

    @property
    def key(self) -> str:
        return self.columns[0]

    def frame(self) -> pd.DataFrame:
        """In the tidy format."""
        return self.to_tidy(frames.select(self.model.objects.all(), self.columns))

    def tidy(self, source: str = "") -> Iterator[pd.DataFrame]:
        parts = frames.select_in_parts(self.model.objects.order_by("pk"), self.columns)
        return map(self.to_tidy, parts)

    def compare(self, reading: Reading, *, source: str, file_name: str) -> Changes:
        incoming = self.from_tidy(reading.frame)
        incoming = incoming.assign(retired=incoming.get("retired", False))
        compared = incoming if self.revisable else incoming[[self.key]]
        known = self.stored_among(compared)
        position = positions(incoming[self.key], known[self.key])
        new, after = incoming[position < 0], compared[position >= 0]
        before = known.iloc[position[position >= 0]].set_axis(after.index)
        for column, lines in reading.blanked.items():  # a bad field never wipes a good one
            if column in after:
                after[column] = after[column].mask(after.index.isin(lines), before[column])
        after = self.reconcile(after, before)
        differs = ((after != before) & (after.notna() | before.notna())).astype(bool)
        changed = differs.any(axis="columns")
        touched = [self.key, *differs.columns[differs.any()]]
        news = differs.drop(columns=list(self.bookkeeping), errors="ignore")
        is_news = news.any(axis="columns")
        update = Update(after.loc[changed, touched])
        shown = np.flatnonzero(is_news)[:REVISIONS_SHOWN]
        return Changes(
            new=len(new),
            changed=int(is_news.sum()),
            unchanged=int((~is_news).sum()),
            stage=partial(self.stage, new, before.loc[changed, touched], update),
            apply=lambda batch: update.finish(),
            notes=self.remark(reading),
            revisions=[
                Revision(
                    f"{after[self.key].iloc[at]}, {name}",
                    before[name].iloc[at],
                    after[name].iloc[at],
                )
                for at in shown
                for name in news.columns[news.iloc[at]]
            ],
        )

    def stored_among(self, incoming: pd.DataFrame) -> pd.DataFrame:
        """At least the stored rows with these keys, in time and memory that grow with the file."""
        stored = self.model.stored.exclude(batch__in=Import.unpublished()).order_by()
        keys = incoming[self.key]
        if not self.model.stored.all()[2 * len(keys) :].exists():  # so all its keys are soon read
            known = pd.concat(frames.select_in_parts(stored, [self.key]))
            if list(incoming) == [self.key]:
                return known
            keys = keys[positions(keys, known[self.key]) >= 0]
        keys = keys.sort_values()  # the index is read faster in order
        parts = (
            keys.iloc[at : at + KEYS_PER_READ] for at in range(0, len(keys) or 1, KEYS_PER_READ)
        )
        return pd.concat(
            frames.select(stored.filter(pk__in=part.tolist()), list(incoming)) for part in parts
        )

    def stage(
        self,
        new: pd.DataFrame,
        before: pd.DataFrame,
        update: Update,
        batch: Import,
        progress: Progress,
    ) -> None:
        if len(before):
            Overwritten.objects.create(batch=batch, dataset=self.dataset, rows=frames.pack(before))
            update.finish = frames.prepare_update(self.model, update.rows)
        order = new[self.key].array.argsort()  # the index fills faster in order
        for start in range(0, len(new), ROWS_PER_WRITE):
            progress(start / len(new), "Storing")
            part = new.take(order[start : start + ROWS_PER_WRITE])
            frames.insert(self.model, part.assign(batch_id=batch.pk))

    def restore(self, batch: Import) -> None:
        for earlier in Overwritten.objects.filter(batch=batch, dataset=self.dataset):
            frames.update(self.model, frames.unpack(earlier.rows))
        if self.in_use:
            self.model.stored.filter(self.in_use(), batch=batch).update(batch=None, retired=True)

    def purge(self, batch: Import) -> None:
        Overwritten.objects.filter(batch=batch).delete()
        part = self.model.stored.filter(batch=batch).values("pk")[:ROWS_PER_WRITE]
        while self.model.stored.filter(pk__in=part)._raw_delete(connection.alias):
            pass  # delete() would load every row, to look for relations that `restore` has settled

    def holdings(self) -> list[Holding]:
        count = count_visible(self.model.stored.all())
        staged = self.model.stored.filter(batch__in=Import.unpublished()).count()
        first = last = None
        # Amid a big import, the first visible row may lie behind a million that are not.
        if self.date_column and staged < ROWS_PER_WRITE:
            days = self.model.objects.order_by(self.date_column).values_list(
                self.date_column, flat=True
            )
            first, last = days.first(), days.last()
        amount = f"{count:,} {self.model._meta.verbose_name_plural}"
        return [Holding("", amount, first, last)] if count else []
