"""Backtests on files: no database and no account, but the site's own readers and models."""

import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any

import pandas as pd
from django.conf import settings

from modeling.progress import Progress
from modeling.recipes import Scores
from modeling.registry import Registry
from surveillance.errors import Declined
from surveillance.sources import command_line
from surveillance.sources.reading import Options, Reader, Refusal, read

Arguments = dict[str, Any]
Result = tuple[pd.DataFrame, Mapping[str, Scores]]
"""The rows to write, and a line of scores for each model that was run."""


@dataclass(frozen=True)
class Backtest:
    name: str
    help: str
    add_arguments: Callable[[ArgumentParser], None]
    run: Callable[[Arguments, Progress], Result]


backtests = Registry[Backtest]()


def add_window(parser: ArgumentParser) -> None:
    parser.add_argument("--from", dest="start", type=day, required=True, metavar="DATE")
    parser.add_argument("--to", dest="end", type=day, required=True, metavar="DATE")


def day(text: str) -> pd.Timestamp:
    try:
        return pd.Timestamp(date.fromisoformat(text))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a date such as 2024-01-31") from None


def comma_separated(text: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in text.split(",") if part.strip())


def read_file(path: Any, readers: Sequence[Reader], dataset: str, given: Arguments) -> pd.DataFrame:
    """The file's good rows. What is left out is listed on standard error."""
    options = Options(time_zone=settings.TIME_ZONE, **command_line.answers(given))
    try:
        reading = read(command_line.file_content(path), readers, options)
    except Refusal as refusal:
        raise Declined(f"{path}: {command_line.explain(refusal)}") from refusal
    frames = {part.dataset: part.frame for part in reading.parts}
    if dataset not in frames:
        raise Declined(f"{path} holds {' and '.join(frames)}, where {dataset} is needed.")
    if reading.problem_count:
        problems = [asdict(problem) for problem in reading.problems]
        lines = command_line.problem_lines(problems, reading.problem_count)
        print(f"{path}:", *lines, sep="\n", file=sys.stderr)
    return frames[dataset].reset_index(drop=True)


def relabel(labels: pd.Series, like: Sequence[str], key: Callable[[str], str]) -> pd.Series:
    """Spell each place as another file does, so that "Region 4" meets "HHS4"."""
    spelling = {key(label): label for label in like}
    return labels.map({label: spelling.get(key(label), label) for label in labels.unique()})
