class CannotFit(Exception):
    """The data or settings rule out a model. The message says why, and what to do about it."""


class NoData(CannotFit):
    """Nothing has been loaded for this job yet."""
