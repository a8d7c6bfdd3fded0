"""Logs that have one column for the date and another for the time of day."""

import re
from dataclasses import replace

from .cells import combine, matches, simplify
from .dates import CLOCK_AFTER_DAY
from .outcomes import Options
from .reader import Match, Reader
from .rows import Rows
from .table import Table


class LogReader(Reader):
    """Puts the whole moment in whichever of “date” and “time” it reads, and empties the other."""

    def parse(self, table: Table, match: Match, options: Options) -> Rows:
        positions = {simplify(cells.heading): at for at, cells in enumerate(table.columns)}
        if {"date", "time"} <= positions.keys():
            columns, pair = list(table.columns), (positions["date"], positions["time"])
            days, clocks = (columns[at] for at in pair)
            if matches(clocks.texts, r"^(\d\d?:\d\d|$)").mean() > 0.5:
                moments, used = combine(days, clocks, _moment), {at for _, at in match.columns}
                for at in pair:
                    columns[at] = moments if at in used else columns[at].emptied()
                table = replace(table, columns=columns)
        return super().parse(table, match, options)


def _moment(day: str, clock: str) -> str:
    return f"{re.sub(CLOCK_AFTER_DAY, '', day)} {clock}" if clock else day
