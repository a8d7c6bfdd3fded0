"""A factor is one reason to rank a venue up or down: a few model inputs, and words for them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

MOST_REASONS = 4
# In log-odds. A weaker factor moves a risk by less than one percentage point.
FAINTEST_REASON = 0.04


@dataclass(frozen=True)
class Story:
    """The facts behind a factor, for each question."""

    lean: np.ndarray  # above 0 where they read as bad, below as good; 0 or NaN if there are none
    sentence: Callable[[int], str]


@dataclass(frozen=True)
class Factor:
    name: str
    inputs: np.ndarray  # (question, input); 0 is a usual venue, or nothing known
    tell: Callable[[], Story] | None = None  # called only when all questions are about today
    prior: float = 0  # each input's weight until the data says otherwise
    floor: float = 0  # its least weight: bad news must not lower a risk


def reasons(pushes: np.ndarray, stories: list[Story], fallback: Story) -> list[list[str]]:
    """Each venue's strongest factors among those that put it on its side of the median.

    `pushes` is (venue, story), in log-odds. A story that reads against its push is left out, as
    when a venue's failures are too old to outweigh its recent passes.
    """
    total = pushes.sum(axis=1)
    side = np.where(total > np.median(total), 1, -1)[:, None]
    leans = np.column_stack([story.lean for story in stories])
    strength = np.where(leans * side > 0, pushes * side, 0)
    strongest = np.argsort(-strength, axis=1, kind="stable")[:, :MOST_REASONS]
    counts = (strength >= FAINTEST_REASON).sum(axis=1)
    return [
        [stories[story].sentence(venue) for story in order[:count]] or [fallback.sentence(venue)]
        for venue, (order, count) in enumerate(zip(strongest.tolist(), counts, strict=True))
    ]


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"
