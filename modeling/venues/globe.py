"""Positions, as rows of latitude and longitude, and the distances between them."""

import numpy as np

POSITION = ["latitude", "longitude"]
EARTH_RADIUS_METRES = 6_371_000


def in_space(positions: np.ndarray) -> np.ndarray:
    """Within a city, a straight line between these points is as long as the way on the ground."""
    latitude, longitude = np.moveaxis(np.radians(positions.astype(float)), -1, 0)
    ring = np.cos(latitude)
    unit = np.stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)], axis=-1)
    return EARTH_RADIUS_METRES * unit


def metres_between(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    return np.linalg.norm(in_space(these) - in_space(those), axis=-1)
