"""Files of texts to learn from or to classify: our tidy format, and NTCIR-13 MedWeb's sheets."""

from dataclasses import replace

from modeling.text.catalog import ALL_LABELS, language_code
from surveillance.posts.readers import AUTHOR
from surveillance.sources.reading import (
    Choice,
    Column,
    Flag,
    Identifier,
    Label,
    Reader,
    Refusal,
    Rows,
    Text,
)
from surveillance.sources.reading.cells import Cells, rewrite
from surveillance.sources.reading.columns import Context, Parsed

MEDWEB_ID = r"^(\d+)(ja|en|zh)$"  # the number is the same in each language


class Mark(Flag):
    """MedWeb writes p for positive, and n."""

    def parse(self, cells: Cells, context: Context) -> Parsed:
        texts = rewrite(cells.texts, "^[pP]$", lambda text: "1")
        return super().parse(replace(cells, texts=texts), context)


def _need_text(rows: Rows) -> None:
    if "text" not in rows.frame:
        raise Refusal("The file has no column “text”. Add it, or rename the one with the texts.")


def _settle_languages(rows: Rows) -> None:
    by_id = rows.frame["id"].str.extract(MEDWEB_ID)[1]
    if "language" not in rows.frame and by_id.notna().all():
        rows.frame["language"] = by_id
    for name in rows.frame.columns.intersection(["language", "translated_from"]):
        rows.frame[name] = rows.frame[name].map(language_code).astype("str")


def _need_source_of_translation(rows: Rows) -> None:
    """Or a translation would pass for the language's own text, and be tested on."""
    if "translator" in rows.frame:
        unknown = (rows.frame.translator != "") & (rows.frame.get("translated_from", "") == "")
        rows.reject(unknown, "translator", "a translation also needs the column translated_from")


TEXT = Column("text", Text(), aliases=["post", "tweet", "message", "content"])
OTHERS = [
    Column("id", Identifier(), aliases=["post_id", "tweet_id"], required=True),
    Column("language", Label(lower=True), aliases=["lang"]),
    *(Column(label, Mark()) for label in ALL_LABELS),
]

# Its text is not `required`, which would reject an empty one: every id gets an answer.
TEXTS = Reader(
    dataset="texts",
    label="texts",
    columns=[*OTHERS[:1], TEXT, *OTHERS[1:]],
    key=["id"],
    steps=[_need_text, _settle_languages],
)

LABELLED = Reader(
    dataset="texts",
    label="labelled texts",
    columns=[
        *OTHERS,
        replace(TEXT, required=True),
        Column("split", Choice({"train": ["training"], "test": ["testing"]})),
        Column("translated_from", Label(lower=True)),
        Column("translator", Label()),
    ],
    key=["id", "language", "translator", "text"],
    measures=ALL_LABELS,
    # With authors they are posts, whose text is not kept.
    foreign=[AUTHOR.name, *AUTHOR.aliases],
    steps=[_settle_languages, _need_source_of_translation],
)
