"""A file format, declared as data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from .cells import Cells, simplify
from .columns import Column, Context
from .outcomes import Options, Reading, Refusal, quote, quote_some
from .rows import Rows
from .table import Table

Step = Callable[[Rows], None]


@dataclass(frozen=True)
class Match:
    """How well a row of headings suits a reader."""

    reader: "Reader"
    columns: list[tuple[Column, int]]  # each with its position in the file
    lacks: list[str]
    # How many headings the reader knows by name; the reader that knows most is chosen.
    score: int


@dataclass(frozen=True, kw_only=True)
class Reader:
    """Parses the columns, runs the steps, and leaves one row for each key.

    A bad value in a required or key column rejects its row; any other is blanked. A format with
    other headings or another layout is one more reader of the same `dataset`, whose steps bring
    its rows into that data set's shape.
    """

    dataset: str
    label: str
    columns: Sequence[Column]
    key: Sequence[str]
    # The file needs one of these columns. A row in which all are missing is skipped quietly.
    measures: Sequence[str] = ()
    # Headings which show that a file is something else, however well the rest fits.
    foreign: Sequence[str] = ()
    steps: Sequence[Step] = ()
    # The frame's columns, filled with missing values if need be. By default, those the file has.
    output: Sequence[str] = ()

    def match(self, headings: Sequence[str]) -> Match | None:
        simple = [simplify(heading) for heading in headings]
        if not set(simple).isdisjoint(map(simplify, self.foreign)):
            return None
        found = []
        for column in self.columns:
            if spelling := next((each for each in column.spellings if each in simple), None):
                found.append((column, simple.index(spelling)))
        names = {column.name for column, _ in found}
        lacks = [each.name for each in self.columns if each.required and each.name not in names]
        others = self.measures or [each.name for each in self.columns if each.name not in self.key]
        if names.isdisjoint(others) and set(lacks).isdisjoint(others):
            lacks.append(f"one of {', '.join(others)}")
        return Match(self, found, lacks, len(found))

    def read(self, table: Table, match: Match, options: Options) -> Reading:
        rows = self.parse(table, match, options)
        for step in self.steps:
            step(rows)
        rows.settle_repeats([name for name in self.key if name in rows.frame])
        self.shape(rows, Context(table, options, []))
        return rows.finish()

    def parse(self, table: Table, match: Match, options: Options) -> Rows:
        columns = [(column, table.columns[position]) for column, position in match.columns]
        context = Context(table, options, columns)
        rows = Rows(self.dataset, table, {column.name: cells for column, cells in columns}, options)
        _account_for_other_columns(rows, table, match)
        overflows = ~table.overflow.equal_to("")
        rows.report(
            table.lines[overflows],
            table.overflow,
            "more cells than the header has; put quotes around a value that holds the separator",
        )
        left_out, measured, values = overflows.copy(), np.zeros_like(overflows), {}
        for column, cells in columns:
            parsed = column.kind.parse(cells, context)
            missing = _is_missing(parsed.values)
            faults = {cause: texts for cause, texts in parsed.faults.items() if texts.any()}
            if self.is_measure(column):
                measured |= ~missing[cells.codes]
            elif column.required:
                faults["a value is needed here"] = missing & ~np.any(list(faults.values()), axis=0)
            for cause, texts in faults.items():
                bad = texts[cells.codes] & ~overflows
                rows.report(table.lines[bad], cells, cause)
                if column.required or column.name in self.key:
                    left_out |= bad
                else:
                    rows.blanked[column.name].append(table.lines[bad])
            values[column.name] = parsed.values.take(cells.codes)
        rows.frame = pd.DataFrame(values, rows.frame.index, copy=False)
        has_measures = any(self.is_measure(column) for column, _ in columns)
        rows.drop(left_out | ~measured if has_measures else left_out)
        return rows

    def is_measure(self, column: Column) -> bool:
        return column.name in self.measures

    def shape(self, rows: Rows, context: Context) -> None:
        """Bring the checked rows into the data set's columns."""
        if not self.output:
            return
        empty = Cells("", pa.array([""]), np.zeros(len(rows.frame), np.int8))
        for column in self.columns:
            if column.name in self.output and column.name not in rows.frame:
                rows.frame[column.name] = column.kind.parse(empty, context).values.take(empty.codes)
        rows.frame = rows.frame[list(self.output)]


def _is_missing(values: np.ndarray | pd.api.extensions.ExtensionArray) -> np.ndarray:
    return pd.isna(values) if isinstance(values, np.ndarray) else np.asarray(values == "")


def _account_for_other_columns(rows: Rows, table: Table, match: Match) -> None:
    used = {position: column for column, position in match.columns}
    known = {simplify(table.columns[position].heading) for position in used}
    ignored = []
    for position, cells in enumerate(table.columns):
        if position in used or cells.equal_to("").all():
            continue
        if simplify(cells.heading) in known:
            raise Refusal(f"Two columns are headed {quote(cells.heading)}. Delete or rename one.")
        ignored.append(cells.heading or f"column {position + 1}")
    if ignored:
        rows.notes.append(f"Ignored columns: {quote_some(ignored)}.")
