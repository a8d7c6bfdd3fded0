"""The factors from reports of illness: complaints, and patrons who posted that they were sick."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from modeling.venues.data import Questions, Records
from modeling.venues.factors import Factor, Story, counted
from modeling.venues.matching import NEAR_METRES
from modeling.venues.timeline import Timeline

NEARBY_HALF_LIVES = (30, 365)
HALF_LIFE = 14  # of a report that points at the venue itself
PERIODS = {14: "14 days", 30: "30 days", 90: "90 days", 365: "year", 1095: "3 years"}
SICKER = 2  # how many times as many patrons a failing kitchen is taken to make ill
# The priors let a department's first reports count before any model has seen their like.
NEARBY_WEIGHT = {"prior": 0.3, "floor": 0.05}
DIRECT_WEIGHT = {"prior": 1.0, "floor": 0.3}


def evidence_factors(records: Records, asked: Questions) -> list[Factor]:
    # A party ate together, so it says more than one person, but less than so many strangers.
    links = records.complaints.assign(credit=lambda rows: rows.share * (1 + np.log(rows.people)))
    named, nearby = links[links.named], links[~links.named]
    patrons = records.patrons.assign(chance=lambda rows: rows.share * rows.expected)
    sick, by_chance = _sums(patrons, ["share", "chance"], asked, HALF_LIFE).T
    expected = by_chance / np.maximum(sick, 1e-12)

    def story(rows: pd.DataFrame, what: Callable[[int, int], str]) -> Callable[[], Story]:
        return lambda: _story(rows, asked, len(records.venues), what)

    def complaints(count: int) -> str:
        return counted(count, "food-poisoning complaint")

    def sick_patrons(row: int, count: int) -> str:
        usual = f" ({expected[row]:.1f} is usual for a venue this busy)"
        return counted(count, "sick patron") + (usual if expected[row] >= 0.05 else "")

    return [
        Factor(
            "complaints nearby",
            np.log1p(np.hstack([_sums(nearby, ["credit"], asked, h) for h in NEARBY_HALF_LIVES])),
            story(nearby, lambda row, count: f"{complaints(count)} within {NEAR_METRES} m"),
            **NEARBY_WEIGHT,
        ),
        Factor(
            "complaints",
            np.log1p(_sums(named, ["credit"], asked, HALF_LIFE)),
            story(named, lambda row, count: f"Named in {complaints(count)}"),
            **DIRECT_WEIGHT,
        ),
        Factor(
            "sick patrons",
            # The log-likelihood ratio of Poisson counts, for a failing kitchen against a usual one.
            np.maximum(sick * np.log(SICKER) - expected * (SICKER - 1), 0)[:, None],
            story(patrons, sick_patrons),
            **DIRECT_WEIGHT,
        ),
    ]


def _sums(rows: pd.DataFrame, columns: list[str], asked: Questions, half_life: int) -> np.ndarray:
    timeline = Timeline(rows.venue.to_numpy(), rows.day.to_numpy(), asked.venue, asked.day)
    return timeline.sums(rows[columns].to_numpy(float), half_life)


def _story(
    links: pd.DataFrame, asked: Questions, venues: int, what: Callable[[int, int], str]
) -> Story:
    """Told over the shortest period that holds a report."""
    counts, sharers = np.zeros((2, len(PERIODS), len(asked.venue)), dtype=int)
    for period, days in enumerate(PERIODS):
        recent = links[links.day >= asked.day[0] - days]
        cells = (recent.venue, pd.factorize(recent.place)[0])
        near = csr_array((np.ones(len(recent)), cells), shape=(venues, len(recent)))
        counts[period] = near.count_nonzero(axis=1)[asked.venue]
        sharers[period] = (near @ near.T).count_nonzero(axis=1)[asked.venue] - 1
    shortest, names = (counts > 0).argmax(axis=0), list(PERIODS.values())

    def sentence(row: int) -> str:
        period = shortest[row]
        others = sharers[period, row]
        shared = f", shared with {counted(others, 'other venue')}" if others else ""
        return f"{what(row, counts[period, row])} in the last {names[period]}{shared}"

    return Story(counts[-1], sentence)
