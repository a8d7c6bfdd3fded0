"""How long work says where it is, without knowing who listens."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the share done, from 0 to 1, and the current step in a user's words."""


def silent(share: float, step: str) -> None:
    """A listener for callers that show no progress."""


def within(progress: Progress, start: float, end: float) -> Progress:
    """Let one stage count from 0 to 1 while it covers only a stretch of the whole."""
    return lambda share, step: progress(start + share * (end - start), step)
