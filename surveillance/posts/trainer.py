from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from django.conf import settings as site
from django.db import transaction
from django.db.models import F, Q

from modeling import frames
from modeling.errors import NoData
from modeling.findings import Findings
from modeling.models import Artifact, Run
from modeling.progress import Progress, silent
from modeling.recipes import Scores, Settings, Trainer
from modeling.text import catalog
from modeling.text.backtest import backtest, scores
from modeling.text.classify import fit, predict, strongest_features
from modeling.text.learning_curve import learning_curve
from surveillance.posts import corpus, stores, tallies, vocabularies
from surveillance.posts.models import Post, Tally

FEWEST_TO_TEST = 5  # texts kept apart, of each of two kinds: with a label, and with none
POSTS_AT_A_TIME = 20_000
READ = ["key", "text", "version", "before"]


class TextTrainer(Trainer):
    task: ClassVar[str]

    def __init__(self, choices: dict[str, Any]) -> None:
        self.as_of, self.choices = stores.present(), choices
        self.labels = list(catalog.TASKS[self.task])
        self.examples = corpus.labelled(self.task)
        if self.examples.empty and not Post.objects.exists():
            raise NoData("There are no posts yet. Load some on the Data page.")
        self.test = self.examples[self.examples.kept_apart]
        self.train = self.examples[~self.examples.fingerprint.isin(self.test.fingerprint)]
        positives = self.test[self.labels].any(axis="columns").sum()
        self.can_test = min(positives, len(self.test) - positives) >= FEWEST_TO_TEST

    def chosen(self, settings: Settings) -> catalog.Settings:
        return catalog.Settings(self.task, encoder=site.TEXT_ENCODER, with_starter=True, **settings)

    def classify_test(
        self, train: pd.DataFrame, settings: Settings, progress: Progress = silent
    ) -> pd.DataFrame:
        return backtest(train, self.test[["id", "text"]], self.chosen(settings), progress)[0]

    def replay(self, settings: Settings, progress: Progress) -> pd.DataFrame:
        if not self.can_test:
            return pd.DataFrame()
        return self.classify_test(self.train, settings, progress)

    def score(self, replay: pd.DataFrame) -> Scores:
        figures = {} if replay.empty else scores(replay, self.examples)
        return {"macro_f1": None, **figures, "labelled": len(self.examples)}

    def fit(self, settings: Settings, progress: Progress) -> Any:
        return fit(self.examples, self.chosen(settings), progress)

    def describe(self, estimator: Any, settings: Settings, progress: Progress) -> dict[str, Any]:
        # By the SVM, since the encoder would take minutes for each point.
        classify = partial(self.classify_test, settings={"model": "svm"})
        curve = learning_curve(self.train, self.test, classify, progress) if self.can_test else []
        features = strongest_features(estimator, vocabularies.FEATURES_SHOWN)
        return {
            "notes": estimator.example_notes,
            "warnings": estimator.model.notes_,
            "features": features.to_dict("records"),
            "curve": curve,
            "taught_by": sorted(vocabularies.marks(self.examples.fingerprint)),
        }

    def publish(self, estimator: Any, replay: pd.DataFrame, run: Run) -> None:
        version = run.version_id or 0
        with frames.staging():  # whatever a crash loses is due again at the next refresh
            scored = sum(self.read(posts, estimator, version) for posts in self.due(version))
            tallies.build_bridges(self.task, version)
            tallies.count_again(self.task)
        if scored and run.version:  # the encoder may have gone missing, or come back
            details = Artifact.details_of(run.version) | {"warnings": estimator.model.notes_}
            Artifact.objects.filter(version=run.version).update(details=details)

    def due(self, live: int) -> Iterator[pd.DataFrame]:
        """New posts, and those that another version scored and that still have their text."""
        posts = Post.objects.annotate(
            version=F(f"{self.task}_version"), before=F(f"{self.task}_labels")
        )
        posts = posts.filter(Q(version=None) | ~Q(version=live)).exclude(text="").order_by("pk")
        last = ""
        while len(part := frames.select(posts.filter(pk__gt=last)[:POSTS_AT_A_TIME], READ)):
            yield part
            last = part.key.iloc[-1]

    def read(self, posts: pd.DataFrame, estimator: Any, live: int) -> int:
        """Store what the model makes of these posts, and return their number."""
        said = predict(estimator, posts.text)
        bits = said[self.labels] @ (1 << np.arange(len(self.labels)))
        chance = said[[f"{label}_probability" for label in self.labels]].max(axis="columns")
        scored = {"version": live, "score": chance, "labels": bits}
        named = {f"{self.task}_{name}": values for name, values in scored.items()}
        with transaction.atomic():
            frames.update(Post, posts[["key"]].assign(**named))
            tallies.note_rescored(self.task, live, posts.assign(after=bits))
        return len(posts)

    @staticmethod
    def withdraw() -> None:
        Tally.objects.all().delete()


class FoodborneTrainer(TextTrainer):
    task = "foodborne"


class SymptomsTrainer(TextTrainer):
    task = "symptoms"


def transfer_study(**options: Any) -> Findings:
    from modeling.text.transfer.study import language_transfer  # which loads torch

    return language_transfer(corpus.labelled("symptoms"), encoder=site.TEXT_ENCODER, **options)
