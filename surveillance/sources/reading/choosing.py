"""Find a file's header, and the reader that it calls for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from . import limits, strangers
from .archives import is_archive, read_archive
from .cells import clean
from .files import open_grids
from .outcomes import Options, Reading, Refusal, Unrecognised, quote, quote_some
from .reader import Match, Reader
from .table import Grid, cut_table


@dataclass(frozen=True)
class Header:
    grid: Grid
    line: int
    headings: list[str]
    match: Match

    @property
    def score(self) -> int:
        """A few optional columns among many others, such as a position, say nothing of a file."""
        has_required = any(column.required for column, _ in self.match.columns)
        return self.match.score if has_required or 2 * self.match.score >= len(self.headings) else 0

    @property
    def merit(self) -> tuple[bool, int, int, int]:
        lacks = len(self.match.lacks)
        if not lacks and not self.score:
            # A format that goes by its values alone gives way to a near miss with two headings.
            return False, 1, limits.MAX_COLUMNS + 1, 0
        # Where nothing is recognised, the widest row is the likeliest header.
        return not lacks, self.score, len(self.headings) if lacks else 0, -lacks


def read(content: bytes, readers: Sequence[Reader], options: Options = Options()) -> Reading:  # noqa: B008
    """Read CSV, JSON or a workbook, plain, gzipped or zipped, with the reader that fits it."""
    limits.check_file_size(len(content))
    if is_archive(content):
        return read_archive(content, lambda member: _read_file(member, readers, options))
    return _read_file(content, readers, options)[1]


def _read_file(
    content: bytes, readers: Sequence[Reader], options: Options
) -> tuple[Reader, Reading]:
    headers = [
        header for grid in open_grids(content, options) for header in _headers(grid, readers)
    ]
    best = max(headers, key=lambda header: header.merit, default=None)
    if best is None or best.match.lacks:
        for header in headers:
            strangers.turn_away(header.headings)
        raise Unrecognised(_why_nothing_fits(best, readers))
    table = cut_table(best.grid, best.line, best.headings)
    reading = best.match.reader.read(table, best.match, options)
    if all(reader.dataset != reading.dataset for reader in readers):
        found = reading.dataset.replace("-", " ")
        raise Refusal(f"The file holds {found}, but {_labels(readers)} are needed here.")
    if sheets := sorted({header.grid.sheet_name for header in headers} - {best.grid.sheet_name}):
        reading.notes.append(
            f"Only the sheet {quote(best.grid.sheet_name)} is read, not {quote_some(sheets)}."
        )
    return best.match.reader, reading


def _headers(grid: Grid, readers: Sequence[Reader]) -> Iterator[Header]:
    """Each row and reader that could be the header, down to the first that surely fits one."""
    for line, cells in grid.top():
        headings = [clean(cell) for cell in cells]
        while headings and not headings[-1]:
            headings.pop()
        if not headings:
            continue
        matches = [match for reader in readers if (match := reader.match(headings))]
        yield from (Header(grid, line, headings, match) for match in matches)
        if any(match.score and not match.lacks for match in matches):
            return


def _why_nothing_fits(nearest: Header | None, readers: Sequence[Reader]) -> str:
    if nearest is None:
        return f"The file has no header that fits. {_formats(readers)}"
    where = f"Line {nearest.line}" if nearest.line else "The JSON"
    found = f"{where} has the columns {quote_some(nearest.headings)}"
    if not nearest.score:
        return f"No header is recognised. {found}. {_formats(readers)}"
    return (
        f"The file fits no known format. {found}. The nearest format is "
        f"{nearest.match.reader.label}, which also needs: {', '.join(nearest.match.lacks)}. "
        "Add or rename columns."
    )


def _formats(readers: Sequence[Reader]) -> str:
    needs = [
        f"{reader.label} ({', '.join(match.lacks)})"
        for reader in readers
        if (match := reader.match([]))
    ]
    return f"Give it the columns of {'; or '.join(needs)}."


def _labels(readers: Sequence[Reader]) -> str:
    return " or ".join(dict.fromkeys(reader.label for reader in readers))
