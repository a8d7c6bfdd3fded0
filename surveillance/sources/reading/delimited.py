"""CSV and its kin."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from . import limits
from .cells import matches
from .outcomes import Refusal, locate
from .table import Grid, Record

_SEPARATORS = ",;\t|"
_DECLARED_SEPARATOR = re.compile(rb'"?sep=([!#-~\t])', re.IGNORECASE)
_LINE_END = re.compile(rb"\r\n?|\n")
_BLOCK_BYTES = 8 * limits.MEGABYTE
_ENCODED = pa.dictionary(pa.int32(), pa.string())


def split_every_way(data: bytes) -> Iterator[Grid]:
    declared = _DECLARED_SEPARATOR.match(data)
    separators = declared[1].decode() if declared else _SEPARATORS
    return (Delimited(data, separator) for separator in separators)


class Delimited(Grid):
    def __init__(self, data: bytes, separator: str) -> None:
        self.data = data
        self.separator = separator
        self.expects_decimal_point = separator == ","

    def top(self) -> Iterator[Record]:
        # Line by line, so that a stray quote in a title, or the wrong separator, hides nothing.
        for number, line in enumerate(islice(self._lines(), limits.MAX_HEADER_ROW), start=1):
            limits.check_width(number, line.count(self.separator))
            if self.separator in line or self.separator == ",":
                yield number, self._split(number, line)

    def records_below(self, header_line: int) -> Iterator[Record]:
        pending: list[str] = []

        def remember(line: str) -> str:
            pending.append(line)
            return line

        rows = csv.reader(
            map(remember, islice(self._lines(), header_line, None)),
            delimiter=self.separator,
            skipinitialspace=True,
            strict=True,
        )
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

    def below(self, header_line: int, width: int) -> tuple[np.ndarray, list[pa.ChunkedArray]]:
        # pyarrow is several times faster, but takes only even rows and counts no lines.
        with suppress(pa.ArrowInvalid):
            columns = self._read_even_rows(header_line, width)
            if not any(map(_has_awkward_quoting, columns)):
                count = len(columns[0])
                no_overflow = pa.DictionaryArray.from_arrays(np.zeros(count, np.int32), [""])
                return np.arange(count) + header_line + 1, [
                    *columns,
                    pa.chunked_array([no_overflow]),
                ]
        return super().below(header_line, width)

    def _read_even_rows(self, header_line: int, width: int) -> list[pa.ChunkedArray]:
        header_end = next(islice(_LINE_END.finditer(self.data), header_line - 1, None), None)
        names = [str(position) for position in range(width)]
        table = pyarrow.csv.read_csv(
            pa.py_buffer(self.data)[header_end.end() if header_end else len(self.data) :],
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, _ENCODED)),
        )
        return table.combine_chunks().columns

    def _lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.data), encoding="utf-8", newline="")

    def _split(self, number: int, line: str) -> list[str]:
        try:
            return next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
        except csv.Error as error:
            raise limits.cell_too_long(number) from error


def _has_awkward_quoting(column: pa.ChunkedArray) -> bool:
    """A line break inside quotes, or a space before them."""
    return any(matches(chunk.dictionary, '[\r\n]|^ +"').any() for chunk in column.chunks)
