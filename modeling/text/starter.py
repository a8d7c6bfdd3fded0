"""The examples that ship with the product, so that it works before anyone has labelled a post.

They are invented: model-written and model-labelled.
"""

import tomllib
from importlib.resources import files

import pandas as pd

from modeling.text.catalog import TASKS


def starter_examples(task: str) -> pd.DataFrame:
    """Columns: text, origin, about, and the task's labels as 0 and 1."""
    rows = []
    for name in (task, "ordinary"):
        content = tomllib.loads(
            files("modeling.text").joinpath("examples", f"{name}.toml").read_text(encoding="utf-8")
        )
        for group in content["groups"]:
            labels = {label: int(label in group["labels"]) for label in TASKS[task]}
            rows += [
                {"text": post, "origin": content["origin"], "about": group["about"], **labels}
                for post in group["posts"].splitlines()
            ]
    return pd.DataFrame(rows)
