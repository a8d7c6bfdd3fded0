"""Files of texts to classify, with or without labels."""

from modeling.text.catalog import TASKS
from surveillance.sources.reading import (
    Column,
    Flag,
    Identifier,
    Label,
    Reader,
    Refusal,
    Rows,
    Text,
)


def _need_text(rows: Rows) -> None:
    if "text" not in rows.frame:
        raise Refusal("The file has no column “text”. Add it, or rename the one with the texts.")


TEXTS = Reader(
    dataset="texts",
    label="texts",
    columns=[
        Column("id", Identifier(), aliases=["post_id", "tweet_id"], required=True),
        # Not `required`, which would reject an empty text: every id gets an answer.
        Column("text", Text(), aliases=["post", "tweet", "message", "content"]),
        Column("language", Label(lower=True), aliases=["lang"]),
        *(Column(label, Flag()) for labels in TASKS.values() for label in labels),
    ],
    key=["id"],
    steps=[_need_text],
)

READERS = [TEXTS]
