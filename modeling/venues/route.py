"""A short way round a day's stops, as the crow flies."""

import numpy as np

from modeling.venues.globe import metres_between

FAR_METRES = 1e8


def driving_order(positions: np.ndarray, *, from_first: bool = False) -> list[int]:
    """Rows in the order in which to visit them. Those with no position come last."""
    known = ~np.isnan(positions).any(axis=1)
    placed = positions[known]
    # One more stop, at no distance from any other, lets the way begin and end anywhere.
    metres = np.pad(metres_between(placed[:, None], placed[None]), (1, 0))
    if from_first and known[0]:
        metres[0, 2:] = metres[2:, 0] = FAR_METRES
    tour = _uncrossed(_nearest_first(metres), metres)
    return [*np.flatnonzero(known)[tour[1:] - 1].tolist(), *np.flatnonzero(~known).tolist()]


def _nearest_first(metres: np.ndarray) -> np.ndarray:
    tour, left = [0], np.ones(len(metres), dtype=bool)
    for _ in range(len(metres) - 1):
        left[tour[-1]] = False
        tour.append(int(np.where(left, metres[tour[-1]], np.inf).argmin()))
    return np.array(tour)


def _uncrossed(tour: np.ndarray, metres: np.ndarray) -> np.ndarray:
    """2-opt: drive a stretch the other way round, for as long as that saves a metre."""
    while True:
        after = np.roll(tour, -1)
        legs = metres[tour, after]
        swapped = metres[np.ix_(tour, tour)] + metres[np.ix_(after, after)]
        saved = np.triu(legs[:, None] + legs - swapped, 2)
        first, last = np.unravel_index(saved.argmax(), saved.shape)
        if saved[first, last] < 1:
            return tour
        tour[first + 1 : last + 1] = tour[first + 1 : last + 1][::-1]
