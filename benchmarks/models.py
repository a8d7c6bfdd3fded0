"""What one backtest of every model costs, on a tenth of the rows and on all of them.

    python -m benchmarks.models DATA [JOB...]

Each is a whole process, with a window so short that it fits the model once.
"""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from benchmarks.processes import command_cost
from modeling.air import catalog as air
from modeling.flu import catalog as flu
from modeling.text import catalog as text
from modeling.venues import catalog as venues
from tests.sites import site_on


@dataclass(frozen=True)
class Job:
    models: list[str]
    files: dict[str, str]
    """By the option that takes each."""
    unit: str
    """The column by which a tenth is taken."""
    options: str


JOBS = {
    "flu": Job(
        list(flu.MODELS),
        {"ili": "flu/us_regions/ili.csv", "queries": "flu/us_regions/queries.csv.gz"},
        "location",
        "--from 2015-09-01 --to 2015-11-28 --train-years 5",
    ),
    "air": Job(
        list(air.MODELS),
        {name: f"air/us10/{name}.csv.gz" for name in ("monitors", "weather", "queries")},
        "location",
        "--pollutant O3 --from 2018-01-01 --to 2018-12-31",
    ),
    "venues": Job(
        list(venues.MODELS),
        {name: f"food/nyc/{name}.csv.gz" for name in ("venues", "inspections", "complaints")},
        "venue_id",
        "--from 2015-12-01 --to 2015-12-31",
    ),
    "text": Job(
        list(text.MODELS),
        {"train": "text/medweb/ja_train.csv", "test": "text/medweb/ja_test.csv"},
        "id",
        f"--task symptoms --encoder {text.DEFAULT_ENCODER}",
    ),
}


def write_share(data: Path, job: Job, step: int, folder: Path) -> list[object]:
    """Keeps one in each `step` places, venues or texts. Gives the options that name them."""
    tables = {option: pd.read_csv(data / path, dtype=str) for option, path in job.files.items()}
    units = pd.concat(rows[job.unit] for rows in tables.values() if job.unit in rows).dropna()
    kept = units.unique()[step - 1 :: step]
    options: list[object] = []
    for option, rows in tables.items():
        share = rows[rows[job.unit].isin(kept)] if job.unit in rows else rows[::step]
        share.to_csv(folder / f"{option}.csv", index=False)
        options += [f"--{option}", folder / f"{option}.csv"]
    return options


def time_job(data: Path, name: str) -> pd.DataFrame:
    job, costs = JOBS[name], {}
    with (
        tempfile.TemporaryDirectory() as scratch,
        site_on("sqlite", folder := Path(scratch)) as site,
        ProcessPoolExecutor(1) as apart,  # so that this process stays smaller than those it times
    ):
        for size, step in {"a tenth": 10, "all": 1}.items():
            files = apart.submit(write_share, data, job, step, folder).result()
            command = ["backtest", name, *files, *job.options.split(), "--out", folder / "out.csv"]
            each = [command_cost(site, *command, "--model", model) for model in job.models]
            costs[size] = pd.DataFrame(each, job.models)
    costs["ratio"] = costs["all"] / costs["a tenth"]
    return pd.concat(costs, axis=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=", ".join(JOBS))
    options = parser.parse_args()
    for name in options.jobs or JOBS:
        print(name, time_job(options.data, name).round(1).to_string(), sep="\n", flush=True)


if __name__ == "__main__":
    main()
