"""Times `load` beside `read_csv` and a bare bulk insert, as whole processes.

    python -m benchmarks.load DATA [--rows 1000000]

The rows are real ones, repeated under new ids or place names until there are enough.
"""

import argparse
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd

from benchmarks.processes import command_cost, cost
from tests.sites import Site

FILES = {
    "food/nyc/inspections.csv.gz": "inspection_id",
    "air/us10/monitors.csv.gz": "location",
    "flu/us_regions/queries.csv.gz": "location",
}
BARE = """
import sqlite3, sys, pandas
rows = pandas.read_csv(sys.argv[1], low_memory=False)
rows.to_sql("t", sqlite3.connect(sys.argv[2]), index=False)
"""


def write(path: Path, key: str, rows: int, out: Path) -> None:
    table = pd.read_csv(path, dtype=str)
    copies = range(-(-rows // len(table)))
    enlarged = pd.concat(table.assign(**{key: table[key] + f"x{copy}"}) for copy in copies)
    enlarged[:rows].to_csv(out, index=False)


def times(path: Path, key: str, rows: int) -> tuple[float, float, float]:
    """The bare seconds, ours, and our megabytes."""
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1) as elsewhere:
        site, file = Site(Path(scratch)), Path(scratch, "rows.csv")
        # In another process, since a child's peak memory starts from its parent's.
        elsewhere.submit(write, path, key, rows, file).result()
        site.output("migrate")
        bare = cost(subprocess.Popen([sys.executable, "-c", BARE, file, f"{file}.sqlite3"]))
        return bare.seconds, *command_cost(site, "load", file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=1_000_000)
    given = parser.parse_args()
    print(f"{'File':<32}{'bare s':>8}{'load s':>8}{'ratio':>7}{'load MB':>9}{'a tenth, s':>12}")
    for name, key in FILES.items():
        bare, ours, memory = times(given.data / name, key, given.rows)
        _, tenth, _ = times(given.data / name, key, given.rows // 10)
        print(f"{name:<32}{bare:8.1f}{ours:8.1f}{ours / bare:7.1f}{memory:9.0f}{tenth:12.1f}")


if __name__ == "__main__":
    main()
