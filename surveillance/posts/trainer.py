from typing import Any, ClassVar

import numpy as np
import pandas as pd
from django.conf import settings as site
from django.db import transaction
from django.db.models import F, Q

from modeling import frames
from modeling.errors import NoData
from modeling.models import Run
from modeling.progress import Progress
from modeling.recipes import Scores, Settings, Trainer
from modeling.text import catalog
from modeling.text.backtest import backtest, scores
from modeling.text.classify import fit, predict, strongest_features
from modeling.text.starter import starter_examples
from surveillance.posts import labelling, stores, tallies
from surveillance.posts.models import Post, Tally

FEWEST_TO_TEST = 5  # texts kept apart, of each of two kinds: with a label, and with none
POSTS_AT_A_TIME = 20_000
READ = ["key", "text", "version", "before"]


class TextTrainer(Trainer):
    task: ClassVar[str]

    def __init__(self, choices: dict[str, Any]) -> None:
        self.as_of, self.choices = stores.present(), choices
        self.labels = list(catalog.TASKS[self.task])
        self.examples = labelling.labelled(self.task)
        if self.examples.empty and not Post.objects.exists():
            raise NoData("There are no posts yet. Load some on the Data page.")

    def teaching(self, examples: pd.DataFrame, settings: Settings) -> tuple[Any, catalog.Settings]:
        """On the site, every model learns from the starter examples too."""
        if not catalog.MODELS[settings["model"]].uses_starter:
            examples = pd.concat([examples, starter_examples(self.task)], ignore_index=True)
        return examples, catalog.Settings(self.task, encoder=site.TEXT_ENCODER, **settings)

    def replay(self, settings: Settings, progress: Progress) -> pd.DataFrame:
        test = self.examples[self.examples.kept_apart]
        positives = test[self.labels].any(axis="columns").sum()
        if min(positives, len(test) - positives) < FEWEST_TO_TEST:
            return pd.DataFrame()
        train, chosen = self.teaching(self.examples[~self.examples.kept_apart], settings)
        return backtest(train, test[["id", "text"]], chosen, progress)[0]

    def score(self, replay: pd.DataFrame) -> Scores:
        figures = {} if replay.empty else scores(replay, self.examples)
        return {"macro_f1": None, **figures, "labelled": len(self.examples)}

    def fit(self, settings: Settings, progress: Progress) -> Any:
        return fit(*self.teaching(self.examples, settings), progress)

    def describe(self, estimator: Any, settings: Settings, progress: Progress) -> dict[str, Any]:
        features = strongest_features(estimator, 12).to_dict("records")
        return {"notes": estimator.notes_, "features": features}

    def publish(self, estimator: Any, replay: pd.DataFrame, run: Run) -> None:
        """Scores new posts, and again those that another version scored and that have text."""
        version, last, rescored = run.version_id or 0, "", []
        due = Post.objects.annotate(
            version=F(f"{self.task}_version"), before=F(f"{self.task}_labels")
        )
        due = due.filter(Q(version=None) | ~Q(version=version)).exclude(text="").order_by("pk")
        while len(posts := frames.select(due.filter(pk__gt=last)[:POSTS_AT_A_TIME], READ)):
            said = predict(estimator, posts.text)
            posts["after"] = said[self.labels] @ (1 << np.arange(len(self.labels)))
            chance = said[[f"{label}_probability" for label in self.labels]].max(axis="columns")
            scored = {"version": version, "score": chance, "labels": posts.after}
            named = {f"{self.task}_{name}": values for name, values in scored.items()}
            with transaction.atomic():
                frames.update(Post, posts[["key"]].assign(**named))
            rescored.append(posts[["version", "before", "after"]].dropna())
            last = posts.key.iloc[-1]
        tallies.build_bridges(self.task, version, pd.concat(rescored or [pd.DataFrame()]))
        tallies.count_again(self.task)

    @staticmethod
    def withdraw() -> None:
        Tally.objects.all().delete()


class FoodborneTrainer(TextTrainer):
    task = "foodborne"


class SymptomsTrainer(TextTrainer):
    task = "symptoms"
