"""Factors from where a venue stands and when it is inspected."""

import numpy as np

from modeling.venues.data import Questions, Records
from modeling.venues.factors import Factor, Story, counted
from modeling.venues.history import History, shrunk
from modeling.venues.nearby import neighbour_counts
from modeling.venues.timeline import Timeline

NEIGHBOURHOOD_METRES = (10, 300)
CITY_MEMORY = 10  # half-life in days
YEAR = 365.25


def crowding_factors(records: Records, asked: Questions) -> list[Factor]:
    """A stall in a food hall or a stadium fares differently from a lone restaurant."""
    return [_crowding(records, asked, metres) for metres in NEIGHBOURHOOD_METRES]


def _crowding(records: Records, asked: Questions, metres: int) -> Factor:
    everyone = records.of_venues(neighbour_counts, metres)
    counts, usual = everyone.to_numpy()[asked.venue], everyone.dropna().quantile(0.5, "nearest")
    crowding = np.nan_to_num(np.log1p(counts) - np.log1p(usual))

    def sentence(row: int) -> str:
        return f"{counted(counts[row], 'other venue')} within {metres} m (usual: {usual:.0f})"

    return Factor(
        f"crowding_{metres}", crowding[:, None], lambda: Story(None, sentence), floor=-np.inf
    )


def day_factor(history: History) -> Factor:
    """Season, weekday and the last weeks' failures city-wide. They move all venues alike."""
    days, routine_days = history.asked.day, history.routine.day.to_numpy()
    city = Timeline(np.zeros_like(routine_days), routine_days, np.zeros_like(days), days)
    lately = shrunk(city.sums(history.routine_values[:, :2], CITY_MEMORY), imagined=100)
    angle = 2 * np.pi * days / YEAR
    inputs = np.column_stack([np.sin(angle), np.cos(angle), lately, np.eye(7)[days % 7]])
    return Factor("day", inputs, floor=-np.inf)
