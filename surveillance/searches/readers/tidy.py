"""Files of search frequencies: weekly or daily, with a row or a column for each query."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from surveillance.sources.reading import (
    Column,
    Flag,
    Label,
    Number,
    Options,
    Reader,
    Reading,
    Refusal,
    Rows,
    UnknownTable,
)
from surveillance.sources.reading.cells import Cells, matches, simplify
from surveillance.sources.reading.columns import MISSING, Context
from surveillance.sources.reading.outcomes import quote_some
from surveillance.sources.reading.reader import Match
from surveillance.sources.reading.series import (
    LOCATION,
    WEEK_SPELLINGS,
    align_to_weeks,
    is_monthly,
)
from surveillance.sources.reading.table import Table
from surveillance.sources.reading.weeks import Week

_WEEKS = ["week_ending", *WEEK_SPELLINGS, "week"]
_WHEN = Column("date", Week(days_ahead=7), [*_WEEKS, "day", "month"], required=True)
PARTIAL = Column("is_partial", Flag())
QUERY_TEXT = Label(lower=True)
_QUERY = Column("query", QUERY_TEXT, ["term", "search_term", "keyword"], required=True, shared=True)
# Google Trends writes <1 for a share that is above zero but rounds to it.
BELOW_ONE = {"<1": 0.5}
_FREQUENCY = Column(
    "frequency", Number(low=0, words=BELOW_ONE), ["value", "hits", "interest"], required=True
)

# Any table of places, dates and numbers looks like one with a column for each query. It is
# something else if one heading names a field, or if half of them could name a measurement.
_FIELD = re.compile(
    r"(query|term|searchterm|keyword|frequency|value|issued|units?|model|estimate|label|l(at|ong)itude"
    r"|(venue|inspection|complaint)id|(percent)?(w|(un)?weighted)?ili(percent|pct|percentage|total)?"
    r"|(t|temp|temperature)(max|min|mean|avg)[cf]?|(max|min|mean)temp[cf]?|dewpoint[cf]"
    r"|(relative)?humidity(percent|pct))"
)
_MEASUREMENT = re.compile(
    r"(ili|temp|dew|humid|precip|wind|freq|pm\d).*|.*(percent|pct).*|(o3|no2|so2|co)(pp[bm]|ugm3)?"
    r"|ozone|aqi|pollutant|concentration|score"
    r"|.*(rate|cases|count|total|visits|patients|admissions|deaths|incidence|per\d+k?)"
)
# Columns that people add beside the queries.
_BOOKKEEPING = re.compile(
    r"|(epi|mmwr|iso)?(year|week)|season|month|day|date|id|index|unnamed\d+|(grand)?total"
)
# Keeps a query from taking the name of one of the fixed columns.
QUERY_MARK = "?"


def is_weekly(rows: Rows) -> bool:
    if is_monthly(rows, "date"):
        raise Refusal(
            "The searches are monthly, which is too coarse for weekly or daily estimates. "
            "Download a shorter period: Google Trends gives weeks for up to five years."
        )
    days = pd.DatetimeIndex(rows.frame["date"].unique())
    # Not quite all, so that one mistyped date doesn't turn years of weeks into days.
    weeks_apart = len(days) > 1 and np.bincount(days.day_of_week).max() >= 0.9 * len(days)
    return bool(weeks_apart) or simplify(rows.cells["date"].heading) in map(simplify, _WEEKS)


def _settle_resolution(rows: Rows) -> None:
    if is_weekly(rows):
        rows.dataset = "weekly-queries"
        align_to_weeks(rows, "date")
    else:
        rows.dataset = "daily-queries"
        if rows.frame["date"].nunique() == 1:
            rows.notes.append("The one date is read as a day. For a week, head it week_ending.")


def drop_unfinished(rows: Rows) -> None:
    if PARTIAL.name in rows.frame:
        unfinished = rows.frame.pop(PARTIAL.name) == 1
        if unfinished.any():
            rows.notes.append(f"Rows marked as partial are skipped: {unfinished.sum():,}.")
            rows.drop(unfinished)


def could_be_queries(headings: Sequence[str]) -> bool:
    names = [simplify(heading) for heading in headings]
    measurements = sum(bool(_MEASUREMENT.fullmatch(name)) for name in names)
    return 2 * measurements < len(names) and not any(map(_FIELD.fullmatch, names))


class WideReader(Reader):
    """Every column but the place and the date is a query."""

    def match(self, headings: Sequence[str]) -> Match | None:
        match = super().match(headings)
        if match is None or (headings and not match.score):
            return None
        taken = {position for _, position in match.columns}
        others = {
            position: heading
            for position, heading in enumerate(headings)
            if position not in taken and not _BOOKKEEPING.fullmatch(simplify(heading))
        }
        if not could_be_queries(list(others.values())):
            return None
        queries = [
            (Column(QUERY_MARK + QUERY_TEXT.spell(headings[position]), _FREQUENCY.kind), position)
            for position in others
        ]
        lacks = [name for name in match.lacks if name in self.key]
        # Among many queries, one called “humidity” doesn't make a weather file.
        score = match.score + (0 if lacks else len(queries) // 4)
        return Match(self, match.columns + queries, lacks, score)

    def read(self, table: Table, match: Match, options: Options) -> Reading:
        queries = [position for column, position in match.columns if self.is_measure(column)]
        worded = {position for position in queries if holds_words(table.columns[position])}
        if 2 * len(worded) >= len(queries):
            headings = [table.columns[position].heading for position in sorted(worded)]
            raise UnknownTable(
                "The file fits no known format. It could be searches with a column for each "
                f"query, but there are no numbers under {quote_some(headings)}. Check the headings."
            )
        columns = [each for each in match.columns if each[1] not in worded]
        return super().read(table, replace(match, columns=columns), options)

    def is_measure(self, column: Column) -> bool:
        return column.name.startswith(QUERY_MARK)

    def shape(self, rows: Rows, context: Context) -> None:
        wide = rows.frame.drop(columns=list(self.key))
        queries = [name.removeprefix(QUERY_MARK) for name in wide.columns]
        rows.notes.append(f"These columns are read as search queries: {quote_some(queries)}.")
        values = wide.to_numpy(float).ravel()
        known = ~np.isnan(values)
        per_row = known.reshape(wide.shape).sum(axis=1)
        codes = np.tile(np.arange(len(queries), dtype=np.int16), len(wide))[known]
        rows.frame = pd.DataFrame(
            {
                "location": rows.frame["location"].array.repeat(per_row),
                "date": rows.frame["date"].array.repeat(per_row),
                "query": pd.Categorical.from_codes(codes, queries),
                "frequency": values[known],
            },
            rows.frame.index.repeat(per_row),
            copy=False,
        )


def holds_words(cells: Cells) -> bool:
    numeric = matches(cells.texts, r"^\PL*\pN")
    return not numeric.any() and not matches(cells.texts, MISSING).all()


def _readers(dataset: str, label: str) -> list[Reader]:
    steps = [drop_unfinished, _settle_resolution]
    return [
        Reader(
            dataset=dataset,
            label=label,
            columns=[LOCATION, _WHEN, _QUERY, _FREQUENCY, PARTIAL],
            key=["location", "date", "query"],
            measures=["frequency"],
            steps=steps,
        ),
        WideReader(
            dataset=dataset,
            label=label,
            columns=[LOCATION, _WHEN, PARTIAL],
            key=["location", "date"],
            steps=steps,
        ),
    ]


# Only the dates tell weeks from days, so each reader can give either data set. `read` refuses the
# one that its caller passed no reader for.
READERS = [
    *_readers("weekly-queries", "weekly searches"),
    *_readers("daily-queries", "daily searches"),
]
