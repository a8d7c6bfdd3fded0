"""The ways to choose queries. The web process reads this file, so it imports nothing heavy."""

from collections.abc import Sequence
from dataclasses import dataclass

DEFAULT = "all"

PIPELINES = {
    DEFAULT: "Hands every query to the model, which makes its own choice.",
    "product": "Keeps queries that are close in meaning to every positive term (Zou's score).",
    "concept": "Keeps queries that mean the positive terms and not the negative ones.",
    "correlation": "Keeps queries that rise and fall with ILI.",
    "net": "Keeps queries to which an elastic net gives a weight.",
    "concept-correlation": "Filters by meaning, then by correlation with ILI.",
    "concept-net": "Filters by meaning, then with an elastic net.",
    "correlation-net": "Filters by correlation with ILI, then with an elastic net.",
    "concept-correlation-net": "Filters by meaning, by correlation and then with an elastic net.",
}
"""A pipeline's name lists its filters, in the order in which they run."""


@dataclass(frozen=True)
class Selection:
    pipeline: str = DEFAULT
    excluded: Sequence[str] = ()
    positive: Sequence[str] = ("flu", "fever")
    negative: Sequence[str] = ("bieber", "ebola", "wikipedia")
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    theta: float = 0.0
    """A meaning score must reach the mean of all queries' plus this many standard deviations."""

    @property
    def filters(self) -> list[str]:
        return [] if self.pipeline == DEFAULT else self.pipeline.split("-")
