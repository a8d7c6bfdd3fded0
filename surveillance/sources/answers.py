"""The answers that settle an ambiguous file. Commands and the API take the same ones."""

from collections.abc import Sequence
from dataclasses import dataclass

from surveillance.sources.reading.encodings import ENCODINGS


@dataclass(frozen=True)
class Answer:
    help: str
    choices: Sequence[str] = ()  # with none, any short text


# By their names in `reading.Options`.
ANSWERS = {
    "date_order": Answer("how to read 01/02/2024", ["dmy", "mdy"]),
    "decimal": Answer("the decimal mark in 1,234", [".", ","]),
    "weeks": Answer("whether weeks start on Sunday or Monday", ["mmwr", "iso"]),
    "encoding": Answer("of text that is not Unicode", list(ENCODINGS)),
    "unit": Answer("of values that state none, such as ppb or F"),
    "place": Answer("of a file that names none, such as Chicago"),
    "site": Answer("the monitor, in a file that names none"),
    "local_zone": Answer("of hourly monitors, or “standard” for no summer time"),
    "sheet": Answer("the one to read, in a workbook"),
    "named_by": Answer("the property that names a map's boundaries"),
}
