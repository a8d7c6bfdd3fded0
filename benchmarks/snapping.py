"""Snapping a million posts to a city's venues, beside one bare BallTree query.

python -m benchmarks.snapping DATA
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.neighbors import BallTree

from modeling.venues.globe import EARTH_RADIUS_METRES, POSITION
from modeling.venues.patrons import visits

METRES = 50
STRAY_DEGREES = 0.0005


def timed(work: Callable[[], int]) -> tuple[float, int]:
    start = time.process_time()
    pairs = work()
    return time.process_time() - start, pairs


def compare(name: str, venues: pd.DataFrame, seeds: pd.DataFrame, count: int) -> None:
    """The posts are scattered around the seeds."""
    rng = np.random.default_rng(0)
    posts = seeds[POSITION].sample(count, replace=True, random_state=rng, ignore_index=True)
    posts += rng.normal(0, STRAY_DEGREES, posts.shape)
    posts = posts.assign(
        author=rng.integers(count // 5, size=count).astype(str), time=pd.Timestamp(0)
    )
    tree, points = (
        BallTree(np.radians(venues[POSITION]), metric="haversine"),
        np.radians(posts[POSITION]),
    )
    bare, theirs = timed(
        lambda: sum(map(len, tree.query_radius(points, METRES / EARTH_RADIUS_METRES)))
    )
    ours, pairs = timed(lambda: len(visits(posts, venues, METRES)))
    print(
        f"{name}, {count:,} posts: {ours:.2f} s against {bare:.2f} s, {ours / bare:.2f}×; "
        f"{pairs:,} pairs against {theirs:,}"
    )


def main(data: Path) -> None:
    def placed(file: str) -> pd.DataFrame:
        rows = pd.read_csv(data / "food" / f"{file}.csv.gz").dropna(subset=POSITION)
        return rows[rows.latitude != 0]

    new_york, las_vegas = placed("nyc/venues"), placed("las_vegas/venues")
    for count in (100_000, 1_000_000):
        compare("New York", new_york, placed("nyc/checkins"), count)
        compare("Las Vegas", las_vegas, las_vegas, count)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
