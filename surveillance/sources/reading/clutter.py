"""The rows that people and report writers put among their data."""

import re

import numpy as np

from .cells import Cells, simplify
from .outcomes import Refusal, locate, quote, quote_some

REMARK = re.compile(r"^[#*]+ |:( |$)")
_WORD = re.compile(r"[^\W_]+")
_ONE_WORD = re.compile(r"\w[\w./-]*")
_TOTAL = re.compile(r"(?i)^(grand |sub-?)?(total[es]?|totaal|gesamt|summe|sum)( \(\d+\))?:?$")
_SUMMARY = re.compile(r"(?i:average|mean|count):?|Total [a-z ]+:?")  # “Total Wine” is a name
_EMPTY_OR_RULE = r"^(:?[-=]{3,}:?)?$"
_LONGEST_FOOTER = 50
_TELLING_COLUMNS = 50


def find_data(columns: list[Cells], lines: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Which rows are data, and what to say about the others."""
    is_data = ~are_blank(columns) & ~_repeat_the_header(columns, lines)
    notes: list[str] = []
    totals = _find_totals(columns)
    for row in np.flatnonzero(is_data)[: -_LONGEST_FOOTER - 1 : -1]:
        texts = [cells[row] for cells in columns]
        if not (totals[row] or _is_footer(texts)):
            break
        is_data[row] = False
        notes.insert(0, f"{locate(lines[row])} is not data and is ignored: {quote(texts[0])}.")
    if subtotals := (totals & is_data).sum():
        notes.append(f"Skipped rows of totals: {subtotals:,}.")
    return is_data & ~totals, notes


def are_blank(columns: list[Cells]) -> np.ndarray:
    rows = np.ones(len(columns[0].codes), bool)
    for cells in sorted(columns, key=lambda cells: len(cells.texts)):  # the quickest first
        rows &= cells.matching(_EMPTY_OR_RULE)
        if not rows.any():
            break
    return rows


def _repeat_the_header(columns: list[Cells], lines: np.ndarray) -> np.ndarray:
    """Where files or pages were joined. Below other headings, values would be misread."""
    named = [cells for cells in columns[:_TELLING_COLUMNS] if _WORD.search(cells.heading[:200])]
    if len(named) < 2:
        return columns[0].equal_to(columns[0].heading)
    spellings = (r"[\W_]*".join(_WORD.findall(cells.heading[:200])) for cells in named)
    any_heading = rf"(?i)^[\W_]*({'|'.join(spellings)})[\W_]*$"
    rows = named[0].matching(any_heading)
    if rows.any():
        rows &= sum(cells.matching(any_heading).astype(int) for cells in named) >= 2
    for row in np.flatnonzero(rows).tolist():
        if any(simplify(cells[row]) not in ("", simplify(cells.heading)) for cells in columns):
            headings = quote_some([cells[row] for cells in columns if cells[row]])
            raise Refusal(
                f"{locate(lines[row])} starts a table with other headings: {headings}. "
                "Save each table as a file of its own."
            )
    return rows


def _find_totals(columns: list[Cells]) -> np.ndarray:
    """Where “Total” comes again and again with no cell empty, it is a place like any other."""
    rows = columns[0].matching(_TOTAL.pattern)
    named = (cells for cells in columns if cells.heading)
    recurs = rows.sum() > len(np.unique(columns[0].codes[rows]))
    is_place = recurs and not any(cells.equal_to("")[rows].all() for cells in named)
    return rows & (not is_place)


def _is_footer(texts: list[str]) -> bool:
    """A summary or a remark. A single word alone in a row may be an id, so it stays."""
    first, *rest = texts
    if _SUMMARY.fullmatch(first):
        return not any(map(str.isalpha, "".join(rest)))
    if any(rest):
        return bool(REMARK.search(first)) and 2 * sum(map(bool, texts)) < len(texts)
    return not _ONE_WORD.fullmatch(first)
