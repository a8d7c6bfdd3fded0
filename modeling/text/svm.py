"""The language model of nEmesis (Sadilek et al. 2017): a linear SVM on n-grams."""

from functools import lru_cache
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from modeling.errors import CannotFit
from modeling.progress import Progress, silent
from modeling.text.base import Examples
from modeling.text.calibration import Calibration
from modeling.text.catalog import Settings
from modeling.text.tokens import ngrams

FOLDS = 5
COST = 1.0
# What a margin is worth before any evidence: a text on the positive margin is 95% likely.
PRIOR = Calibration(slope=3.0, intercept=0.0)


class NgramSVM:
    """One SVM for each label, on the n-grams that occur in at least two examples.

    Both classes weigh the same, so that one positive in thousands still shapes the margin;
    calibration on cross-validated margins then puts the true odds back.
    """

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, examples: Examples, progress: Progress = silent) -> Self:
        self.notes_: list[str] = []
        progress(0.0, "Counting words and phrases")
        counter = CountVectorizer(analyzer=ngrams, min_df=2, binary=True)
        try:
            present = counter.fit_transform(examples.texts)
        except ValueError as error:
            raise CannotFit("No word occurs in two of the examples. Label more texts.") from error
        # One string, as a stored list of many short ones takes seconds to read.
        self.vocabulary_ = "\n".join(counter.get_feature_names_out())

        folds = examples.folds(FOLDS, self.seed)
        margins = np.zeros(examples.targets.shape)
        for fold in np.unique(folds):
            progress((fold + 1) / (FOLDS + 2), "Training the SVM")
            unseen = folds == fold
            planes = self._separate(present[~unseen], examples[~unseen])
            margins[unseen] = _margins(present[unseen], *planes)
        self.calibration_ = PRIOR.refined(margins, examples.targets, examples.weights)
        self.unseen_log_odds_ = self.calibration_(margins)
        self.coef_, self.intercept_ = self._separate(present, examples)
        return self

    def log_odds(self, texts: np.ndarray, progress: Progress = silent) -> np.ndarray:
        progress(0.0, "Scoring texts with the SVM")
        present = _counter(self.vocabulary_).transform(texts)
        return self.calibration_(_margins(present, self.coef_, self.intercept_))

    def strongest_features(self, label: int, count: int) -> pd.DataFrame:
        """The n-grams that speak most for and most against a label, by falling weight."""
        frame = pd.DataFrame({"feature": self.vocabulary_.split("\n"), "weight": self.coef_[label]})
        frame = frame.sort_values("weight", ascending=False, kind="stable")
        return pd.concat([frame[frame.weight > 0].head(count), frame[frame.weight < 0].tail(count)])

    def keep_only_words_of(self, texts: list[str]) -> None:
        kept = {gram for text in texts for gram in ngrams(text)}
        grams = np.array(self.vocabulary_.split("\n"), dtype=object)
        columns = np.array([gram in kept for gram in grams])
        self.vocabulary_, self.coef_ = "\n".join(grams[columns]), self.coef_[:, columns]

    def _separate(
        self, present: sparse.csr_matrix, examples: Examples
    ) -> tuple[np.ndarray, np.ndarray]:
        features = normalize(present)
        coef = np.zeros((examples.targets.shape[1], present.shape[1]), dtype=np.float32)
        intercept = np.where(examples.targets.all(axis=0), 1.0, -1.0)
        for label, target in enumerate(examples.targets.T):
            if 0 < target.sum() < len(target):
                svm = LinearSVC(C=COST, class_weight="balanced", dual=False)
                svm.fit(features, target, sample_weight=examples.weights)
                coef[label], intercept[label] = svm.coef_[0], svm.intercept_[0]
        return coef, intercept


def build(settings: Settings) -> NgramSVM:
    return NgramSVM(settings.seed)


def _margins(present: sparse.csr_matrix, coef: np.ndarray, intercept: np.ndarray) -> np.ndarray:
    return normalize(present) @ coef.T + intercept


@lru_cache(maxsize=2)
def _counter(vocabulary: str) -> CountVectorizer:
    columns = {gram: column for column, gram in enumerate(vocabulary.split("\n"))}
    return CountVectorizer(analyzer=ngrams, vocabulary=columns, binary=True)
