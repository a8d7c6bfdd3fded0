"""Google scales each download from 0 to 100 by itself. Shared dates show how two relate."""

from dataclasses import dataclass

import numpy as np

WORST_ERROR = 0.15
# Each download is a sample. This much noise is assumed even where few values happen to agree.
_SAMPLING_ERROR = 0.07
_ROUNDING_ERROR = 12**-0.5
# The share of their volume by which two samples of sparse searches can still differ.
_WORST_MISFIT = 0.7


class CannotStitch(Exception):
    """Its message finishes the sentence "The download can't be put on that scale, because"."""


@dataclass(frozen=True)
class Scale:
    factor: float
    error: float  # the factor's standard error, as a share of it


def scale_onto(kept: np.ndarray, fresh: np.ndarray) -> Scale:
    """What to multiply `fresh` by. The arrays are aligned, with NaN where there is no value."""
    shared = ~np.isnan(kept) & ~np.isnan(fresh)
    if not shared.any():
        raise CannotStitch("they share no date")
    kept, fresh = kept[shared], fresh[shared]
    if not (kept.any() and fresh.any()):
        raise CannotStitch("there are too few searches on the dates that they share")
    factor = kept.sum() / fresh.sum()
    misfit = kept / factor - fresh
    if np.abs(misfit).sum() > _WORST_MISFIT * fresh.sum():
        raise CannotStitch("they rise and fall differently on the dates that they share")
    noise = max(np.linalg.norm(misfit), _SAMPLING_ERROR * np.linalg.norm(fresh)) / fresh.sum()
    error = float(np.linalg.norm([noise, _rounding(kept), _rounding(fresh)]))
    if error > WORST_ERROR:
        raise CannotStitch(f"the dates that they share fix the scale only to within {error:.0%}")
    return Scale(float(factor), error)


def _rounding(values: np.ndarray) -> float:
    """A run of 1s may all be 1.4s, so rounding doesn't average out."""
    if (values % 0.5).any():
        return 0.0
    return _ROUNDING_ERROR * values.sum() / np.square(values).sum()
