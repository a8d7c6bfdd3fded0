from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from modeling.recipes import Metric, Recipe, recipes
from modeling.signals import job_refreshed
from modeling.studies import studies
from modeling.text import catalog
from surveillance.accounts.roles import Right
from surveillance.alerts.rules import rules
from surveillance.backtests import backtests
from surveillance.posts import alerts, backtest, bluesky, corpus, readers, stores, texts, trends
from surveillance.posts.models import JOBS
from surveillance.posts.studies import TRANSFER
from surveillance.sources.datasets import Dataset, Export, datasets, exports
from surveillance.today.navigation import Section, sections

text_recipe = partial(
    Recipe,
    models={name: model.summary for name, model in catalog.MODELS.items()},
    default=catalog.DEFAULT,
    baseline="svm",
    metric=Metric(
        "macro_f1",
        "F1 score",
        "from 0 to 1; high when reports are caught and false alarms are few",
        higher_is_better=True,
    ),
    score_labels={
        "macro_f1": "F1 score",
        "precision": "Share of its finds that are right",
        "recall": "Share of the reports that it finds",
        "texts": "Labelled texts kept apart for this test",
        "labelled": "Labelled texts in all",
    },
    datasets=("posts", "texts"),
    page="posts",
    tested_on="labels kept apart",
    trusted_untested=True,  # a department has no labels on its first day
    downloads=True,
)


def export_trends(source: str) -> Iterator[pd.DataFrame]:
    yield trends.weekly(trends.tallies(), "place")


def forget_lost_examples(job: str, **signal: Any) -> None:
    tasks = {its_job: task for task, its_job in JOBS.items()}
    if job in tasks:
        from surveillance.posts import vocabularies  # which loads scikit-learn

        vocabularies.forget_lost_examples(tasks[job])


job_refreshed.connect(forget_lost_examples)
datasets.register(
    Dataset(
        stores.POSTS,
        "Posts",
        [*readers.READERS, *bluesky.READERS],
        export="symptoms",
        columns="id, author, time, text; optionally place, language, latitude, longitude, venue",
        private=True,
    ),
    Dataset(
        corpus.TEXTS,
        "Labelled texts",
        [texts.LABELLED],
        export="texts",
        columns="id, text, language, and sick or the eight symptoms; or MedWeb's files",
        private=True,
    ),
)
exports.register(Export("texts", Right.READ_POSTS, corpus.export))
exports.register(Export("symptoms", Right.SEE_SIGNALS, export_trends, estimated=True))
recipes.register(
    text_recipe("text", "Foodborne posts", trainer="surveillance.posts.trainer.FoodborneTrainer"),
    text_recipe("symptoms", "Symptom posts", trainer="surveillance.posts.trainer.SymptomsTrainer"),
)
studies.register(TRANSFER)
rules.register(*alerts.RULES)
backtests.register(backtest.TEXT)
sections.register(Section("posts", "Posts", Right.SEE_SIGNALS, order=25))
