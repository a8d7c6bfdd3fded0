"""A table's columns as a person needs to see them, in order to say what each holds."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from .cells import clean, simplify
from .outcomes import Layout, shorten
from .table import Grid

MOST_COLUMNS = 300
_SAMPLED_ROWS = 200
_SAMPLES = 12
_FIGURE = re.compile(r"[\d\W]+")

Place = tuple[Grid, int, list[str]]  # a grid, the line of its header, and the headings


def trimmed(cells: Sequence[str]) -> list[str]:
    headings = [clean(cell) for cell in cells]
    while headings and not headings[-1]:
        headings.pop()
    return headings


def column_names(headings: Sequence[str]) -> list[str]:
    """Each heading or, if it is empty or a repeat, its position."""
    seen = {""}
    names = []
    for position, heading in enumerate(headings, start=1):
        names.append(heading if simplify(heading) not in seen else f"column {position}")
        seen.add(simplify(heading))
    return names


def fingerprint(headings: Sequence[str]) -> str:
    """The same for the same headings, in any order and spelling."""
    names = sorted(map(simplify, column_names(headings)))
    return hashlib.sha256("\n".join(names).encode()).hexdigest()


def sketch(grid: Grid, line: int, headings: list[str]) -> Layout | None:
    if len(headings) > MOST_COLUMNS:
        return None
    rows = [cells for _, cells in islice(grid.records_below(line), _SAMPLED_ROWS)]
    samples = {}
    for at, name in enumerate(column_names(headings)):
        texts = [shorten(clean(row[at]), 60) for row in rows if at < len(row) and row[at].strip()]
        samples[name] = [text for text in dict.fromkeys(texts) if text != name][:_SAMPLES]
        samples[name] += [""] * (2 * len(texts) < len(rows))
    return Layout(samples) if any(map(any, samples.values())) else None


def likeliest_header(grids: Iterable[Grid]) -> Place | None:
    """Of the widest table: the first row of words that is about as full as the rows below it."""
    found = []
    for grid in grids:
        rows = [(line, trimmed(cells)) for line, cells in grid.top()]
        widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
        if not widths:
            continue
        width, count = max(widths.items(), key=lambda each: each[0] * each[1])
        line, cells = next((row for row in rows if _fills(row[1], width)), (0, []))
        if _is_words(cells):
            found.append((width * count, (grid, line, cells)))
    return max(found, key=lambda each: each[0])[1] if found else None


def _fills(cells: list[str], width: int) -> bool:
    return len(cells) >= width and sum(map(bool, cells)) >= max(0.6 * width, min(2, width - 1))


def _is_words(cells: list[str]) -> bool:
    """Later headings may be figures, as where each year has a column."""
    is_figure = [bool(_FIGURE.fullmatch(cell)) for cell in cells]
    return 2 * sum(is_figure) < sum(map(bool, cells)) and not any(is_figure[:3])
