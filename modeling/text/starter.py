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

FEWEST_FOR_THE_SVM = 500  # examples in a language; with fewer, it hardly beats guessing


def starter_examples(task: str) -> pd.DataFrame:
    """Columns: text, language, origin, the labels (0 or 1), and two flags.

    An `extra` example serves until the user has many. A `scarce` one's language has few examples.
    """
    rows = pd.DataFrame(
        {
            "text": post,
            "language": file["language"],
            "origin": file["origin"],
            "extra": group.get("extra", file.get("extra", False)),
            **{label: int(label in group["labels"]) for label in TASKS[task]},
        }
        for file in _files(task)
        for group in file["groups"]
        for post in group["posts"].splitlines()
    )
    return rows.assign(scarce=rows.groupby("language").text.transform("size") < FEWEST_FOR_THE_SVM)


def starter_cues(task: str, *, extra: bool) -> list[str]:
    """How the words start that make a post worth a close reading."""
    used = [file for file in _files(task) if extra or not file.get("extra")]
    return [cue for file in used for cue in file.get("cues", [])]


@cache
def _files(task: str) -> list[dict[str, Any]]:
    folder = files("modeling.text") / "examples"
    others = sorted(path.name for path in folder.iterdir() if path.name.startswith(f"{task}_"))
    return [
        tomllib.loads((folder / name).read_text(encoding="utf-8"))
        for name in (f"{task}.toml", "ordinary.toml", *others)
    ]
