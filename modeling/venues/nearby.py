"""What lies near a venue. A place whose position is unknown is near nothing."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from modeling.venues.globe import POSITION, in_space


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


def nearest_metres(places: pd.DataFrame, venues: pd.DataFrame) -> pd.Series:
    """How far each place is from any venue; NaN where that can't be told."""
    known, placed = places.latitude.notna().to_numpy(), venues[POSITION].dropna()
    metres = np.full(len(places), np.nan)
    if known.any() and len(placed):
        metres[known] = _tree(placed).query(in_space(places[POSITION].to_numpy()[known]))[0]
    return pd.Series(metres, places.index)


def _tree(positions: pd.DataFrame) -> KDTree:
    return KDTree(in_space(positions.to_numpy()), balanced_tree=False)
