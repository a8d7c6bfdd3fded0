"""What the commands that read files share."""

import shlex
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from surveillance.sources.answers import ANSWERS
from surveillance.sources.reading import MAX_FILE_BYTES, Question, Refusal
from surveillance.sources.reading.limits import MAX_LABEL_CHARACTERS

PROBLEMS_SHOWN = 20


def add_answer_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("answers, for a file that is ambiguous")
    for name, answer in ANSWERS.items():
        group.add_argument(
            flag(name), type=short_text, choices=answer.choices or None, help=answer.help
        )


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def add_mapping_options(parser: ArgumentParser, kinds: list[str]) -> None:
    group = parser.add_argument_group("for a table of no known format; remembered by its header")
    group.add_argument("--as", dest="kind", choices=kinds, help="what it holds")
    repeated: dict[str, Any] = {"action": "append", "default": []}
    group.add_argument(
        "--column",
        type=lambda text: pair(text, text.rpartition("=")),
        metavar="HEADING=NAME",
        help="what a column holds, such as Woche=week_ending; with no name it is ignored",
        **repeated,
    )
    group.add_argument(
        "--set",
        type=lambda text: pair(text, text.partition("=")),
        metavar="NAME=VALUE",
        help="what is the same in every row, such as pollutant=O3",
        **repeated,
    )


def pair(text: str, parts: tuple[str, str, str]) -> tuple[str, str]:
    if not (parts[0] and parts[1]):
        raise ArgumentTypeError(f"{text!r} needs a name, then =, then a value")
    return parts[0].strip(), parts[2].strip()


def mapping(options: dict[str, Any]) -> dict[str, Any]:
    given = {
        "kind": options["kind"],
        "columns": dict(options["column"]),
        "values": dict(options["set"]),
    }
    return {name: value for name, value in given.items() if value}


def as_flags(proposal: Mapping[str, Any]) -> str:
    words = ["--as", proposal["kind"]]
    for option, pairs in (("--column", "columns"), ("--set", "values")):
        for left, right in proposal.get(pairs, {}).items():
            words += [option, f"{left}={right}"]
    return shlex.join(words + (["--place", proposal["place"]] if proposal.get("place") else []))


def short_text(text: str) -> str:
    if len(text) > MAX_LABEL_CHARACTERS:
        raise ArgumentTypeError(f"a name has at most {MAX_LABEL_CHARACTERS} characters")
    return text


def answers(options: dict[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in ANSWERS if options[name]}


def file_content(path: Path) -> bytes:
    """At most one byte past the limit, which is enough for the reader to refuse it."""
    with path.open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)


def explain(refusal: Refusal) -> str:
    """Its message and, for a question, the flags that would answer it."""
    if not isinstance(refusal, Question):
        return str(refusal)
    if refusal.proposal:
        return (
            f"{refusal} Say what it holds, with --set NAME=VALUE for what it lacks. "
            f"A first guess: {as_flags(refusal.proposal)}"
        )
    name = flag(refusal.option)
    ways = (f"{name} {shlex.quote(value)} ({label})" for value, label in refusal.choices.items())
    return f"{refusal} Add {' or '.join(ways) or f'{name} NAME'}."


def problem_lines(problems: list[dict[str, Any]], total: int) -> list[str]:
    lines = [
        f"  line {problem['line']}, {problem['column']} {problem['value']!r}: {problem['cause']} "
        f"({'field' if problem['row_kept'] else 'row'} left out)"
        for problem in problems[:PROBLEMS_SHOWN]
    ]
    return lines + [f"  and {total - len(lines):,} more"] * (total > len(lines))
