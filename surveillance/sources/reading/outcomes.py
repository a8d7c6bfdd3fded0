"""What reading a file takes and gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd


class Refusal(Exception):
    """The file can't be understood. The message names the cause and the fix."""


class Question(Refusal):
    """The file can be read in several ways; setting `option` to one of `choices` settles it."""

    def __init__(self, message: str, option: str, choices: Mapping[str, str]) -> None:
        super().__init__(message, option, choices)
        self.option = option
        self.choices = dict(choices)

    def __str__(self) -> str:
        return self.args[0]


@dataclass(frozen=True)
class Options:
    """The user's answers to questions."""

    date_order: Literal["dmy", "mdy"] | None = None
    decimal: Literal[".", ","] | None = None
    unit: str | None = None
    time_zone: str | None = None


@dataclass(frozen=True)
class Problem:
    """A value that was left out, and with it the whole row unless `row_kept`."""

    line: int
    column: str
    value: str
    cause: str
    row_kept: bool = False

    def __str__(self) -> str:
        return f"{locate(self.line, self.column, self.value)}: {self.cause}"


@dataclass
class Reading:
    """A file's good rows, indexed by their line in it, and what was wrong with the rest."""

    dataset: str
    frame: pd.DataFrame
    problems: list[Problem] = field(default_factory=list)
    problem_count: int = 0
    rejected: int = 0
    notes: list[str] = field(default_factory=list)
    # By column, the kept lines whose value is missing because it was bad, not because it was empty.
    blanked: dict[str, pd.Index] = field(default_factory=dict)


def locate(line: int, column: str = "", value: str = "") -> str:
    """The start of a message about one cell."""
    parts = [f"Line {line}", column and f"column {quote(column)}", value and quote(value)]
    return ", ".join(part for part in parts if part)


def quote(text: str) -> str:
    return f"“{shorten(text)}”"


def shorten(text: str, length: int = 80) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def quote_some(texts: Sequence[str], most: int = 8) -> str:
    listed = ", ".join(map(quote, texts[:most]))
    return listed if len(texts) <= most else f"{listed} and {len(texts) - most:,} more"
