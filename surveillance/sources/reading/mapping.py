"""Reads a table of no known format, once somebody has said what its columns hold."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from . import limits
from .cells import Cells, clean, simplify
from .columns import Column
from .layouts import column_names
from .outcomes import Options, Reading, Refusal, UnknownTable, quote, quote_some
from .reader import Match, Reader
from .table import Table

# The options that are remembered for a header. How dates and numbers are written is not among
# them, since that depends on whose computer saved the file.
MAPPING = ("kind", "columns", "values", "place", "unit", "weeks")

_WITH_UNIT = re.compile(
    r"(.+?)[ _,]*(?:[(\[\uff08](.+)[)\]\uff09]|[ _](pp[bm]|[uµ]g[/_]?m[3³]))", re.IGNORECASE
)


def targets(readers: Sequence[Reader]) -> dict[str, Reader]:
    """For each data set, the reader onto whose columns a table is mapped."""
    found: dict[str, Reader] = {}
    for reader in readers:
        if reader.mappable:
            found.setdefault(reader.dataset, reader)
    return found


def name_and_unit(heading: str) -> tuple[str, str]:
    """O3 and ppb, for “O3 (ppb)” or “O3_ppb”."""
    found = _WITH_UNIT.fullmatch(heading)
    return (found[1], found[2] or found[3]) if found else (heading, "")


def read_mapped(reader: Reader, table: Table, options: Options) -> Reading:
    names = column_names([cells.heading for cells in table.columns])
    columns = [replace(each, heading=name) for each, name in zip(table.columns, names, strict=True)]
    table = replace(table, columns=columns)
    positions = _positions(reader, names, options)
    values = _supplied(reader, positions, options)
    lacks = [
        column.name
        for column in reader.columns
        if column.required and column.name not in positions.keys() | values
    ]
    repeated = [name for name, found in positions.items() if len(found) > 1]
    single = {name: found[0] for name, found in positions.items()}
    if (
        repeated
        and repeated == list(reader.measures)
        and len(lacks) == 1
        and reader[lacks[0]].shared
    ):
        measure = repeated[0]
        reading = _read_across(reader, table, single, values, positions[measure], lacks[0], options)
    elif repeated:
        raise UnknownTable(
            f"{quote_some([names[at] for at in positions[repeated[0]]])} are all read as "
            f"{repeated[0]}. Keep one or, if their headings name places or the like, leave just "
            "that unsaid."
        )
    elif lacks := lacks or reader.lacking(positions.keys() | values):
        needs = ", ".join(_in_words(reader, name) for name in lacks)
        raise UnknownTable(f"To be read as {reader.label}, the table needs: {needs}.")
    else:
        reading = _read(reader, table, single, values, options)
    used = {at for found in positions.values() for at in found}
    said = [
        f"{quote_some([names[at] for at in found], 5)} as {name}"
        for name, found in positions.items()
    ]
    notes = [f"Read as {reader.label}: {'; '.join(said)}."]
    notes += [f"In every row, {name} is {quote(text)}." for name, text in values.items()]
    if ignored := [name for at, name in enumerate(names) if at not in used]:
        notes.append(f"Ignored columns: {quote_some(ignored)}.")
    return replace(reading, notes=notes + reading.notes)


def _in_words(reader: Reader, name: str) -> str:
    """With its title, since pages know it by that and commands by its name."""
    title = next((column.title for column in reader.columns if column.name == name), "")
    return f"{name} ({quote(title)})" if title else name


def _positions(reader: Reader, names: list[str], options: Options) -> dict[str, list[int]]:
    """What the user said, and then the headings that speak for themselves."""
    known = [column.name for column in reader.columns]
    for name in [*options.columns.values(), *options.values]:
        if name and name not in known:
            raise UnknownTable(
                f"{quote(name)} is no column of {reader.label}. They have: {', '.join(known)}."
            )
    free = {simplify(name): at for at, name in enumerate(names)}
    positions: dict[str, list[int]] = {}
    for heading, name in options.columns.items():
        if simplify(heading) not in free:
            raise UnknownTable(
                f"The file has no column {quote(heading)}, only {quote_some(names)}."
            )
        at = free.pop(simplify(heading))
        if name:
            positions.setdefault(name, []).append(at)
    for column in reader.columns:
        spelled = [free[each] for each in column.spellings if each in free]
        if spelled and column.name not in positions.keys() | options.values:
            positions[column.name] = spelled[:1]
    return positions


def _supplied(reader: Reader, positions: dict[str, list[int]], options: Options) -> dict[str, str]:
    values = dict(options.values)
    if both := sorted(values.keys() & positions):
        raise UnknownTable(f"{both[0]} is given both by a column and for every row. Keep one.")
    for column in reader.columns:
        if options.place and column.name in ("location", "place") and column.name not in positions:
            values[column.name] = options.place
    return values


def _read(
    reader: Reader,
    table: Table,
    positions: dict[str, int],
    values: dict[str, str],
    options: Options,
) -> Reading:
    every_row = np.zeros(len(table.lines), np.int8)
    cells = {name: table.columns[at] for name, at in positions.items()}
    cells |= {
        name: Cells(name, pa.array([clean(text)]), every_row) for name, text in values.items()
    }
    columns: list[tuple[Column, int]] = [(reader[name], at) for at, name in enumerate(cells)]
    table = replace(table, columns=list(cells.values()), notes=list(table.notes))
    return reader.read(table, Match(reader, columns, [], len(columns)), options)


def _read_across(
    reader: Reader,
    table: Table,
    positions: dict[str, int],
    values: dict[str, str],
    measured: list[int],
    across: str,
    options: Options,
) -> Reading:
    """A column of values for each place, pollutant or the like, which its heading names."""
    readings, labels = [], set()
    has_unit = any(column.name == "unit" for column in reader.columns) and "unit" not in positions
    for at in measured:
        heading = table.columns[at].heading
        label, unit = name_and_unit(heading) if has_unit else (heading, "")
        if (key := reader[across].identity(label)) in labels:
            raise UnknownTable(f"Two columns hold {quote(label)}. Ignore one.")
        labels.add(key)
        given = values | {across: label} | ({"unit": unit} if unit else {})
        if not table.columns[at].equal_to("").all():
            readings.append(
                _read(reader, table, positions | {reader.measures[0]: at}, given, options)
            )
    if len({reading.dataset for reading in readings}) != 1:
        raise Refusal("The columns are empty, or mix weeks with days. Load each kind by itself.")
    problems = sorted(
        {problem: None for reading in readings for problem in reading.problems},
        key=lambda problem: problem.line,
    )
    listed = sum(len(reading.problems) for reading in readings)
    frame = pd.concat([reading.frame for reading in readings])
    kept = set(frame.index)
    return replace(
        readings[0],
        frame=frame,
        problems=[
            replace(each, row_kept=each.line in kept)
            for each in problems[: limits.MAX_LISTED_PROBLEMS]
        ],
        problem_count=sum(reading.problem_count for reading in readings) - listed + len(problems),
        rejected=len({problem.line for problem in problems} - kept),
        notes=list(dict.fromkeys(note for reading in readings for note in reading.notes)),
        positions={key: at for reading in readings for key, at in reading.positions.items()},
    )
