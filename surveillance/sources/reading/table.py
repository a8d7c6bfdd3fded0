"""The rows below a header, as text, without what people put around their data."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from . import limits
from .cells import Cells, clean_all, to_numpy
from .clutter import are_blank, find_data
from .outcomes import Unrecognised

# The line on which a row starts, and its cells.
Record = tuple[int, list[str]]

ENCODED = pa.dictionary(pa.int32(), pa.string())
_ROWS_PER_BATCH = 2000


class Body(NamedTuple):
    """Everything below a header, as it is written."""

    lines: np.ndarray
    lengths: np.ndarray  # the number of cells in each row
    columns: list[pa.ChunkedArray]  # dictionary-encoded: one for each heading, then the overflow


@dataclass
class Table:
    lines: np.ndarray
    columns: list[Cells]
    # Each row's first value to the right of the last heading, if it has one.
    overflow: Cells
    # The rows with more or fewer cells than is usual in the file.
    uneven: np.ndarray
    grid: "Grid"
    notes: list[str] = field(default_factory=list)

    def keep(self, rows: np.ndarray) -> "Table":
        if rows.all():
            return self
        return replace(
            self,
            lines=self.lines[rows],
            columns=[cells.keep(rows) for cells in self.columns],
            overflow=self.overflow.keep(rows),
            uneven=self.uneven[rows],
        )


class Grid(ABC):
    """One way to see a file as rows of cells: a separator, or a sheet of a workbook."""

    # Set where commas part the cells or numbers are stored as such: there, 1.234 is not 1234.
    expects_decimal_point = True
    # Set where a cell that shows 2.5% may hold 0.025.
    may_hold_fractions = False
    sheet_name = ""
    notes: Sequence[str] = ()
    # In a map's features, the shape of each.
    shapes = np.empty(0, object)

    @abstractmethod
    def records_below(self, header_line: int) -> Iterator[Record]: ...

    def top(self) -> Iterator[Record]:
        """The rows that could be the header, each with the line on which it ends."""
        return islice(self.records_below(0), limits.MAX_HEADER_ROW)

    def preamble(self) -> dict[str, str]:
        """What a small table above the real one says: its headings and its one row."""
        rows = [cells for _, cells in islice(self.top(), 2)]
        return dict(zip(*rows, strict=False)) if len(rows) == 2 else {}

    def below(self, header_line: int, width: int) -> Body:
        return gather(self.records_below(header_line), width)


def gather(records: Iterator[Record], width: int) -> Body:
    lines, lengths = array("q"), array("i")
    chunks: list[list[pa.Array]] = [[] for _ in range(width + 1)]
    while batch := list(islice(records, _ROWS_PER_BATCH)):
        lines.extend(line for line, _ in batch)
        lengths.extend(len(cells) for _, cells in batch)
        rows = [_fit(cells, width) for _, cells in batch]
        for column, texts in zip(chunks, zip(*rows, strict=True), strict=True):
            column.append(pa.array(texts, pa.string()).dictionary_encode())
    columns = [pa.chunked_array(column, ENCODED) for column in chunks]
    return Body(np.asarray(lines), np.asarray(lengths), columns)


def _fit(cells: list[str], width: int) -> list[str]:
    if len(cells) <= width:
        return cells + [""] * (width + 1 - len(cells))
    return [*cells[:width], next(filter(str.strip, cells[width:]), "")]


def cut_table(grid: Grid, header_line: int, headings: list[str]) -> Table:
    lines, lengths, arrays = grid.below(header_line, len(headings))
    columns = [
        _to_cells(heading, texts, lines)
        for heading, texts in zip([*headings, ""], arrays, strict=True)
    ]
    # JSON, whose keys are line 0, has nothing but its records.
    is_data, notes = find_data(columns, lines) if header_line else (~are_blank(columns), [])
    if not is_data.any():
        raise Unrecognised(f"There are no rows below the header on line {header_line}.")
    if not is_data.all():
        lines, lengths = lines[is_data], lengths[is_data]
        columns = [cells.keep(is_data) for cells in columns]
    uneven = lengths != np.bincount(lengths).argmax()
    return Table(lines, columns[:-1], columns[-1], uneven, grid, [*grid.notes, *notes])


def _to_cells(heading: str, texts: pa.ChunkedArray, lines: np.ndarray) -> Cells:
    encoded = texts.combine_chunks()
    codes = to_numpy(encoded.indices)
    too_long = to_numpy(pc.utf8_length(encoded.dictionary)) > limits.MAX_CELL_CHARACTERS
    if too_long.any():
        raise limits.cell_too_long(lines[too_long[codes].argmax()], heading)
    return Cells(heading, clean_all(encoded.dictionary), codes)
