"""Building blocks shared by the simulated series."""

import numpy as np
import pandas as pd


def drift(
    rng: np.random.Generator,
    shape: tuple[int, int],
    memory: float,
    *,
    alike: np.ndarray | None = None,
) -> np.ndarray:
    """Standard normal noise of shape (time, place) that keeps `memory` of its last value.

    `alike` is the correlation matrix of the places; without it they are independent.
    """
    values = rng.standard_normal(shape)
    if alike is not None:
        values = values @ np.linalg.cholesky(alike).T
    for step in range(1, len(values)):
        values[step] = memory * values[step - 1] + np.sqrt(1 - memory**2) * values[step]
    return values


def season(dates: pd.DatetimeIndex, peak_day: int) -> np.ndarray:
    """A column that is 1 on that day of the year and -1 half a year later."""
    return np.cos(2 * np.pi * (dates.day_of_year.to_numpy()[:, None] - peak_day) / 365.25)


def tidy(
    dates: pd.DatetimeIndex, locations: list[str], **columns: np.ndarray | str
) -> pd.DataFrame:
    """A row for each location and date, from (time, place) arrays and constants."""
    return pd.DataFrame(
        {
            "location": np.repeat(locations, len(dates)),
            dates.name: np.tile(dates.strftime("%Y-%m-%d"), len(locations)),
            **{
                name: values if isinstance(values, str) else values.T.ravel()
                for name, values in columns.items()
            },
        }
    )
