"""CSV and its kin."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from . import limits
from .cells import matches
from .outcomes import Refusal, locate
from .table import ENCODED, Body, Grid, Record, gather

_SEPARATORS = ",;\t|"
_DECLARED_SEPARATOR = re.compile(rb'"?sep=([!#-~\t])', re.IGNORECASE)
_LINE_END = re.compile(rb"\r\n?|\n")
_MOST_SET_ASIDE = 10_000
_BLOCK_BYTES = 8 * limits.MEGABYTE


def split_every_way(data: bytes, notes: list[str]) -> Iterator[Grid]:
    declared = _DECLARED_SEPARATOR.match(data)
    separators = declared[1].decode() if declared else _SEPARATORS
    return (Delimited(data, separator, notes) for separator in separators)


class Delimited(Grid):
    def __init__(self, data: bytes, separator: str, notes: list[str]) -> None:
        self.notes = notes
        self.data = data
        self.separator = separator
        self.expects_decimal_point = separator == ","

    def top(self) -> Iterator[Record]:
        # From each line afresh, so that a stray quote in a title hides nothing below it.
        lines = list(islice(self._lines(), limits.MAX_HEADER_ROW))
        for above, line in enumerate(lines):
            limits.check_width(above + 1, line.count(self.separator) + 1)
            if self.separator not in line and self.separator != ",":
                continue
            rows = self._parse(lines[above:], strict=True)
            try:
                cells = next(rows)
            except csv.Error:
                yield above + 1, self._split(above + 1, line)
            else:
                yield above + rows.line_num, cells

    def records_below(self, header_line: int) -> Iterator[Record]:
        pending: list[str] = []

        def remember(line: str) -> str:
            pending.append(line)
            return line

        rows = self._parse(map(remember, islice(self._lines(), header_line, None)), strict=True)
        number = header_line + 1
        while True:
            try:
                cells = next(rows)
            except StopIteration:
                return
            except csv.Error as error:
                if len(pending) > 1:
                    raise Refusal(
                        f'{locate(number)} opens a quotation mark (") that is not closed where '
                        "the cell ends. Close it or delete it."
                    ) from error
                cells = self._split(number, pending[0])
            yield number, cells
            number += len(pending)
            pending.clear()

    def below(self, header_line: int, width: int) -> Body:
        # pyarrow is several times faster, but counts rows, not lines, and stumbles on odd quoting.
        with suppress(pa.ArrowInvalid):
            columns, uneven = self._read_even_rows(header_line, width)
            if not any(map(_has_awkward_quoting, columns)):
                return self._join(columns, uneven, header_line)
        return super().below(header_line, width)

    def _read_even_rows(
        self, header_line: int, width: int
    ) -> tuple[list[pa.ChunkedArray], dict[int, str]]:
        """The columns of the rows that have `width` cells, and by line, the few other rows."""
        uneven: dict[int, str] = {}

        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            uneven[header_line + row.number] = row.text
            is_simple = len(uneven) <= _MOST_SET_ASIDE and not re.search("[\r\n]", row.text)
            return "skip" if is_simple else "error"

        header_end = next(islice(_LINE_END.finditer(self.data), header_line - 1, None), None)
        names = [str(position) for position in range(width)]
        table = pyarrow.csv.read_csv(
            pa.py_buffer(self.data)[header_end.end() if header_end else len(self.data) :],
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, ENCODED)),
        )
        return table.combine_chunks().columns, uneven

    def _join(self, even: list[pa.ChunkedArray], uneven: dict[int, str], header_line: int) -> Body:
        count, width = len(even[0]), len(even)
        lines = np.arange(count + len(uneven)) + header_line + 1
        lengths = np.full(count, width, np.int32)
        no_overflow = pa.DictionaryArray.from_arrays(np.zeros(count, np.int32), [""])
        columns = [*even, pa.chunked_array([no_overflow])]
        if not uneven:
            return Body(lines, lengths, columns)
        rest = gather(((line, self._split(line, text)) for line, text in uneven.items()), width)
        order = np.insert(
            np.arange(count),
            rest.lines - lines[: len(uneven)],
            count + np.arange(len(uneven)),
        )
        return Body(
            lines,
            np.concatenate([lengths, rest.lengths])[order],
            [
                pa.chunked_array(most.chunks + few.chunks).take(order)
                for most, few in zip(columns, rest.columns, strict=True)
            ],
        )

    def _lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.data), encoding="utf-8", newline="")

    def _parse(self, lines: Iterable[str], *, strict: bool) -> Any:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)

    def _split(self, number: int, line: str) -> list[str]:
        try:
            return next(self._parse([line], strict=False))
        except csv.Error as error:
            raise limits.cell_too_long(number) from error


def _has_awkward_quoting(column: pa.ChunkedArray) -> bool:
    """A line break inside quotes, or a space before them."""
    return any(matches(chunk.dictionary, '[\r\n]|^ +"').any() for chunk in column.chunks)
