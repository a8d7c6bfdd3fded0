"""Dates and times, however they are spelled."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser

from . import limits
from .cells import Cells, matches, rewrite, to_numpy
from .columns import MISSING, Context, Parsed
from .outcomes import Question, Refusal, quote

# [^ -@] stands for a letter, as Unicode's own class is slow to compile.
MONTH_ONLY = r"^(\d{4}[-/.]\d\d?|\d\d?[-/.]\d{4}|[^ -@]{3,9}\.?[- ](\d\d|\d{4}))$"
CLOCK_AFTER_DAY = r"(?:T|,? +(?:at )?)\d\d?:\d\d.*"
NUMBERED_WEEK = re.compile(
    r"(?P<year>(19|20)\d\d)[-/. ]{0,2}(?P<mark>w|wk|week|kw)? ?(?P<week>(?<!\d)\d|\d\d)",
    re.IGNORECASE,
)

_ORDERS = {"dmy": "Day first: 31/01/2024", "mdy": "Month first: 01/31/2024"}
_DAY_AND_CLOCK = r"(?s)^(?P<day>.*?)(?:(?:T|,? +(?:at )?)(?P<clock>\d\d?:\d\d.*))?$"
_YEAR_FIRST = re.compile(
    r"(\d{4})(?:[-/. 年] ?(\d\d?)[-/. 月] ?(\d\d?)[.日]?|(\d\d)(\d\d)(?:\.0)?)"
)
# With dashes, 24-01-06 could start with the year, so only there must the year be whole.
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ] ?(\d\d?)(?:[-/. ] ?(\d{4})|[/.](\d\d))")
_SERIAL = re.compile(r"[2-7]\d{4}(?:[.,]\d+)?")
_SERIAL_ZERO = datetime(1899, 12, 30)
_CLOCK = re.compile(
    r"(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?)? ?"
    r"(z|utc|gmt)? ?(?:([+-])(\d\d):?(\d\d)?)?",
    re.IGNORECASE,
)
# In German, Dutch, French, Spanish, Italian and Portuguese. Any unmistakable start will do.
_MONTHS = [
    (other, month)
    for month, others in {
        "Jan": "januar januari janvier enero gennaio janeiro",
        "Feb": "februar februari février febrero febbraio fevereiro",
        "Mar": "märz mrz maart mrt mars marzo março",
        "Apr": "april avril abril aprile",
        "May": "mai mei mayo maggio maio",
        "Jun": "juni juin junio giugno junho",
        "Jul": "juli juillet julio luglio julho",
        "Aug": "augustus août agosto",
        "Sep": "septembre septiembre settembre setembro",
        "Oct": "oktober octobre octubre ottobre outubro",
        "Nov": "novembre noviembre novembro",
        "Dec": "dezember décembre diciembre dicembre dezembro",
    }.items()
    for other in others.split()
]
_NAT = np.datetime64("NaT", "s")


@dataclass(frozen=True)
class Moment:
    """A date and time, as the clock on the wall showed it."""

    # A publisher's own order of day and month, which holds unless the file shows another.
    usual_order: str | None = None
    days_ahead: int = 1  # how far past today it may be: time zones differ, and weeks end later

    def parse(self, cells: Cells, context: Context) -> Parsed:
        days, clocks = _split(cells.texts)
        order = _settle_order(days, cells, context, self.usual_order)
        midnights = np.array(
            [_read_day(text, order) for text in days.dictionary.to_pylist()], "datetime64[s]"
        )[to_numpy(days.indices)]
        seconds, offsets = np.array([_read_clock(text) for text in clocks.dictionary.to_pylist()])[
            to_numpy(clocks.indices)
        ].T
        values = midnights + seconds.astype("timedelta64[s]")
        unreadable = np.isnat(values) & ~matches(cells.texts, MISSING)
        years = values.astype("datetime64[Y]").astype(int) + 1970
        implausible = ~np.isnat(values) & ((years < limits.FIRST_YEAR) | (years > limits.LAST_YEAR))
        values[implausible] = _NAT
        zoned = self._to_convert(seconds, offsets)
        if zoned.any():
            utc = pd.DatetimeIndex(
                values[zoned] - offsets[zoned].astype("timedelta64[s]"), tz="UTC"
            )
            values[zoned] = utc.tz_convert(_zone(context.options.time_zone)).tz_localize(None)
        today = np.datetime64(context.options.today or "NaT", "D")
        future = values >= today + self.days_ahead + 1
        values[future] = _NAT
        month = unreadable & matches(cells.texts, MONTH_ONLY)
        example = _ORDERS[order].split()[-1] if order else "2024-01-31"
        return Parsed(
            values,
            {
                f"not a date like {example}": unreadable & ~month,
                "a month, where a day is needed": month,
                f"not between {limits.FIRST_YEAR} and {limits.LAST_YEAR}": implausible,
                "in the future": future,
            },
        )

    def _to_convert(self, seconds: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        return ~np.isnan(offsets)


@dataclass(frozen=True)
class Day(Moment):
    """A date. A time of day is dropped."""

    def parse(self, cells: Cells, context: Context) -> Parsed:
        parsed = super().parse(cells, context)
        return Parsed(parsed.values.astype("datetime64[D]").astype("datetime64[s]"), parsed.faults)

    def _to_convert(self, seconds: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        # Programs write a plain date as midnight UTC, which must not become the day before.
        return ~np.isnan(offsets) & (seconds > 0)


def looks_like_a_date(text: str) -> bool:
    day = re.sub(CLOCK_AFTER_DAY, "", text)
    if _SERIAL.fullmatch(day):
        return False  # more often it is a postal code or an id
    is_week = (found := NUMBERED_WEEK.fullmatch(day)) and 0 < int(found["week"]) < 54
    return bool(is_week or _read_day(day, "dmy") or _read_day(day, "mdy"))


def _split(texts: pa.Array) -> tuple[pa.DictionaryArray, pa.DictionaryArray]:
    """A million timestamps hold few distinct days and few distinct times of day."""
    texts = rewrite(texts, "[^ -~]", lambda text: unicodedata.normalize("NFKC", text))
    parts = pc.extract_regex(texts, _DAY_AND_CLOCK)
    return parts.field("day").dictionary_encode(), parts.field("clock").dictionary_encode()


def _settle_order(
    days: pa.DictionaryArray, cells: Cells, context: Context, usual: str | None
) -> str | None:
    """Whether the day or the month comes first, in a column where that matters."""
    texts = days.dictionary.to_pylist()
    if not any(map(_YEAR_LAST.fullmatch, texts)):
        return None
    if context.options.date_order:
        return context.options.date_order
    orders = context.habit(Moment, _orders_in_use)
    if len(orders) == 1:
        return orders[0]
    if usual and not orders:
        return usual
    unclear = np.array([_read_day(text, "dmy") != _read_day(text, "mdy") for text in texts])
    if not unclear.any():
        return "dmy"
    where = context.locate_first(cells, unclear[to_numpy(days.indices)])
    doubt = "the file has dates both ways round" if orders else "the date can be read both ways"
    raise Question(
        f"{where}: {doubt}. Say whether the day or the month comes first.", "date_order", _ORDERS
    )


def _orders_in_use(texts: pa.Array) -> list[str]:
    """The orders that some date can only be read in."""
    days = filter(_YEAR_LAST.fullmatch, _split(texts)[0].dictionary.to_pylist())
    fits = {tuple(order for order in _ORDERS if _read_day(day, order)) for day in days}
    return [order for order in _ORDERS if (order,) in fits]


def _read_day(text: str, order: str | None) -> date | None:
    try:
        if found := _YEAR_FIRST.fullmatch(text):
            return date(*(int(part) for part in found.groups() if part))
        if found := _YEAR_LAST.fullmatch(text):
            first, second = int(found[1]), int(found[2])
            year = int(found[3]) if found[3] else datetime.strptime(found[4], "%y").year
            return date(year, second, first) if order == "dmy" else date(year, first, second)
        if _SERIAL.fullmatch(text):
            seconds = round(float(text.replace(",", ".")) * 86_400)
            return _SERIAL_ZERO + timedelta(seconds=seconds)
        return _read_named_month(text)
    except (ValueError, OverflowError):
        return None


def _read_named_month(text: str) -> date | None:
    text = re.sub(r"[^\W\d_]{2,}\.?", _in_english, text[:41])
    if len(text) > 40 or not re.search("(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", text):
        return None
    # dateutil fills in what the text leaves out, so a whole date is one that two defaults agree on.
    one, other = (
        parser.parse(text, default=default, ignoretz=True)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    return one if one == other else None


def _in_english(word: re.Match) -> str:
    name = word[0].casefold().rstrip(".")
    found = {month for other, month in _MONTHS if len(name) > 2 and other.startswith(name)}
    return found.pop() if len(found) == 1 else "" if name == "de" else word[0]


def _read_clock(text: str) -> tuple[float, float]:
    """Seconds since midnight (NaN if unreadable), and seconds ahead of UTC (NaN if not stated)."""
    found = _CLOCK.fullmatch(text or "0:00")
    if not found:
        return np.nan, np.nan
    hour, minute, second, offset_hours, offset_minutes = (
        int(found[group] or 0) for group in (1, 2, 3, 7, 8)
    )
    half, utc, sign = found[4], found[5], found[6]
    if hour > (12 if half else 23) or minute > 59 or second > 59 or offset_hours > 14:
        return np.nan, np.nan
    if half:
        hour = hour % 12 + (12 if half.lower() == "p" else 0)
    offset = (offset_hours * 3600 + offset_minutes * 60) * (-1 if sign == "-" else 1)
    return hour * 3600 + minute * 60 + second, offset if utc or sign else np.nan


def _zone(name: str | None) -> ZoneInfo:
    try:
        return ZoneInfo(name or "UTC")
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise Refusal(
            f"{quote(str(name))} is not a time zone. Give a name like America/New_York."
        ) from error
