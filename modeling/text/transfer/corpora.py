"""The sets of labelled texts that the transfer study compares, and their vectors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import pandas as pd

from modeling.text.catalog import TASKS, language_name
from modeling.text.pretrained import Pretrained
from modeling.text.starter import starter_examples
from modeling.text.transfer.translation import translate

LABELS = list(TASKS["symptoms"])
STARTER = "English starter"
FEWEST_TEXTS = 20  # to learn from, or to test on


@dataclass(frozen=True)
class Corpus:
    """Texts in one language and from one origin."""

    name: str
    language: str
    rows: pd.DataFrame
    """sentence, which is the same in every language; kept_apart; the labels; and the text,
    which `embedded` replaces with the columns v0, v1, ..."""
    translated_from: str = ""
    """The name of the corpus that a machine translated."""
    translator: str = ""
    """The model that has yet to translate its texts, from `source_language`."""
    source_language: str = ""

    @property
    def train(self) -> pd.DataFrame:
        return self.rows[~self.rows.kept_apart]

    @property
    def test(self) -> pd.DataFrame:
        return self.rows[self.rows.kept_apart]


def gather(texts: pd.DataFrame, target: str) -> list[Corpus]:
    """Each language's own texts, the English starter, and the translations into the target."""
    starter = starter_examples("symptoms").assign(kept_apart=False)
    starter["sentence"] = "starter-" + starter.index.astype(str)
    corpora = list(_loaded(texts[texts.language != ""], target))
    return [*corpora, Corpus(STARTER, "en", starter)]


def _loaded(texts: pd.DataFrame, target: str) -> Iterator[Corpus]:
    for _, rows in texts.groupby(["translated_from", "translator", "language"]):
        source, translator, language = rows[["translated_from", "translator", "language"]].iloc[0]
        if len(rows) < FEWEST_TEXTS:
            continue
        if not source:
            yield Corpus(language_name(language), language, rows)
        elif language == target:
            yield _translation(language_name(source), translator, target, rows)


def to_translate(
    corpora: list[Corpus], translators: Sequence[str], source: str, target: str
) -> list[Corpus]:
    """The source language's training texts, once for each model."""
    return [
        replace(
            _translation(corpus.name, translator, target, corpus.train),
            translator=translator,
            source_language=source,
        )
        for corpus in corpora
        if corpus.language == source and len(corpus.train) >= FEWEST_TEXTS
        for translator in translators
    ]


def _translation(source: str, translator: str, target: str, rows: pd.DataFrame) -> Corpus:
    return Corpus(f"{source} translated by {translator or 'machine'}", target, rows, source)


def embedded(corpus: Corpus, encoder: Pretrained) -> pd.DataFrame:
    """Its rows with a vector in place of each text, so that no fold's result holds any."""
    texts = corpus.rows.text.tolist()
    if corpus.translator:
        texts = translate(texts, corpus.translator, corpus.source_language, corpus.language)
    vectors = pd.DataFrame(encoder.encode(texts)).add_prefix("v")
    return corpus.rows[["sentence", "kept_apart", *LABELS]].reset_index(drop=True).join(vectors)


def vocabulary_overlap(corpora: list[Corpus], encoder: Pretrained) -> pd.DataFrame:
    """For each pair, the encoder's tokens that both use, as a share of those that either does."""
    special = set(encoder.tokenizer.all_special_ids)

    def used(corpus: Corpus) -> set[int]:
        tokens = {token for text in encoder.tokenize(corpus.rows.text.tolist()) for token in text}
        return {t for t in tokens - special if any(map(str.isalpha, encoder.tokenizer.decode(t)))}

    vocabularies = {corpus.name: used(corpus) for corpus in corpora}
    return pd.DataFrame(
        [
            (one, other, len(a), len(b), len(a & b), 100 * len(a & b) / max(len(a | b), 1))
            for (one, a), (other, b) in combinations(vocabularies.items(), 2)
        ],
        columns=["Texts", "Beside", "Tokens", "Their tokens", "Shared", "Overlap, %"],
    )
