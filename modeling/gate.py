"""Whether a new version goes live."""

from collections.abc import Mapping
from dataclasses import dataclass

from modeling.recipes import Recipe, Scores

RIVALS = {"baseline": "the baseline", "live": "the live settings"}


@dataclass(frozen=True)
class Verdict:
    goes_live: bool
    reason: str


def judge(recipe: Recipe, scores: Mapping[str, Scores], *, pinned: bool) -> Verdict:
    """`scores` has the candidate's, the baseline's and, if they differ, the live settings'."""
    metric = recipe.metric
    score = scores["candidate"][metric.key]
    if score is None and recipe.trusted_untested and not pinned and "live" not in scores:
        return Verdict(True, f"Went live untested, as there are too few {recipe.tested_on}.")
    if score is None:
        return Verdict(
            False,
            "Held back: there are too few outcomes to test it on. Add more and retrain.",
        )
    result = f"its {metric.label} on {recipe.tested_on} was {score:.3f}"
    if better := did_better(recipe, scores):
        return Verdict(False, f"Held back: {result}, worse than {_listed(better)}.")
    if rivals := _rivals(recipe, scores):
        result += f", against {_listed(rivals)}"
    if pinned:
        return Verdict(False, f"Held back because the live version is pinned, though {result}.")
    return Verdict(True, f"Went live: {result}.")


def did_better(recipe: Recipe, scores: Mapping[str, Scores]) -> dict[str, float]:
    """The rivals that beat the candidate, with their scores."""
    score = scores.get("candidate", {}).get(recipe.metric.key)
    return {
        role: rival
        for role, rival in _rivals(recipe, scores).items()
        if score is not None and not recipe.metric.at_least_as_good(score, rival)
    }


def _rivals(recipe: Recipe, scores: Mapping[str, Scores]) -> dict[str, float]:
    found = {role: scores.get(role, {}).get(recipe.metric.key) for role in RIVALS}
    return {role: score for role, score in found.items() if score is not None}


def _listed(rivals: dict[str, float]) -> str:
    return " and ".join(f"{score:.3f} for {RIVALS[role]}" for role, score in rivals.items())
