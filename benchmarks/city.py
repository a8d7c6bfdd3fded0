"""A site at city scale, made once and kept as a backup for the other benchmarks.

    python -m benchmarks.city DATA CITY [--times 10]

It reports how long loading, training and ranking take, and their peak memory.
"""

import argparse
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.processes import command_cost
from modeling.venues.globe import POSITION
from surveillance.demo.simulation.posts import simulate_posts
from tests.sites import Site, site_on

PARTS = {
    "series": ["flu/us_regions/*", "flu/us_states/*", "air/us10/*"],
    "venues": [f"food/nyc/{table}.*" for table in ("venues", "inspections", "complaints")],
}
POSTS = 1_000_000
PLACED = 0.2  # the share of posts that have a position


def elsewhere(rows: pd.DataFrame, copy: int) -> pd.DataFrame:
    """The same rows as another city's: under other names, and some degrees to the west."""
    if not copy:
        return rows
    names = rows.filter(regex="^(location|id|author|.*_id)$").astype("str")
    moved = {"longitude": rows.longitude.astype(float) - copy} if "longitude" in rows else {}
    return rows.assign(**(names + f"x{copy}"), **moved)


def posts(data: Path) -> pd.DataFrame:
    """Simulated words, and the places of real check-ins."""
    rng = np.random.default_rng(0)
    drawn = {"n": POSTS, "replace": True, "random_state": rng, "ignore_index": True}
    until = pd.Timestamp(pd.read_csv(data / "food/nyc/inspections.csv.gz").date.max())
    rows = simulate_posts(rng, until)["posts"].sample(**drawn)
    places = pd.read_csv(data / "food/nyc/checkins.csv.gz")[POSITION].sample(**drawn)
    return rows.join(places[rng.random(POSTS) < PLACED]).assign(
        id=rows.index,
        author=rng.integers(POSTS // 50, size=POSTS),
        time=rows.time - pd.to_timedelta(rng.integers(3600, size=POSTS), "s"),
    )


def write_part(data: Path, part: str, times: int, folder: Path) -> list[Path]:
    if part == "posts":
        tables = [posts(data)]
    else:
        sources = [path for pattern in PARTS[part] for path in sorted(data.glob(pattern))]
        tables = [pd.read_csv(path, dtype=str) for path in sources]
    files = []
    for copy in range(times):
        for rows in tables:
            files.append(folder / f"{part}-{len(files)}.csv")
            elsewhere(rows, copy).to_csv(files[-1], index=False)
    return files


def make_city(data: Path, backup: Path, times: int = 1) -> None:
    def timed(name: str, *arguments: object) -> None:
        print(f"{name}: {command_cost(site, *arguments)}", flush=True)

    with (
        tempfile.TemporaryDirectory() as folder,
        site_on("sqlite", Path(folder)) as site,
        ProcessPoolExecutor(1) as apart,  # so that this process stays smaller than those it times
    ):
        for part in (*PARTS, "posts"):
            files = apart.submit(write_part, data, part, times, Path(folder)).result()
            timed(f"load the {part}", "load", *files)
        timed("score the posts, and make every estimate", "export", "ranking")
        for job in ("flu", "air", "venues"):
            timed(f"train {job}", "train", job, "--publish")
        timed("backup", "backup", backup)


@contextmanager
def restored(data: Path, backup: Path, stack: str = "sqlite", times: int = 1) -> Iterator[Site]:
    if not backup.exists():
        make_city(data, backup, times)
    with tempfile.TemporaryDirectory() as folder, site_on(stack, Path(folder)) as site:
        key = site.output("restore", backup, "--print-key").strip()
        site.environment["BELLWETHER_SECRET_KEY"] = key
        site.output("restore", backup)
        yield site


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("city", type=Path, help="the backup to write")
    parser.add_argument("--times", type=int, default=1, help="how many copies of the city to load")
    options = parser.parse_args()
    make_city(options.data, options.city, options.times)


if __name__ == "__main__":
    main()
