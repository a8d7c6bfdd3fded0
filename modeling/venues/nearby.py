"""What lies near a venue. A place whose position is unknown is near nothing."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from modeling.venues.data import POSITION

EARTH_RADIUS_METRES = 6_371_000


def pairs_within(places: pd.DataFrame, venues: pd.DataFrame, metres: float) -> pd.DataFrame:
    """The index labels, as `place` and `venue`, of all pairs that lie so close together."""
    places, venues = places[POSITION].dropna(), venues[POSITION].dropna()
    found = _tree(places).sparse_distance_matrix(_tree(venues), metres, output_type="ndarray")
    return pd.DataFrame({"place": places.index[found["i"]], "venue": venues.index[found["j"]]})


def neighbour_counts(venues: pd.DataFrame, metres: float) -> pd.Series:
    """How many others lie so close to each venue; NaN where its position is unknown."""
    placed = venues[POSITION].dropna()
    tree = _tree(placed)
    counts = tree.query_ball_point(tree.data, metres, return_length=True) - 1
    return pd.Series(counts, placed.index, dtype=float).reindex(venues.index)


def _tree(positions: pd.DataFrame) -> KDTree:
    """Points in space: over a few streets, a straight line is as long as the way on the ground."""
    latitude, longitude = np.radians(positions.to_numpy()).T
    ring = np.cos(latitude)
    unit = np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)])
    return KDTree(EARTH_RADIUS_METRES * unit)
