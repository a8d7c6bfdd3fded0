"""Find a file's header, and the reader that it calls for."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from . import limits, strangers
from .archives import is_archive, read_archive
from .cells import simplify
from .dates import looks_like_a_date
from .files import open_grids
from .layouts import Place, column_names, fingerprint, likeliest_header, sketch, trimmed
from .mapping import MAPPING, read_mapped, targets
from .outcomes import Layout, Options, Reading, Refusal, UnknownTable, quote, quote_some
from .reader import Match, Reader
from .table import Grid, cut_table
from .workbook import Sheet, which_sheet


@dataclass(frozen=True)
class Header:
    grid: Grid
    line: int
    headings: list[str]
    match: Match

    @property
    def place(self) -> Place:
        return self.grid, self.line, self.headings

    @property
    def score(self) -> int:
        """Nothing for a few columns that any file might have, such as a time and a position."""
        required = sum(column.required for column, _ in self.match.columns)
        is_near = len(self.match.lacks) <= max(required, 1)
        is_telling = required or 2 * self.match.score >= len(self.headings)
        return self.match.score if is_near and is_telling else 0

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
    grids = list(open_grids(content, options))
    if (options.columns or options.values) and not options.kind:
        raise Refusal("Say what kind of data the table holds, as well as what its columns do.")
    if options.kind:
        return _read_as(_mapped_header(grids, options), readers, options)
    recalled = _rows(grids) if options.remembered else ()
    if place := _on_one_sheet(
        each for each in recalled if fingerprint(each[2]) in options.remembered
    ):
        mapping = options.remembered[fingerprint(place[2])]
        answers = {name: each for name, each in mapping.items() if not getattr(options, name)}
        return _read_as(place, readers, replace(options, **answers), True)
    headers = [header for grid in grids for header in _headers(grid, readers)]
    best = max(headers, key=lambda header: header.merit, default=None)
    if best is None or best.match.lacks:
        for headings in {(id(each.grid), each.line): each.headings for each in headers}.values():
            strangers.turn_away(headings)
        if best and best.score and best.match.lacks == ["location"] and options.place:
            return _read_as(best.place, readers, replace(options, kind=best.match.reader.dataset))
        refusal = UnknownTable(_why_nothing_fits(best, readers))
        refusal.layout = sketch(*place) if (place := _guessed_header(grids)) else None
        raise refusal
    _on_one_sheet(each.place for each in headers if each.score and not each.match.lacks)
    reader = best.match.reader
    # A publisher's headings leave no doubt, but a format that goes by values alone may be wrong.
    layout = sketch(*best.place) if reader.mappable or not best.score else None
    with _offering(layout):
        reading = reader.read(cut_table(*best.place), best.match, options)
    _check_wanted(reading, readers)
    if sheets := sorted({header.grid.sheet_name for header in headers} - {best.grid.sheet_name}):
        reading.notes.append(
            f"Only the sheet {quote(best.grid.sheet_name)} is read, not {quote_some(sheets)}."
        )
    return reader, replace(reading, layout=layout)


def _read_as(
    place: Place, readers: Sequence[Reader], options: Options, is_recalled: bool = False
) -> tuple[Reader, Reading]:
    mapping = {name: value for name in MAPPING if (value := getattr(options, name))}
    layout = sketch(*place)
    layout = layout and replace(layout, mapping=mapping, is_recalled=is_recalled)
    with _offering(layout):
        if not (reader := targets(readers).get(options.kind or "")):
            kinds = ", ".join(targets(readers))
            raise UnknownTable(f"{quote(str(options.kind))} is none of the kinds of data: {kinds}.")
        reading = read_mapped(reader, cut_table(*place), options)
    _check_wanted(reading, readers)
    return reader, replace(reading, layout=layout)


@contextmanager
def _offering(layout: Layout | None) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        refusal.layout = layout
        raise


def _check_wanted(reading: Reading, readers: Sequence[Reader]) -> None:
    if all(reader.dataset != reading.dataset for reader in readers):
        found = reading.dataset.replace("-", " ")
        raise Refusal(f"The file holds {found}, but {_labels(readers)} are needed here.")


def _rows(grids: Sequence[Grid]) -> Iterator[Place]:
    for grid in grids:
        yield from ((grid, line, row) for line, cells in grid.top() if (row := trimmed(cells)))


def _on_one_sheet(fitting: Iterable[Place]) -> Place | None:
    """The first of the headers that fit, unless choosing it would pass over a sheet of data."""
    places = list(fitting)
    sheets = list(
        dict.fromkeys(grid.sheet_name for grid, _, _ in places if isinstance(grid, Sheet))
    )
    if len(sheets) > 1:
        raise which_sheet("Several sheets hold data, and an import takes one.", sheets)
    return places[0] if places else None


def _mapped_header(grids: Sequence[Grid], options: Options) -> Place:
    wanted = set(map(simplify, options.columns))
    rows = _rows(grids) if len(wanted) > 1 else ()
    fitting = (each for each in rows if wanted <= set(map(simplify, column_names(each[2]))))
    if not (place := _on_one_sheet(fitting) or _guessed_header(grids)):
        raise Refusal("The file has no row of headings above its values. Add one.")
    return place


def _guessed_header(grids: Sequence[Grid]) -> Place | None:
    sheets = [
        grid.sheet_name for grid in grids if isinstance(grid, Sheet) and likeliest_header([grid])
    ]
    if len(sheets) > 1:
        raise which_sheet("Several sheets hold a table, and none is of a known format.", sheets)
    return likeliest_header(grids)


def _headers(grid: Grid, readers: Sequence[Reader]) -> Iterator[Header]:
    """Each row and reader that could be the header, down to the first that surely fits one."""
    for _, line, headings in _rows([grid]):
        matches = [match for reader in readers if (match := reader.match(headings))]
        yield from (Header(grid, line, headings, match) for match in matches)
        if any(match.score and not match.lacks for match in matches):
            return


def _why_nothing_fits(nearest: Header | None, readers: Sequence[Reader]) -> str:
    if nearest is None:
        return f"The file has no header that fits. {_formats(readers)}"
    where = f"Line {nearest.line}" if nearest.line else "The JSON"
    found = f"{where} has the columns {quote_some(nearest.headings)}"
    if nearest.score and 2 * sum(map(looks_like_a_date, nearest.headings)) > len(nearest.headings):
        return f"The table has a column for each date. {found}. Give it a row for each date."
    if not nearest.score:
        return f"No header is recognised. {found}. {_formats(readers)}"
    return (
        f"The file fits no known format. {found}. The nearest format is "
        f"{nearest.match.reader.label}, which also needs: {', '.join(nearest.match.lacks)}."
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
