"""The examples that ship with the product, so that it works before anyone has labelled a post.

They are invented: model-written and model-labelled.
"""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

import pandas as pd

from modeling.text.catalog import TASKS

# The symptom examples are in English alone, so that any other language tests zero-shot transfer.
FILES = {
    "foodborne": ("foodborne", "ordinary", "foodborne_languages"),
    "symptoms": ("symptoms", "ordinary", "symptoms_more"),
}


def starter_examples(task: str) -> pd.DataFrame:
    """Columns: text, language, origin, the labels (0 or 1), and `extra`.

    An extra example serves until the user has many of their own.
    """
    return pd.DataFrame(
        {
            "text": post,
            "language": file["language"],
            "origin": file["origin"],
            "extra": file.get("extra", False),
            **{label: int(label in group["labels"]) for label in TASKS[task]},
        }
        for file in map(_read, FILES[task])
        for group in file["groups"]
        for post in group["posts"].splitlines()
    )


def foreign_texts() -> pd.Series:
    """The few examples that are not in English."""
    return starter_examples("foodborne").query("language != 'en'").text


def foreign_wording() -> list[str]:
    """Text by which other languages are told from English."""
    return [*foreign_texts(), *_read("common_words")["words"].values()]


def starter_cues(task: str) -> list[str]:
    """How the words start that make a post worth a close reading."""
    return [cue for name in FILES[task] for cue in _read(name).get("cues", [])]


@cache
def _read(name: str) -> dict[str, Any]:
    path = files("modeling.text") / "examples" / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))
