"""The venue models by name. The web process reads this, so it imports nothing heavy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ModelInfo:
    summary: str
    trainer: str  # "module:function", which takes Records and returns an Estimator


MODELS = {
    "blend": ModelInfo(
        "Weighs a venue's own inspections, those of similar venues, and complaints made nearby.",
        "modeling.venues.scorecard:fit_blend",
    ),
    "history": ModelInfo(
        "Weighs a venue's own inspections and those of similar venues, and ignores complaints.",
        "modeling.venues.scorecard:fit_history",
    ),
    "past-failures": ModelInfo(
        "The naive baseline: how often the venue has failed, smoothed towards the overall rate.",
        "modeling.venues.past_failures:fit",
    ),
}
DEFAULT = "blend"
BASELINE = "past-failures"


@dataclass(frozen=True)
class Settings:
    model: str = DEFAULT
    seed: int = 0  # kept with each version; the present models draw no random numbers
