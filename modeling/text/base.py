"""What every text model takes and gives."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from modeling.errors import CannotFit
from modeling.progress import Progress, silent


class EncoderUnavailable(CannotFit):
    """The pretrained model is out of reach, or is not an encoder."""


@dataclass(frozen=True)
class Examples:
    texts: np.ndarray
    """(examples,) of str."""
    targets: np.ndarray
    """(examples, labels) of 0 and 1."""
    weights: np.ndarray
    """(examples,): how much each counts, from 0 to 1."""

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, rows: np.ndarray) -> "Examples":
        return Examples(self.texts[rows], self.targets[rows], self.weights[rows])

    @property
    def positive(self) -> np.ndarray:
        """Which examples have any label."""
        return np.asarray(self.targets.any(axis=1))

    def folds(self, count: int, seed: int) -> np.ndarray:
        """A fold number for each example, with each set of labels dealt out evenly."""
        shuffle = np.random.default_rng(seed).random(len(self))
        folds = np.empty(len(self), dtype=int)
        folds[np.lexsort([shuffle, *self.targets.T])] = np.arange(len(self)) % count
        return folds


class Model(Protocol):
    notes_: list[str]

    def fit(self, examples: Examples, progress: Progress = silent) -> Self: ...

    def log_odds(self, texts: np.ndarray, progress: Progress = silent) -> np.ndarray:
        """Calibrated log-odds of each label: (texts, labels)."""
        ...
