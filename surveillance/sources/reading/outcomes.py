"""What reading a file takes and gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Literal

import pandas as pd


@dataclass(frozen=True)
class Layout:
    """A table that could be read in another way, if somebody said what its columns hold."""

    samples: dict[str, list[str]]  # by column, its first few values, and "" if most are empty
    mapping: dict[str, Any] = field(default_factory=dict)  # the options that it was read with
    is_recalled: bool = False  # they were remembered from an earlier file


class Refusal(Exception):
    """The file can't be understood. The message names the cause and the fix."""

    layout: Layout | None = None


class Unrecognised(Refusal):
    """The file is of no format that we read."""


class UnknownTable(Unrecognised):
    """It is a table all the same, which a mapping of its columns could make readable."""


class Question(Refusal):
    """Setting `option` to one of `choices`, or to any text if there are none, settles the file."""

    def __init__(
        self,
        message: str,
        option: str,
        choices: Mapping[str, str],
        proposal: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(message, option, choices)
        self.option = option
        self.choices = dict(choices)
        self.proposal = proposal  # for a table of no known format, the options that may read it

    def __str__(self) -> str:
        return self.args[0]


@dataclass(frozen=True)
class Options:
    """The user's answers to questions, and what a reader needs to know of the site."""

    date_order: Literal["dmy", "mdy"] | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None  # of text that is not Unicode
    unit: str | None = None
    place: str | None = None
    weeks: Literal["mmwr", "iso"] | None = None
    local_zone: str | None = None  # of monitors whose file gives hours in UTC
    site: str | None = None
    sheet: str | None = None
    # For a table of no known format: its data set, by heading what a column holds ("" for nothing
    # of use), and the values that are the same in every row.
    kind: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    values: Mapping[str, str] = field(default_factory=dict)
    # Those options as earlier files were read with them, by the fingerprint of their header.
    remembered: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    named_by: str | None = None  # the property that names the areas of a map
    time_zone: str | None = None
    today: date | None = None  # later dates are mistakes
    private: frozenset[str] = frozenset()  # the data sets whose bad values aren't quoted
    # The places outside the gazetteer that have weekly data and no daily data, by their keys.
    weekly_places: frozenset[str] = frozenset()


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
    # The values are on a scale of this download's own, as those of Google Trends are.
    relative: bool = False
    source: str = ""  # where the values belong, unless the user names a source
    # The latitude and longitude of each location, if the file shows them.
    positions: dict[str, tuple[float, float]] = field(default_factory=dict)
    # The file's other data sets. This reading holds the problems and notes of them all.
    companions: list["Reading"] = field(default_factory=list)
    is_companion: bool = False
    layout: Layout | None = None

    @property
    def parts(self) -> list["Reading"]:
        return [self, *self.companions]

    def as_companion(self) -> "Reading":
        return replace(self, companions=[], is_companion=True)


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
