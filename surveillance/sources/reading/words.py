"""Text, ids, labels and keywords."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from . import limits
from .cells import Cells, matches, rewrite, simplify, to_numpy
from .clutter import REMARK
from .columns import MISSING, Context, Parsed

_SPREADSHEET_ERROR = r"^#(N/A|NAME\?|(REF|VALUE|DIV/0|NULL|NUM)!)$"
# Digits after the apostrophe that keeps them text in Excel, or from a Japanese or Chinese keyboard.
_AS_TYPED = "^'\\d+$|[\uff10-\uff19]"
_GROUPED = r"^\d{1,3}([,. ']\d{3})+$"
_FLAGS = {"1": 1.0, "yes": 1.0, "y": 1.0, "true": 1.0, "t": 1.0}
_FLAGS |= {"0": 0.0, "no": 0.0, "n": 0.0, "false": 0.0, "f": 0.0}


@dataclass(frozen=True)
class Text:
    longest: int = limits.MAX_CELL_CHARACTERS

    def parse(self, cells: Cells, context: Context) -> Parsed:
        return _checked(cells.texts, _faults(cells.texts, self.longest))


@dataclass(frozen=True)
class Identifier:
    """Text that spreadsheets and pandas mistake for a number."""

    longest: int = limits.MAX_LABEL_CHARACTERS
    # Known to be digits alone, so any mark between thousands was added by an export.
    digits: bool = False
    # It is often absent, and then R writes NA and a database NULL.
    nullable: bool = False

    def parse(self, cells: Cells, context: Context) -> Parsed:
        texts = rewrite(cells.texts, _AS_TYPED, lambda text: normalize("NFKC", text.lstrip("'")))
        if self.nullable:
            texts = pc.if_else(_is_missing(texts), "", texts)
        if self.digits:
            texts = rewrite(texts, _GROUPED, lambda text: "".join(filter(str.isdigit, text)))
        if matches(texts, r"^(\d+\.0)?$").all():
            texts = pc.replace_substring(texts, ".0", "")
        faults = _faults(texts, self.longest)
        rounded = "rounded by a spreadsheet; format the column as text and export it again"
        faults[rounded] = matches(texts, r"^\d([.,]\d+)?[eE]\+\d+$")
        faults["an id can't hold a line break"] = matches(texts, r"[\r\n]")
        faults["a remark, not an id"] = matches(texts, REMARK.pattern)
        return _checked(texts, faults)


@dataclass(frozen=True)
class Label:
    """A name that many rows share. Spellings that differ only in form take the first one seen."""

    lower: bool = False

    def parse(self, cells: Cells, context: Context) -> Parsed:
        faults = _faults(cells.texts, limits.MAX_LABEL_CHARACTERS)
        texts = _checked(cells.texts, faults).values
        return Parsed(unify([self.spell(text) for text in texts], _fold), faults)

    def spell(self, text: str) -> str:
        return " ".join((text.lower() if self.lower else text).split())


@dataclass(frozen=True)
class Choice:
    """One of a few keywords, each given with its other spellings."""

    spellings: Mapping[str, Sequence[str]]
    categorical: bool = False

    def parse(self, cells: Cells, context: Context) -> Parsed:
        words = [self.find(text) for text in cells.texts.to_pylist()]
        unknown = (np.array(words) == "") & ~matches(cells.texts, MISSING)
        values = pd.Categorical(words) if self.categorical else pd.array(words, dtype="str")
        return Parsed(values, {f"not one of {', '.join(self.spellings)}": unknown})

    def find(self, text: str) -> str:
        """The keyword that a text spells, or nothing."""
        return self._keywords.get(simplify(text), "")

    @cached_property
    def _keywords(self) -> dict[str, str]:
        return {
            simplify(spelling): keyword
            for keyword, others in self.spellings.items()
            for spelling in (keyword, *others)
        }


@dataclass(frozen=True)
class Flag:
    """Yes or no, as 1.0 or 0.0."""

    def parse(self, cells: Cells, context: Context) -> Parsed:
        words = pc.replace_substring_regex(
            cells.texts, r"[.,]0*([eE]\+?0+)?$|[eE]\+?0+$", ""
        ).to_pylist()
        values = np.array([_FLAGS.get(normalize("NFKC", word).lower(), np.nan) for word in words])
        missing = _is_missing(cells.texts)
        return Parsed(values, {"not yes or no (1 or 0)": np.isnan(values) & ~missing})


def unify(labels: Sequence[str], key: Callable[[str], str]) -> pd.Categorical:
    """Labels with the same key all take the spelling of the first."""
    first: dict[str, str] = {}
    spelled = [first.setdefault(key(label), label) for label in labels]
    return pd.Categorical(spelled, categories=list(first.values()))


def _is_missing(texts: pa.Array) -> np.ndarray:
    """An x may be a tick or an id, as well as the mark of a missing value."""
    return matches(texts, MISSING) & ~matches(texts, "^[xX]$")


def _fold(label: str) -> str:
    return normalize("NFKC", label).lower().rstrip(".") or label


def _faults(texts: pa.Array, longest: int) -> dict[str, np.ndarray]:
    return {
        f"longer than {longest:,} characters": to_numpy(pc.utf8_length(texts)) > longest,
        "a spreadsheet's error, not a value": matches(texts, _SPREADSHEET_ERROR),
    }


def _checked(texts: pa.Array, faults: dict[str, np.ndarray]) -> Parsed:
    bad = np.logical_or.reduce(list(faults.values()))
    return Parsed(pd.array(pc.if_else(bad, "", texts), dtype="str"), faults)
