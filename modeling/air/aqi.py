"""The US EPA's Air Quality Index, with the breakpoints in force since 6 May 2024.

Concentrations are daily measures: the highest 8-hour mean of O3 in ppb, the highest hour of NO2
in ppb, and the 24-hour mean of PM2.5 in µg/m³. Source: EPA's Technical Assistance Document for
the Reporting of Daily Air Quality.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Category:
    name: str
    slug: str
    lowest: int
    colour: str


CATEGORIES = (
    Category("Good", "good", 0, "#00e400"),
    Category("Moderate", "moderate", 51, "#ffff00"),
    Category("Unhealthy for Sensitive Groups", "sensitive", 101, "#ff7e00"),
    Category("Unhealthy", "unhealthy", 151, "#ff0000"),
    Category("Very Unhealthy", "very-unhealthy", 201, "#8f3f97"),
    Category("Hazardous", "hazardous", 301, "#7e0023"),
)
UNHEALTHY = 101
"""The lowest AQI at which the air is unhealthy for anyone."""

# EPA truncates to whole ppb and to tenths of a µg/m³. Counting in those steps keeps sums exact.
_STEPS_PER_UNIT = {"O3": 1, "NO2": 1, "PM2.5": 10}
# The step at which each category starts, then the first step past the last one.
_STEP_EDGES = {
    "O3": (0, 55, 71, 86, 106, 201),  # 8-hour ozone has no Hazardous row
    "NO2": (0, 54, 101, 361, 650, 1250, 2050),
    "PM2.5": (0, 91, 355, 555, 1255, 2255, 3255),
}
_INDEX_EDGES = np.array([*(each.lowest for each in CATEGORIES), 501])


def aqi(pollutant: str, values: ArrayLike) -> NDArray[np.float64]:
    """The index of each concentration. NaN stays NaN, and the top row's line continues upward."""
    scaled = np.maximum(np.asarray(values, dtype=float), 0) * _STEPS_PER_UNIT[pollutant]
    steps = np.floor(scaled.round(3))  # 0.071 ppm arrives as 70.99999999999999 ppb
    edges = np.array(_STEP_EDGES[pollutant])
    row = np.searchsorted(edges[1:-1], steps, side="right")
    rise = _INDEX_EDGES[row + 1] - 1 - _INDEX_EDGES[row]
    run = edges[row + 1] - 1 - edges[row]
    index = _INDEX_EDGES[row] + np.floor((steps - edges[row]) * rise / run + 0.5)
    # Rounding must not leave a concentration beyond the table in the table's last category.
    return np.where(steps >= edges[-1], np.maximum(index, _INDEX_EDGES[row + 1]), index)


def category(index: float) -> Category:
    for candidate in reversed(CATEGORIES):
        if index >= candidate.lowest:
            return candidate
    raise ValueError(f"{index} is not an AQI.")


def lowest_concentration(pollutant: str, index: float) -> float:
    """The least concentration whose AQI is `index` or more."""
    # No row needs more than eleven steps for a point of the index.
    candidates = np.arange(11 * (max(int(index), 0) + 1)) / _STEPS_PER_UNIT[pollutant]
    return float(candidates[np.searchsorted(aqi(pollutant, candidates), index)])
