"""Numbers, with either decimal mark."""

import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import Cells, matches, rewrite, to_numpy
from .columns import MISSING, Context, Parsed
from .outcomes import Question

_MARKS = {".": "Decimal point: 1,234.5", ",": "Decimal comma: 1.234,5"}
_SCALES = {"percent": "Percentages: 0.5 is 0.5%", "fraction": "Fractions: 0.5 is 50%"}
_OTHER_MARK = {".": ",", ",": "."}
_ACCOUNTANTS_MINUS = re.compile(r"^(?:\(([\d.,]+)\)|([\d.,]+)-)$")


@dataclass(frozen=True)
class Number:
    low: float = -math.inf
    high: float = math.inf
    whole: bool = False
    percent: bool = False
    # Texts that stand for a number, such as “<1”, written without spaces.
    words: Mapping[str, float] = field(default_factory=dict)
    # Numbers that stand for no number, such as -999.
    missing: tuple[float, ...] = ()

    def parse(self, cells: Cells, context: Context) -> Parsed:
        texts = _plain(cells.texts)
        values = self._settle_mark(texts, cells, context)
        unreadable = ~np.isfinite(values)
        others = texts.filter(unreadable)
        values[unreadable] = [
            self.words.get(text.replace(" ", ""), np.nan) for text in others.to_pylist()
        ]
        unreadable[unreadable] = np.isnan(values[unreadable]) & ~matches(others, MISSING)
        values[unreadable | np.isin(values, self.missing)] = np.nan
        if self.percent and context.table.grid.may_hold_fractions:
            values = _as_percent(values, cells, context)
        impossible = ~np.isnan(values) & ~self._allows(values)
        values[impossible] = np.nan
        mark = {".": " with a decimal point", ",": " with a decimal comma", None: ""}
        return Parsed(
            values,
            {f"not a number{mark[context.options.decimal]}": unreadable, self._rule: impossible},
        )

    def _settle_mark(self, texts: pa.Array, cells: Cells, context: Context) -> np.ndarray:
        if context.options.decimal:
            return _read(texts, context.options.decimal)
        if context.table.grid.expects_decimal_point and not context.habit(Number, _any_comma):
            return _read(texts, ".")
        by_mark = {mark: _read(texts, mark) for mark in _MARKS}
        point, comma = by_mark.values()
        values = np.where(np.isnan(point), comma, point)
        unclear = ~np.isnan(point) & ~np.isnan(comma) & (point != comma)
        if unclear.any():
            marks = context.habit(Number, _marks_in_use)
            if len(marks) != 1:
                marks = [mark for mark in _MARKS if self._allows(by_mark[mark][unclear]).any()]
            if len(marks) > 1:
                first = unclear.argmax()
                raise Question(
                    f"{context.locate_first(cells, unclear)} could be {point[first]:g} or "
                    f"{comma[first]:g}. Say which decimal mark the file uses.",
                    "decimal",
                    _MARKS,
                )
            if marks:
                values[unclear] = by_mark[marks[0]][unclear]
        return values

    def _allows(self, values: np.ndarray) -> np.ndarray:
        in_range = (values >= self.low) & (values <= self.high)
        return in_range & (values == np.round(values)) if self.whole else in_range

    @property
    def _rule(self) -> str:
        noun = "a whole number" if self.whole else "a number"
        if math.isinf(self.high):
            return f"must be {noun} of {self.low:,.10g} or more"
        return f"must be {noun} from {self.low:,.10g} to {self.high:,.10g}"


def _plain(texts: pa.Array) -> pa.Array:
    """Without percent signs, full-width digits, odd spaces and other ways to write a minus."""

    def respell(text: str) -> str:
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
        return _ACCOUNTANTS_MINUS.sub(r"-\1\2", text.strip("%° ") or text)

    return rewrite(texts, r"[^ -~]|%|^\(|\d-$", respell)


def _read(texts: pa.Array, mark: str) -> np.ndarray:
    """Each text as a number with this decimal mark, or NaN if it is none."""
    grouping = f"[{_OTHER_MARK[mark]} ']"
    whole = rf"(\d+|[1-9]\d{{0,2}}({grouping}\d{{3}})+)"
    pattern = rf"^[+-]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d{{1,3}})?$"
    numbers = pc.if_else(pc.match_substring_regex(texts, pattern), texts, None)
    for old, new in [(_OTHER_MARK[mark], ""), (" ", ""), ("'", ""), (",", ".")]:
        numbers = pc.replace_substring(numbers, old, new)
    return to_numpy(numbers.cast(pa.float64())) + 0.0  # a copy, in which -0 is 0


def _any_comma(texts: pa.Array) -> bool:
    return bool(matches(texts, r"^[^a-zA-Z]*,\d").any())


def _marks_in_use(texts: pa.Array) -> list[str]:
    """The decimal marks that some number can only be read with."""
    texts = _plain(texts)
    fits = {mark: ~np.isnan(_read(texts, mark)) for mark in _MARKS}
    return [mark for mark in _MARKS if (fits[mark] & ~fits[_OTHER_MARK[mark]]).any()]


def _as_percent(values: np.ndarray, cells: Cells, context: Context) -> np.ndarray:
    if (values > 1).any() or not (values > 0).any() or context.options.unit == "percent":
        return values
    if context.options.unit == "fraction":
        return np.round(values * 100, 12)
    raise Question(
        f"{context.locate_first(cells, values > 0)} may be a fraction that Excel shows as a "
        "percentage. Say which the column holds.",
        "unit",
        _SCALES,
    )
