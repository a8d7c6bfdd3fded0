"""Files of search frequencies: weekly or daily, with a row or a column for each query."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from surveillance.sources.reading import Column, Day, Flag, Label, Number, Reader, Refusal, Rows
from surveillance.sources.reading.cells import matches, simplify
from surveillance.sources.reading.columns import Context
from surveillance.sources.reading.dates import MONTH_ONLY
from surveillance.sources.reading.outcomes import quote, quote_some
from surveillance.sources.reading.reader import Match
from surveillance.sources.reading.series import DATE, LOCATION, WEEK_SPELLINGS, align_to_weeks

_WEEKS = ["week_ending", *WEEK_SPELLINGS]
_WHEN = Column("date", Day(), [*DATE.aliases, *_WEEKS, "month"], required=True)
_PARTIAL = Column("is_partial", Flag())
_QUERY = Column("query", Label(lower=True), ["term", "search_term", "keyword"], required=True)
# Google Trends writes <1 for a share that is above zero but rounds to it.
_FREQUENCY = Column(
    "frequency", Number(low=0, words={"<1": 0.5}), ["value", "hits", "interest"], required=True
)
# Any table of places, dates and numbers looks like a column for each query. These headings show
# that it is something else: any one of the first, or at least half of them like the second.
_FIELDS = [
    *_QUERY.spellings,
    *_FREQUENCY.spellings,
    *["ili_percent", "issued", "unit", "units", "model", "estimate"],
    *["venue_id", "inspection_id", "complaint_id", "latitude", "longitude"],
]
_MEASUREMENT = re.compile(
    r"^(w?ili|(un)?weighted|temp|tmax|tmin|tavg|m(ax|in|ean)temp|dewp|humid|precip|wind|aqi|pm\d)"
    r"|^(o3|no2|so2|co)(pp[bm]|ugm3)?$|percent|pct"
    r"|^(ozone|pollutant|rate|cases|count|total|visits|patients|score|freq\w*|concentration)$"
)


def _settle_resolution(rows: Rows) -> None:
    days = pd.DatetimeIndex(rows.frame["date"].unique())
    cells = rows.cells["date"]
    first_or_last = days.is_month_start.all() or days.is_month_end.all()
    if matches(cells.texts, MONTH_ONLY).mean() > 0.5 or (len(days) > 1 and first_or_last):
        raise Refusal(
            "The searches are monthly, which is too coarse for weekly or daily estimates. "
            "Download a shorter period: Google Trends gives weeks for up to five years."
        )
    # Not quite all, so that one mistyped date doesn't turn years of weeks into days.
    weeks_apart = len(days) > 1 and np.bincount(days.day_of_week).max() >= 0.9 * len(days)
    if weeks_apart or simplify(cells.heading) in map(simplify, _WEEKS):
        rows.dataset = "weekly-queries"
        align_to_weeks(rows, "date")
    else:
        rows.dataset = "daily-queries"


def _drop_unfinished(rows: Rows) -> None:
    if _PARTIAL.name in rows.frame:
        unfinished = rows.frame.pop(_PARTIAL.name) == 1
        if unfinished.any():
            rows.notes.append(f"Rows marked as partial are skipped: {unfinished.sum():,}.")
            rows.drop(unfinished)


class WideReader(Reader):
    """Every column but the place and the date is a query."""

    def match(self, headings: Sequence[str]) -> Match | None:
        match = super().match(headings)
        if match is None:
            return None
        taken = {position for _, position in match.columns}
        queries = [
            # The prefix keeps a query from taking the name of one of the fixed columns.
            (Column(f"?{_spell_query(heading)}", _FREQUENCY.kind), position)
            for position, heading in enumerate(headings)
            if heading and position not in taken
        ]
        measurements = sum(bool(_MEASUREMENT.search(simplify(each.name))) for each, _ in queries)
        if 2 * measurements >= len(queries):
            return None
        lacks = [name for name in match.lacks if name in self.key]
        return replace(match, columns=match.columns + queries, lacks=lacks)

    def is_measure(self, column: Column) -> bool:
        return column.name.startswith("?")

    def shape(self, rows: Rows, context: Context) -> None:
        wide = rows.frame.drop(columns=list(self.key))
        queries = [name.removeprefix("?") for name in wide.columns]
        _refuse_text_columns(rows, wide)
        rows.notes.append(
            f"Each of these columns is read as a search query: {quote_some(queries)}."
        )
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


def _spell_query(heading: str) -> str:
    return Label(lower=True).spell(heading)


def _refuse_text_columns(rows: Rows, wide: pd.DataFrame) -> None:
    for name, bad_lines in rows.blanked.items():
        if name in wide and len(wide) and wide[name].isna().all():
            raise Refusal(
                f"The file looks like searches with a column for each query, but the column "
                f"{quote(rows.cells[name].heading)} holds no frequencies (see line "
                f"{bad_lines[0][0]}). Delete that column, or check the other headings."
            )


def _readers(dataset: str, label: str) -> list[Reader]:
    steps = [_drop_unfinished, _settle_resolution]
    return [
        Reader(
            dataset=dataset,
            label=label,
            columns=[LOCATION, _WHEN, _QUERY, _FREQUENCY, _PARTIAL],
            key=["location", "date", "query"],
            measures=["frequency"],
            steps=steps,
        ),
        WideReader(
            dataset=dataset,
            label=label,
            columns=[LOCATION, _WHEN, _PARTIAL],
            key=["location", "date"],
            foreign=_FIELDS,
            steps=steps,
        ),
    ]


# Only the dates tell weeks from days, so each reader can give either data set. `read` refuses the
# one that its caller passed no reader for.
READERS = [
    *_readers("weekly-queries", "weekly searches"),
    *_readers("daily-queries", "daily searches"),
]
