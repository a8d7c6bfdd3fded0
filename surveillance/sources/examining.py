"""What a file holds, and what it would do to what is stored. Nothing here writes."""

import re
from dataclasses import asdict, replace
from itertools import islice
from typing import Any

import pandas as pd
from django.conf import settings
from django.utils import timezone
from django.utils.formats import date_format

from surveillance.sources import mappings, places
from surveillance.sources.datasets import REVISIONS_SHOWN, Changes, all_readers, datasets
from surveillance.sources.reading import Options, Reading, UnknownTable, read, write_csv
from surveillance.sources.reading.outcomes import quote_some, shorten

SAMPLE_ROWS = 5
COUNTS = ("new", "changed", "unchanged")
DATE_COLUMNS = ("week_ending", "date", "received_at", "time")
UNKNOWN = "The table is of no known format."


def preview(content: bytes, file_name: str, options: dict[str, Any]) -> dict[str, Any]:
    """The report that importing the file would give."""
    return compare(understand(content, options), file_name, options)[1]


def understand(content: bytes, options: dict[str, Any]) -> Reading:
    given = Options(
        time_zone=settings.TIME_ZONE,
        today=timezone.localdate(),
        private=frozenset(dataset.name for dataset in datasets if dataset.private),
        weekly_places=places.weekly_only(),
        remembered={key: each.options for key, each in mappings.in_force().items()},
        **{name: value for name, value in options.items() if name != "source"},
    )
    try:
        return read(content, all_readers(), given)
    except UnknownTable as refusal:
        if not refusal.layout:
            raise
        why = str(refusal) if refusal.layout.mapping else UNKNOWN
        raise mappings.ask(why, refusal.layout) from refusal


def compare(
    reading: Reading, file_name: str, options: dict[str, Any]
) -> tuple[dict[str, Changes], dict[str, Any]]:
    changes = {
        part.dataset: datasets[part.dataset].store.compare(
            part, source=options.get("source") or part.source, file_name=file_name
        )
        for part in reading.parts
    }
    if reading.layout and reading.layout.is_recalled:
        reading.notes.insert(
            0, mappings.check_recalled(reading.layout, changes, file_name, options)
        )
    parts = [describe(part, changes[part.dataset]) for part in reading.parts]
    private = any(datasets[name].private for name in changes)
    problems = [replace(each, value="") if private else each for each in reading.problems]
    report = {
        **{count: sum(part[count] for part in parts) for count in COUNTS},
        "parts": parts,
        "rejected": reading.rejected,
        "problem_count": reading.problem_count,
        "problems": [asdict(problem) for problem in problems],
        "notes": reading.notes + [note for each in changes.values() for note in each.notes],
    }
    return changes, report


def describe(part: Reading, changes: Changes) -> dict[str, Any]:
    dataset = datasets[part.dataset]
    sample = part.frame.head(0 if dataset.private else SAMPLE_ROWS)
    revisions = islice(changes.revisions, 0 if dataset.private else REVISIONS_SHOWN)
    return {
        "dataset": dataset.name,
        "label": dataset.label,
        "unit": dataset.store.unit,
        **{count: getattr(changes, count) for count in COUNTS},
        "columns": list(part.frame.columns),
        "sample": write_csv(sample).decode(),
        "revisions": [[as_text(cell) for cell in revision] for revision in revisions],
        "covers": coverage(part.frame),
    }


def as_text(value: object) -> str:
    return "" if pd.isna(value) else shorten(re.sub(r"(\.0| 00:00:00)$", "", str(value)))


def coverage(rows: pd.DataFrame) -> str:
    """Its places and dates, in which a wrong file or a misread date shows at a glance."""
    said = []
    if "location" in rows:
        said.append(quote_some(list(rows["location"].unique()), 3))
    if dated := [name for name in DATE_COLUMNS if name in rows and rows[name].notna().any()]:
        days = dict.fromkeys(date_format(day.date()) for day in rows[dated[0]].agg(["min", "max"]))
        said.append(" to ".join(days))
    return ", ".join(said)
