"""The flu models on offer. The web process reads this file, so it imports nothing heavy."""

from dataclasses import dataclass

DEFAULT = "blend"
BASELINE = "last-week"
LONGEST_LAG = 26


@dataclass(frozen=True)
class ModelInfo:
    summary: str
    implementation: str
    """The function that fits it, as `module:name`."""
    uses_searches: bool = True
    refit_weeks: int | None = None
    """How often a backtest refits it. None is the papers' rule: each 1 September."""


MODELS = {
    "blend": ModelInfo(
        "Moves the newest report by what searches, other places and the calendar suggest.",
        "modeling.flu.models.blend:fit",
        refit_weeks=13,
    ),
    "last-week": ModelInfo(
        "Repeats the newest report: the baseline that any model has to beat.",
        "modeling.flu.models.last_week:fit",
        uses_searches=False,
        refit_weeks=13,
    ),
    "gft": ModelInfo(
        "Google Flu Trends: one straight line through the sum of the best queries.",
        "modeling.flu.models.gft:fit",
    ),
    "en": ModelInfo(
        "A weighted sum of searches, fitted to each place alone (elastic net).",
        "modeling.flu.models.en:fit",
    ),
    "mten": ModelInfo(
        "An elastic net on searches in which all places share one set of queries.",
        "modeling.flu.models.mten:fit",
    ),
    "gp": ModelInfo(
        "A smooth curve through searches, for each place alone (Gaussian process).",
        "modeling.flu.models.gp:fit",
    ),
    "cluster-gp": ModelInfo(
        "A Gaussian process per place over groups of queries that move alike.",
        "modeling.flu.models.cluster_gp:fit",
    ),
    "mtgp": ModelInfo(
        "A Gaussian process on searches in which places learn from each other.",
        "modeling.flu.models.mtgp:fit",
    ),
    "ar": ModelInfo(
        "Carries on the pattern of a place's own reports (seasonal autoregression).",
        "modeling.flu.models.ar:fit",
        uses_searches=False,
    ),
    "armax": ModelInfo(
        "The autoregression, steered by a Gaussian process's reading of searches.",
        "modeling.flu.models.armax:fit",
    ),
}


@dataclass(frozen=True)
class Settings:
    model: str = DEFAULT
    train_years: int | None = None
    """Train on at most this many years. None is all of them."""
    report_lag: int = 1
    """An estimate reads no report that is fewer than this many weeks old."""
    seed: int = 0
    prefiltered: bool = False
    """A pipeline has chosen the queries, so the papers' models skip their own choice."""
