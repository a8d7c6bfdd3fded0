"""The venue most like another, to be its control in a trial."""

import numpy as np
import pandas as pd

from modeling.venues.globe import POSITION, metres_between

# What a difference is worth in kilometres of distance. One that is unknown costs half.
KILOMETRES = {"permit_type": 3, "cuisine": 2, "risk_category": 1}
KILOMETRES_PER_DOUBLING = 1  # of the seats
SAME_POSTAL_CODE, ELSEWHERE = 1, 10  # the distance, where a position is unknown
TRAITS = [*POSITION, "postal_code", "seats", *KILOMETRES]


def closest_match(venue: pd.Series, candidates: pd.DataFrame) -> int:
    """The index label of the candidate that differs least."""
    apart = metres_between(venue[POSITION].to_numpy(), candidates[POSITION].to_numpy()) / 1000
    by_code = np.where(candidates.postal_code == venue.postal_code, SAME_POSTAL_CODE, ELSEWHERE)
    cost = pd.Series(np.where(np.isnan(apart), by_code, apart), candidates.index)
    for trait, kilometres in KILOMETRES.items():
        if venue[trait]:
            differs = candidates[trait].str.casefold() != venue[trait].casefold()
            cost += kilometres * differs * np.where(candidates[trait] == "", 0.5, 1)
    if pd.notna(venue.seats):
        doublings = np.log2((candidates.seats + 1) / (venue.seats + 1)).abs()
        cost += KILOMETRES_PER_DOUBLING * doublings.fillna(0.5)
    return cost.idxmin()
