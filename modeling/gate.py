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
    rivals = {
        label: rival
        for role, label in RIVALS.items()
        if (rival := scores.get(role, {}).get(metric.key)) is not None
    }
    better = {
        label: rival for label, rival in rivals.items() if not metric.at_least_as_good(score, rival)
    }

    def beside(others: dict[str, float]) -> str:
        return " and ".join(f"{rival:.3f} for {label}" for label, rival in others.items())

    result = f"its {metric.label} on {recipe.tested_on} was {score:.3f}"
    if better:
        return Verdict(False, f"Held back: {result}, worse than {beside(better)}.")
    if rivals:
        result += f", against {beside(rivals)}"
    if pinned:
        return Verdict(False, f"Held back because the live version is pinned, though {result}.")
    return Verdict(True, f"Went live: {result}.")
