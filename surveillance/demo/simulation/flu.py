"""Weekly ILI and searches: past winters of varied timing, and a wave that is rising now."""

import numpy as np
import pandas as pd

from surveillance.demo.simulation.series import drift, season, tidy

FLU_REGION = "HHS4"
WEEKS = 5 * 52 + 2

# Rough centre (latitude, longitude), millions of people, and ILI percent outside a wave.
REGIONS = {
    "HHS1": (43, -71, 15, 0.8),
    "HHS2": (41, -74, 29, 1.4),
    "HHS3": (39, -78, 31, 1.2),
    "HHS4": (33, -84, 67, 1.3),
    "HHS5": (42, -87, 53, 1.0),
    "HHS6": (32, -97, 43, 1.6),
    "HHS7": (40, -95, 14, 0.9),
    "HHS8": (42, -107, 12, 0.8),
    "HHS9": (36, -118, 51, 1.4),
    "HHS10": (46, -121, 14, 0.7),
}
LATITUDE, LONGITUDE, POPULATION, BASELINE = np.array(list(REGIONS.values())).T
DEGREES_APART = np.hypot(LATITUDE[:, None] - LATITUDE, LONGITUDE[:, None] - LONGITUDE)
ALIKE = np.exp(-DEGREES_APART / 22)

# How strongly each query follows ILI, and the day of the year when it peaks for other reasons.
QUERIES = {
    "flu symptoms": (1.0, None),
    "influenza a": (1.3, None),
    "how long does the flu last": (1.1, None),
    "is the flu contagious": (1.05, None),
    "tamiflu": (1.25, None),
    "flu treatment": (0.95, None),
    "flu in children": (0.9, None),
    "fever and chills": (0.6, None),
    "body aches": (0.5, None),
    "high fever": (0.55, None),
    "thermometer": (0.4, None),
    "urgent care near me": (0.3, None),
    "cough medicine": (0.45, 5),
    "sore throat": (0.25, 40),
    "bronchitis": (0.3, 20),
    "flu shot": (0.15, 285),
    "hay fever": (0.0, 115),
    "basketball scores": (0.0, 60),
    "soup recipes": (0.0, 350),
    "sunburn": (0.0, 185),
}


def simulate_flu(rng: np.random.Generator, today: pd.Timestamp) -> dict[str, pd.DataFrame]:
    weeks = pd.date_range(end=today, periods=WEEKS, freq="W-SAT", name="week_ending")
    illness = _illness(rng, weeks)
    reported = illness * rng.lognormal(0, 0.025, illness.shape)
    locations = ["US", *REGIONS]
    searches = [
        tidy(weeks, locations, query=query, frequency=_searches(rng, weeks, illness, *traits))
        for query, traits in QUERIES.items()
    ]
    return {
        "ili": tidy(weeks[:-1], locations, ili_percent=_with_nation(reported)[:-1].round(3)),
        "flu-queries": pd.concat(searches),
    }


def _illness(rng: np.random.Generator, weeks: pd.DatetimeIndex) -> np.ndarray:
    waves = _rising_wave(weeks)
    for year in range(weeks[0].year, weeks[-1].year + 1):
        peak = pd.Timestamp(year, 1, 28) + pd.Timedelta(days=rng.integers(-42, 43))
        # The planted wave takes the place of a winter that would still be under way.
        if peak < weeks[-1] - pd.Timedelta(weeks=20):
            delay, size = drift(rng, (2, len(REGIONS)), 0, alike=ALIKE)
            height = rng.uniform(2.6, 4.6) * np.sqrt(BASELINE) * np.exp(0.2 * size)
            waves += height * _wave(weeks, peak, 1.8 * delay, width=rng.uniform(3.2, 4.6))
    level = BASELINE * (1 + 0.35 * season(weeks, 25)) + waves
    # The wobble fades in the last weeks, so that chance cannot flatten the planted rise.
    fade = np.clip(np.arange(len(weeks))[::-1, None] / 12, 0.15, 1)
    return level * np.exp(0.11 * fade * drift(rng, level.shape, 0.75, alike=ALIKE))


def _rising_wave(weeks: pd.DatetimeIndex) -> np.ndarray:
    away = DEGREES_APART[list(REGIONS).index(FLU_REGION)]
    height = 2.8 + 3.8 * np.exp(-away / 7)
    return height * _wave(weeks, weeks[-1], 3 + away / 11, width=3.6)


def _wave(
    weeks: pd.DatetimeIndex, peak: pd.Timestamp, delay_weeks: np.ndarray, width: float
) -> np.ndarray:
    """A bump of height 1 in each region, which falls more slowly than it rises."""
    since = (weeks - peak).days.to_numpy()[:, None] / 7 - delay_weeks
    return np.exp(-0.5 * (since / np.where(since < 0, width, 1.3 * width)) ** 2)


def _searches(
    rng: np.random.Generator,
    weeks: pd.DatetimeIndex,
    illness: np.ndarray,
    follows: float,
    peak_day: int | None,
) -> np.ndarray:
    habit = 0 if peak_day is None else 0.5 * season(weeks, peak_day)
    attention = 0.09 * drift(rng, illness.shape, 0.9, alike=ALIKE)
    sampling = rng.normal(0, 0.35 / np.sqrt(POPULATION), illness.shape)
    volume = _with_nation(illness**follows * np.exp(habit + attention + sampling))
    return (100 * volume / volume.max(axis=0)).round(1)


def _with_nation(regions: np.ndarray) -> np.ndarray:
    return np.column_stack([np.average(regions, axis=1, weights=POPULATION), regions])
