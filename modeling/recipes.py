"""What a job tells the run machinery: which models it has, and how to train and publish them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Any

import pandas as pd
from django import forms

from modeling.progress import Progress
from modeling.registry import Registry

if TYPE_CHECKING:
    from modeling.models import Run

Settings = dict[str, Any]
Scores = Mapping[str, float | None]


@dataclass(frozen=True)
class Metric:
    key: str  # in a trainer's scores
    label: str
    meaning: str
    higher_is_better: bool

    def at_least_as_good(self, score: float, other: float) -> bool:
        return score >= other if self.higher_is_better else score <= other


@dataclass(frozen=True)
class Recipe:
    name: str
    label: str
    models: Mapping[str, str]  # name: what it does, in a sentence
    default: str
    baseline: str
    metric: Metric
    score_labels: Mapping[str, str]  # the scores worth showing
    datasets: tuple[str, ...]  # new data of these kinds means fresh estimates; it needs the first
    trainer: str  # a dotted path, since importing a trainer loads scikit-learn
    page: str  # the URL name of the page that shows its estimates
    options: type[forms.Form] = forms.Form  # its settings, other than the model
    defining: tuple[str, ...] = ()  # options that say what is predicted, so rivals must share them
    tested_on: str = "the recent past"
    trusted_untested: bool = False  # whether it may go live when there is nothing to test it on
    downloads: bool = False  # whether training its default model needs the network
    right: str = "train"  # which it takes to train and publish it

    @property
    def baseline_summary(self) -> str:
        return self.models[self.baseline]


class Trainer(ABC):
    """One job's stored data, joined to its science. It lives only in a run's own process."""

    as_of: date
    choices: dict[str, Any]
    """Which of several stored inputs it picked. A version is always fed the ones it learnt from."""

    @staticmethod  # noqa: B027
    def catch_up() -> None:
        """Store what follows from new rows. A run calls it before it reads the data."""

    @abstractmethod
    def __init__(self, choices: dict[str, Any]) -> None:
        """Read the data. Raises NoData if there is none."""

    @abstractmethod
    def replay(self, settings: Settings, progress: Progress) -> pd.DataFrame:
        """Backtest on the recent past: the same cut-offs and rows, whatever the settings."""

    @abstractmethod
    def score(self, replay: pd.DataFrame) -> Scores: ...

    @abstractmethod
    def fit(self, settings: Settings, progress: Progress) -> Any:
        """An estimator fitted on everything."""

    @abstractmethod
    def publish(self, estimator: Any, replay: pd.DataFrame, run: "Run") -> None:
        """Store the current estimates, in one step. The replay is empty for the baseline."""

    @staticmethod
    @abstractmethod
    def withdraw() -> None:
        """Take the estimates out of use, since their data is gone."""

    def describe(self, estimator: Any, settings: Settings, progress: Progress) -> dict[str, Any]:
        """Anything else that the job's pages show about a version, as JSON."""
        return {}


recipes = Registry[Recipe]()
