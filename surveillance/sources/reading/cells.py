"""Columns of text in which each distinct value is held, and so parsed, once."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# Spreadsheets run text that starts like this as a formula, unless an apostrophe comes first.
# Apostrophes already there count too, so that adding one and taking one off are exact inverses.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff]")
_MAY_NEED_CLEANING = r"[^ -~]|^[ '=]| $"
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports stop Excel from dropping leading zeros


@dataclass(frozen=True)
class Cells:
    """One column of a file: row `i` holds `texts[codes[i]]`."""

    heading: str
    texts: pa.Array
    codes: np.ndarray

    def __getitem__(self, row: int) -> str:
        return self.texts[int(self.codes[row])].as_py()

    def equal_to(self, text: str) -> np.ndarray:
        return to_numpy(pc.equal(self.texts, text))[self.codes]

    def matching(self, pattern: str) -> np.ndarray:
        return matches(self.texts, pattern)[self.codes]

    def keep(self, rows: np.ndarray) -> "Cells":
        """Only these rows, and only their texts, so that no other sways how they are read."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.texts)) > 0
        renumbered = (np.cumsum(used) - 1).astype(codes.dtype)
        return Cells(self.heading, self.texts.filter(used), renumbered[codes])

    def emptied(self) -> "Cells":
        return Cells(self.heading, pa.array([""]), np.zeros(len(self.codes), np.int8))


def combine(first: Cells, second: Cells, join: Callable[[str, str], str]) -> Cells:
    """Two columns as one, under the first one's heading."""
    pairs, codes = np.unique(
        first.codes.astype(np.int64) * len(second.texts) + second.codes, return_inverse=True
    )
    left, right = np.divmod(pairs, len(second.texts))
    texts = map(join, first.texts.take(left).to_pylist(), second.texts.take(right).to_pylist())
    return Cells(first.heading, pa.array(texts, pa.string()), codes)


def clean(text: str) -> str:
    """The text that a person sees in a cell."""
    if text.isascii() and text.isprintable() and not text.startswith(("'", " ", "=")):
        return text.rstrip()
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    text = text.replace("\r\n", "\n").replace("\N{NO-BREAK SPACE}", " ").strip()
    if kept := _KEPT_AS_TEXT.fullmatch(text):
        return kept[1].strip()
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def clean_all(texts: pa.Array) -> pa.Array:
    return rewrite(texts, _MAY_NEED_CLEANING, clean)


def rewrite(texts: pa.Array, pattern: str, change: Callable[[str], str]) -> pa.Array:
    """Apply a slow function to the few texts in which a fast pattern is found."""
    found = pc.match_substring_regex(texts, pattern)
    changed = [change(text) for text in texts.filter(found).to_pylist()]
    return pc.replace_with_mask(texts, found, pa.array(changed, pa.string())) if changed else texts


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return to_numpy(pc.match_substring_regex(texts, pattern))


def to_numpy(array: pa.Array) -> np.ndarray:
    return array.to_numpy(zero_copy_only=False)


@lru_cache(4096)  # every reader asks about the same headings
def simplify(text: str) -> str:
    """A heading or keyword without its spelling: “Week Ending” and week_ending are one."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("%", "percent")
    return "".join(filter(str.isalnum, folded))
