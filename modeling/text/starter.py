"""The examples that ship with the product, so that it works before anyone has labelled a post.

They are invented: model-written and model-labelled. A task reads every file in `examples` whose
name starts with its own, and the ordinary posts.
"""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

import pandas as pd

from modeling.text.catalog import TASKS


def starter_examples(task: str) -> pd.DataFrame:
    """Columns: text, language, origin, second_encoder, and the task's labels as 0 and 1."""
    return pd.DataFrame(
        {
            "text": post,
            "language": file["language"],
            "origin": file["origin"],
            "second_encoder": file.get("second_encoder", False),
            **{label: int(label in group["labels"]) for label in TASKS[task]},
        }
        for file in _files(task)
        for group in file["groups"]
        for post in group["posts"].splitlines()
    )


def starter_cues(task: str) -> list[str]:
    """How the words start that make a post worth a close reading."""
    return [cue for file in _files(task) for cue in file.get("cues", [])]


@cache
def _files(task: str) -> list[dict[str, Any]]:
    folder = files("modeling.text") / "examples"
    others = sorted(path.name for path in folder.iterdir() if path.name.startswith(f"{task}_"))
    return [
        tomllib.loads((folder / name).read_text(encoding="utf-8"))
        for name in (f"{task}.toml", "ordinary.toml", *others)
    ]
