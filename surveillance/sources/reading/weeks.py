"""Weeks that are given by their number, as “2024-W05” or in columns for the year and the week."""

import calendar
import re
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np
import pyarrow as pa
from epiweeks import Week as EpiWeek

from .cells import Cells, combine, matches
from .columns import Column, Context, Parsed
from .dates import NUMBERED_WEEK, Day
from .numerals import Number
from .outcomes import Options, Question, quote
from .reader import Match, Reader
from .rows import Rows
from .table import Table

YEAR = Column("year", Number(), ["mmwr_year", "iso_year", "epi_year"], hints="jahr jaar année año")
_SYSTEMS = {
    "mmwr": "MMWR weeks, as in the US: Sunday to Saturday",
    "iso": "ISO weeks, as in Europe: Monday to Sunday",
}


@dataclass(frozen=True)
class Week(Day):
    """Any day of the week, or its year and number."""

    def parse(self, cells: Cells, context: Context) -> Parsed:
        found = [NUMBERED_WEEK.fullmatch(text) for text in cells.texts.to_pylist()]
        # 2024-05 is a month, unless the file goes on to 2024-13.
        if not any(each and (each["mark"] or int(each["week"]) > 12) for each in found):
            return super().parse(cells, context)
        days = {system: [_saturday(each, system) for each in found] for system in _SYSTEMS}
        differ = np.array([mmwr != iso for mmwr, iso in zip(*days.values(), strict=True)])
        named = re.search("mmwr|iso", cells.heading.lower())
        system = context.options.weeks or (named and named[0])
        if differ.any() and not system:
            raise Question(
                f"{context.locate_first(cells, differ)}: that year's weeks are numbered in two "
                "ways. Say which the file uses.",
                "weeks",
                _SYSTEMS,
            )
        saturdays = days[system or "mmwr"]
        texts = [
            day.isoformat() if day else text
            for day, text in zip(saturdays, cells.texts.to_pylist(), strict=True)
        ]
        parsed = super().parse(replace(cells, texts=pa.array(texts, pa.string())), context)
        absent = np.array(
            [bool(each and not day) for each, day in zip(found, saturdays, strict=True)]
        )
        faults = {cause: bad & ~absent for cause, bad in parsed.faults.items()}
        return Parsed(parsed.values, faults | {"that year has no such week": absent})


def _saturday(found: re.Match | None, system: str) -> date | None:
    if not found:
        return None
    try:
        week = EpiWeek(int(found["year"]), int(found["week"]), "cdc" if system == "mmwr" else "iso")
    except ValueError:
        return None
    return week.enddate() - timedelta(days=system == "iso")


class WeeklyReader(Reader):
    """Joins a column of years to a `week_ending` that holds only the weeks' numbers."""

    def parse(self, table: Table, match: Match, options: Options) -> Rows:
        positions = {column.name: at for column, at in match.columns}
        if YEAR.name in positions:
            columns = list(table.columns)
            years, weeks = columns[positions[YEAR.name]], columns[positions["week_ending"]]
            if matches(weeks.texts, r"(?i)^\pL*\.? ?\d\d?(\.0)?$").mean() > 0.5:
                columns[positions["week_ending"]] = combine(weeks, years, _numbered)
            others = [each for each in match.columns if each[0].name != YEAR.name]
            columns[positions[YEAR.name]] = years.emptied()
            table, match = replace(table, columns=columns), replace(match, columns=others)
        return super().parse(table, match, options)


def _numbered(week: str, year: str) -> str:
    return f"{year.removesuffix('.0')}-W{re.sub(r'^[^0-9]+|[.]0$', '', week)}"


def settle_sundays(rows: Rows, column: str) -> None:
    """A week that ends on a Sunday is not the MMWR week that starts on it, but the one before."""
    days, heading = rows.frame[column], rows.cells[column].heading
    says_end = re.search(r"(?i)(?<!cal)end", heading)
    if not (says_end and days.nunique() > 1 and (days.dt.day_of_week == calendar.SUNDAY).all()):
        return
    if not rows.options.weeks:
        doubt = f"The dates under {quote(heading)} are Sundays, which start or end a week."
        raise Question(f"{doubt} Say which weeks the file uses.", "weeks", _SYSTEMS)
    if rows.options.weeks == "iso":
        rows.frame[column] = days - timedelta(days=1)
