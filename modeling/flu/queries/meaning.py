"""How close queries are in meaning, by a sentence encoder."""

from collections.abc import Sequence

import numpy as np

from modeling.progress import Progress

GAMMA = 0.001
"""Keeps the concept score from dividing by zero."""


def closeness(
    queries: Sequence[str], terms: Sequence[str], encoder: str, progress: Progress
) -> np.ndarray:
    """(queries, terms): cosines mapped to [0, 1], so that two negatives never multiply."""
    from modeling.text.pretrained import embed  # which loads torch

    vectors = embed([*queries, *terms], encoder, progress).astype(float)
    return (vectors[: len(queries)] @ vectors[len(queries) :].T + 1) / 2


def product_score(positive: np.ndarray) -> np.ndarray:
    """Zou et al. 2018, eq. 17."""
    return positive.prod(axis=1)


def concept_score(positive: np.ndarray, negative: np.ndarray) -> np.ndarray:
    """Lampos, Zou and Cox 2017. With no negative terms there is nothing to divide by."""
    return positive.sum(axis=1) / (negative.sum(axis=1) + GAMMA if negative.size else 1)
