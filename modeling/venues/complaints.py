"""The factor from complaints. Each is shared equally among the venues near it."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from modeling.venues.data import Questions, Records
from modeling.venues.factors import Factor, Story, counted
from modeling.venues.nearby import pairs_within
from modeling.venues.timeline import Timeline

RADIUS_METRES = 50
HALF_LIVES = (30, 365)
PERIODS = {30: "30 days", 90: "90 days", 365: "year", 1095: "3 years"}


def complaint_factor(records: Records, asked: Questions) -> Factor:
    links = link_complaints(records)
    timeline = Timeline(links.venue.to_numpy(), links.day.to_numpy(), asked.venue, asked.day)
    credit = [timeline.sums(links[["share"]].to_numpy(), half_life) for half_life in HALF_LIVES]
    # The prior lets a department's first complaints count before any model has seen their like.
    return Factor(
        "complaints",
        np.log1p(np.hstack(credit)),
        lambda: _story(links, asked, len(records.venues)),
        prior=0.3,
        floor=0.05,
    )


def link_complaints(records: Records) -> pd.DataFrame:
    """A row for each complaint (`place`) and `venue` near it, with its `day` and `share`."""
    links = pairs_within(records.complaints, records.venues, RADIUS_METRES).sort_values("place")
    share = 1 / links.groupby("place").venue.transform("size")
    return links.join(records.complaints.day, on="place").assign(share=share)


def _story(links: pd.DataFrame, asked: Questions, venues: int) -> Story:
    """Told over the shortest period that holds a complaint."""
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
        complaints, others = (
            counted(counts[period, row], "food-poisoning complaint"),
            sharers[period, row],
        )
        shared = f", shared with {counted(others, 'other venue')}" if others else ""
        return f"{complaints} within {RADIUS_METRES} m in the last {names[period]}{shared}"

    return Story(counts[-1], sentence)
