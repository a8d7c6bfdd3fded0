"""A department's own file of monitor readings, which may be by the day or by the hour."""

from dataclasses import replace
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa

from surveillance.sources.reading import Column, Options, Question, Reader, Reading, Rows, Text
from surveillance.sources.reading.cells import Cells, simplify
from surveillance.sources.reading.dates import CLOCK_AFTER_DAY
from surveillance.sources.reading.instants import Instant
from surveillance.sources.reading.reader import Match
from surveillance.sources.reading.table import Table

from . import hourly

STAMP_HEADINGS = [
    *("time", "datetime", "timestamp", "start", "start_time", "local_time", "datetime_local"),
    *("standard_time", "utc", "time_utc", "datetime_utc", "timestamp_utc"),
]
HOUR = Column("hour", Text(), ["time", "time_of_day"], offered=False)
STANDARD = "standard"
_MIDNIGHT = r"(?i)[T ](?:00?:00|12:00(?::00)? ?a)"
_OFFSET = r"(?i):\d\d.*(?:z|utc|gmt|[+-]\d\d(?::?\d\d)?)$"


class DailyOrHourly(Reader):
    def read(self, table: Table, match: Match, options: Options) -> Reading:
        cells = {column.name: table.columns[at] for column, at in match.columns}
        daily = [(column, at) for column, at in match.columns if column is not HOUR]
        hours = cells["hour"] if cells.get("hour", cells["date"]) is not cells["date"] else None
        stamps = _joined(cells["date"], hours) if hours else _stamps(cells["date"])
        is_called_time = simplify(cells["date"].heading) in map(simplify, STAMP_HEADINGS)
        if not _is_hourly(stamps, cells, is_called_time or bool(hours)):
            return super().read(table, replace(match, columns=daily), options)

        codes, texts = pd.factorize(stamps)
        stamped = Cells(cells["date"].heading, pa.array(texts.tolist(), pa.string()), codes)
        kept = [(column, cells[column.name]) for column, _ in daily if column.name != "date"]
        kept += [(Column("start", Instant(), required=True), stamped)]
        kept += [(Column("local", Text()), stamped)]
        table = replace(table, columns=[each for _, each in kept])
        columns = [(column, at) for at, (column, _) in enumerate(kept)]
        rows = self.parse(table, replace(match, columns=columns), options)
        for step in self.steps:
            step(rows)
        rows.finish()  # a file with no usable row is refused before any question
        hourly.check_length(rows.frame)
        zone = _to_utc(rows)
        del rows.frame["local"]
        rows.settle_repeats(
            [name for name in ("location", "pollutant", "site", "start") if name in rows.frame]
        )
        reading = rows.finish()
        reading.notes.append("Each time is taken as the start of its reading.")
        frame = reading.frame
        return hourly.by_day(reading, rows, frame.assign(site=frame.get("site", "")), zone)


def _texts(cells: Cells) -> pd.Series:
    return pd.Series(cells.texts.take(cells.codes), dtype="str")


def _stamps(cells: Cells) -> pd.Series:
    """A spreadsheet's serial numbers are written out, since their fraction is a time of day."""
    texts = _texts(cells)
    serials = texts[texts.str.fullmatch(r"[2-7]\d{4}[.,]\d+")].str.replace(",", ".").astype(float)
    moments = pd.Timestamp("1899-12-30") + pd.to_timedelta(serials, "D").dt.round("min")
    return texts.mask(texts.index.isin(serials.index), moments.dt.strftime("%F %H:%M"))


def _joined(days: Cells, hours: Cells) -> pd.Series:
    """From a column of days, and one of times or whole hours."""
    clocks = _texts(hours).str.replace(r"^(\d\d?)(\d\d)$", r"\1:\2", regex=True)
    whole = pd.to_numeric(clocks.str.extract(r"^(\d\d?)(?:\.0|(?::00)*)$")[0])
    if whole.max() == 24 and whole.min() > 0:  # hours 1 to 24 are named by their end
        whole -= 1
    clocks = clocks.mask(whole.notna(), whole.map("{:.0f}:00".format))
    joined = _texts(days).str.replace(CLOCK_AFTER_DAY, "", regex=True) + " " + clocks
    return joined.mask(clocks == "", "")


def _is_hourly(stamps: pd.Series, cells: dict[str, Cells], is_called_time: bool) -> bool:
    """Under the heading “date”, a time of day counts only if a monitor has several in a day."""
    if not (stamps.str.contains(CLOCK_AFTER_DAY) & ~stamps.str.contains(_MIDNIGHT)).any():
        return False
    series = {key: cells[key].codes for key in ("location", "pollutant", "site") if key in cells}
    times = pd.DataFrame(series | {"at": stamps}).drop_duplicates()
    days = times.assign(at=times["at"].str.replace(CLOCK_AFTER_DAY, "", regex=True))
    return is_called_time or bool(days.duplicated().any())


def _to_utc(rows: Rows) -> ZoneInfo | None:
    """The monitors' zone, or None if the times are in their standard time already."""
    frame, options = rows.frame, rows.options
    heading = simplify(rows.cells["start"].heading)
    in_utc = frame["local"].str.contains(_OFFSET) | ("utc" in heading)
    if in_utc.any():
        zone = hourly.zone_of(frame[in_utc], options, "The times are not in this site's time zone.")
    elif options.local_zone == STANDARD or STANDARD in heading:
        return None
    else:
        zone = hourly.ask_zone(options.local_zone or options.time_zone or "UTC", "")
    # Of the hour that comes twice in autumn, the first is in summer time.
    is_first = ~frame.filter(["location", "pollutant", "site", "start"]).duplicated()
    on_the_wall = frame["start"].dt.tz_localize(zone, np.asarray(is_first), "shift_forward")
    starts = frame["start"].where(in_utc, on_the_wall.dt.tz_convert(None))
    if in_utc.any() or options.local_zone:
        frame["start"] = starts
        return zone
    if (hourly.standard_times(starts, zone) == frame["start"]).all():
        return None
    raise Question(
        "The times have no UTC offset. Say whether they move with summer time, or head their "
        "column “standard_time”.",
        "local_zone",
        {zone.key: f"Clock time in {zone.key}", STANDARD: "Standard time all year"},
    )
