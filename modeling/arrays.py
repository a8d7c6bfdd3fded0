"""What the jobs' models share for arrays that have a row for each week or day."""

import numpy as np


def shift(values: np.ndarray, rows: int) -> np.ndarray:
    """Each row holds the values of so many rows before, and the first ones NaN."""
    shifted = np.full(values.shape, np.nan, values.dtype)
    shifted[rows:] = values[: max(len(values) - rows, 0)]
    return shifted
