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

    # Above 0 where they read as bad, below as good, 0 or NaN where there are none to tell.
    # None for facts that are neither good nor bad in themselves.
    lean: np.ndarray | None
    sentence: Callable[[int], str]


@dataclass(frozen=True)
class Factor:
    name: str
    inputs: np.ndarray  # (question, input); 0 is a usual venue, or nothing known
    tell: Callable[[], Story] | None = None  # called only when all questions are about today
    prior: float = 0  # each input's weight until the data says otherwise
    floor: float = 0  # its least weight: bad news must not lower a risk


def reasons(
    pushes: np.ndarray, stories: list[Story], failures: Story, new: np.ndarray
) -> list[list[str]]:
    """Each venue's strongest factors among those that put it on its side of the median.

    `pushes` is (venue, story), in log-odds. A story that reads against its push is left out, as
    when a venue's failures are too old to outweigh its recent passes. Its failures are told when
    nothing else is, and first of all when it is new.
    """
    total = pushes.sum(axis=1)
    side = np.where(total > np.median(total), 1, -1)
    agrees = [(side if story.lean is None else story.lean) * side > 0 for story in stories]
    strength = np.column_stack(agrees) * pushes * side[:, None]
    strongest = np.argsort(-strength, axis=1, kind="stable").tolist()
    counts = np.minimum((strength >= FAINTEST_REASON).sum(axis=1), MOST_REASONS - new)
    told = []
    for venue, count in enumerate(counts.tolist()):
        sentences = [stories[story].sentence(venue) for story in strongest[venue][:count]]
        told.append(
            [failures.sentence(venue), *sentences] if new[venue] or not count else sentences
        )
    return told


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"
