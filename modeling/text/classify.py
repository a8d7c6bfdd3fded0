"""Fit a text classifier and apply it: the one way in, for the site and for backtests."""

from dataclasses import dataclass
from pkgutil import resolve_name

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

from modeling.errors import CannotFit
from modeling.progress import Progress, silent, within
from modeling.text.base import Examples, Model
from modeling.text.blend import Blend
from modeling.text.catalog import MODELS, TASKS, Settings
from modeling.text.label_sets import LabelSets
from modeling.text.starter import starter_examples
from modeling.text.svm import NgramSVM

# The probability from which a label is given. F1 peaks at about half its own best value, and a
# missed report costs more than a false one; exact match over many labels peaks at even odds.
THRESHOLDS = {"foodborne": 0.4, "symptoms": 0.5}
FEWEST_OF_A_CLASS = 2
# The whole starter weighs at most as much as this many examples, which bounds the encoder's time.
STARTER_WORTH = 1400
# With this many examples of the user's own, it weighs half of that.
STARTER_HALF_WEIGHT_AT = 400
TEXTS_AT_A_TIME = 20_000


@dataclass
class Classifier:
    settings: Settings
    model: Model
    label_sets: LabelSets
    example_notes: list[str]

    @property
    def labels(self) -> tuple[str, ...]:
        return TASKS[self.settings.task]

    @property
    def notes_(self) -> list[str]:
        """What the user must be told. Predicting can add to it."""
        return self.example_notes + self.model.notes_


def fit(examples: pd.DataFrame, settings: Settings, progress: Progress = silent) -> Classifier:
    """Learn from a frame of `text` and the task's labels (0 or 1), which may be empty."""
    for kind, name, choices in (("task", settings.task, TASKS), ("model", settings.model, MODELS)):
        if name not in choices:
            raise CannotFit(f"There is no text {kind} '{name}'. Choose from {', '.join(choices)}.")
    labels, info = list(TASKS[settings.task]), MODELS[settings.model]

    rows, notes = _usable(examples, labels)
    rows = rows.assign(weight=1.0)
    if info.uses_starter or settings.with_starter:
        if rows.empty:
            notes.append(
                "The model has learnt only from the starter examples, which are model-written "
                "and model-labelled. Label some of your own posts to improve it."
            )
        rows = pd.concat([rows, _starter(settings, beside=len(rows))])
    notes += _check_classes(rows[labels])

    training = Examples(
        rows["text"].to_numpy(object), rows[labels].to_numpy(int), rows["weight"].to_numpy(float)
    )
    with threadpool_limits(1, user_api="blas"):
        model = resolve_name(info.builder)(settings).fit(training, progress)
    return Classifier(settings, model, LabelSets.learn(training), notes)


def predict(
    estimator: Classifier, texts: pd.Series | list[str], progress: Progress = silent
) -> pd.DataFrame:
    """For each label L, the columns L (0 or 1) and L_probability. A series keeps its index."""
    posts = pd.Series(texts, dtype="str").fillna("")
    codes, distinct = pd.factorize(posts.str.strip())
    # A blank text reports nothing, whatever a model's intercept says.
    log_odds = np.full((len(distinct), len(estimator.labels)), -100.0)
    said = np.zeros(log_odds.shape, dtype=int)
    threshold = logit(THRESHOLDS[estimator.settings.task])
    readable = np.flatnonzero(distinct != "")
    for start in range(0, len(readable), TEXTS_AT_A_TIME):
        rows = readable[start : start + TEXTS_AT_A_TIME]
        report = within(progress, start / len(readable), (start + len(rows)) / len(readable))
        log_odds[rows] = estimator.model.log_odds(distinct[rows].to_numpy(object), report)
        said[rows] = estimator.label_sets.likeliest(log_odds[rows] - threshold)

    columns = {}
    for position, label in enumerate(estimator.labels):
        columns[label] = said[codes, position]
        columns[f"{label}_probability"] = expit(log_odds[codes, position]).round(6)
    return pd.DataFrame(columns, index=posts.index)


def strongest_features(estimator: Classifier, count: int) -> pd.DataFrame:
    """Columns label, feature, weight: the SVM's n-grams most for and most against each label."""
    svm = estimator.model.svm_ if isinstance(estimator.model, Blend) else estimator.model
    columns = ["label", "feature", "weight"]
    if not isinstance(svm, NgramSVM):
        return pd.DataFrame(columns=columns)
    frames = [
        svm.strongest_features(position, count).assign(label=label)
        for position, label in enumerate(estimator.labels)
    ]
    return pd.concat(frames, ignore_index=True)[columns]


def keep_only_words_of(estimator: Classifier, texts: list[str]) -> None:
    """Take out of a fitted model every word and n-gram but those of these texts or the starter."""
    model = estimator.model
    texts = [*texts, *starter_examples(estimator.settings.task).text]
    if isinstance(model, Blend):
        model.screen_ = model.screen_.with_only_words_of(texts)
        model = model.svm_
    if isinstance(model, NgramSVM):
        model.keep_only_words_of(texts)


def _starter(settings: Settings, *, beside: int) -> pd.DataFrame:
    """The starter examples, with their `weight` beside so many of the user's own."""
    starter = starter_examples(settings.task)
    if beside >= STARTER_WORTH:
        starter = starter[~starter.extra]
    weight = min(1, STARTER_WORTH / len(starter)) / (1 + beside / STARTER_HALF_WEIGHT_AT)
    if settings.model == "svm":
        starter = starter[starter.language == "en"]
    return starter.assign(weight=weight)


def _usable(examples: pd.DataFrame, labels: list[str]) -> tuple[pd.DataFrame, list[str]]:
    columns = ["text", *labels]
    if len(examples) and (absent := [name for name in columns if name not in examples]):
        raise CannotFit(
            f"The labelled texts have no column {', '.join(absent)}. "
            "Add it, or choose the task that these texts were labelled for."
        )
    rows = examples.reindex(columns=columns).astype({"text": "str"}).dropna()
    if not rows[labels].isin([0, 1]).all(axis=None):
        raise CannotFit(f"Labels must be 0 or 1. Check the columns {', '.join(labels)}.")
    rows = rows[rows["text"].str.strip() != ""].astype(dict.fromkeys(labels, int))
    if left_out := len(examples) - len(rows):
        return rows, [f"Left out {left_out:,} of {len(examples):,} examples: no text or no label."]
    return rows, []


def _check_classes(targets: pd.DataFrame) -> list[str]:
    positives = targets.sum()
    learnable = positives.between(FEWEST_OF_A_CLASS, len(targets) - FEWEST_OF_A_CLASS)
    if not learnable.any():
        raise CannotFit(
            f"This model needs at least {FEWEST_OF_A_CLASS} texts labelled yes and "
            f"{FEWEST_OF_A_CLASS} labelled no for the same label. Label more texts, "
            "or use the model 'blend', which brings starter examples."
        )
    if learnable.all():
        return []
    scarce = ", ".join(targets.columns[~learnable])
    return [f"Too few examples to learn {scarce}. Label more texts with and without them."]
