"""Repeats the four tables of Zou, Lampos and Cox (2018) on public data, through the studies.

python -m benchmarks.flu_studies DATA [--tables 1 2 3 4]
"""

import argparse
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd

from modeling.findings import Findings, Table
from modeling.flu.backtest import backtest, scores
from modeling.flu.catalog import Settings
from modeling.flu.data import FluData
from modeling.flu.panel import WEEK
from modeling.flu.queries.catalog import PIPELINES, Selection
from modeling.flu.queries.selection import keeping, select
from modeling.flu.studies.countries import country_helps
from modeling.flu.studies.length import training_length
from modeling.flu.studies.national import national_helped
from modeling.flu.studies.sporadic import sporadic_reports
from modeling.flu.studies.tables import PAIRED_MODELS, rounded
from modeling.flu.studies.trials import only, season_weeks

REGIONS = [f"HHS{number}" for number in range(1, 11)]
SEASONS, LAST_SEASON = 4, 2015
"""The paper tests on 2012–13 to 2015–16."""
SAMPLES = [("weekly", [0.1, 0.5, 1], 2), ("monthly", [0.1, 0.5], 2), ("burst", [0.5], 2)]
SAMPLES += [("burst", [0.1], 10)]
"""Sampling, rates and random draws. The paper has ten rates and 50 draws."""

# Model-written, from the words alone: the nearest of the US queries to each Dutch one.
# "symptomen", "ziek" and "griep spierpijn" have no counterpart.
DUTCH_TO_ENGLISH = {
    "Griep": "flu virus",
    "de griep": "the flu",
    "griep heerst": "flu report",
    "griep hoe lang": "flu how long",
    "griep hoesten": "flu cough",
    "griep hoofdpijn": "flu headache",
    "griep kind": "flu in children",
    "griep koorts": "flu fever",
    "griep wat te doen": "what to do if you have the flu",
    "griep zwanger": "flu while pregnant",
    "heerst er griep": "flu reports",
    "hoe lang duurt griep": "how long does the flu last",
    "koorts": "high fever",
    "symptomen griep": "flu symptoms",
    "tegen griep": "flu remedies",
    "verkoudheid": "cold",
    "verschijnselen griep": "signs of the flu",
}


def read(folder: Path) -> FluData:
    reports, searches = (
        pd.read_csv(next(folder.glob(f"{name}.csv*")), parse_dates=["week_ending"])
        for name in ("ili", "queries")
    )
    wide = searches.pivot(index="week_ending", columns=["location", "query"], values="frequency")
    return FluData(reports.assign(issued=pd.NaT), wide)


def regional(us: FluData, folder: Path) -> Iterator[Findings]:
    yield training_length(
        only(us, REGIONS), models=PAIRED_MODELS, seasons=SEASONS, last_season=LAST_SEASON
    )


def national(us: FluData, folder: Path) -> Iterator[Findings]:
    yield national_helped(us, nation="US", seasons=SEASONS, last_season=LAST_SEASON)


def sporadic(us: FluData, folder: Path) -> Iterator[Findings]:
    for sampling, rates, draws in SAMPLES:
        yield sporadic_reports(
            only(us, REGIONS),
            locations=REGIONS[::2],
            sampling=sampling,
            rates=rates,
            draws=draws,
            seasons=SEASONS,
            last_season=LAST_SEASON,
        )


def abroad(us: FluData, folder: Path) -> Iterator[Findings]:
    dutch = read(folder / "netherlands")
    yield country_helps(only(us, ["US"]), dutch, mapping=DUTCH_TO_ENGLISH, seasons=3)


def pipelines(us: FluData, folder: Path) -> Iterator[Findings]:
    data = only(us, REGIONS)
    start, end = season_weeks(LAST_SEASON - SEASONS + 1)[0], season_weeks(LAST_SEASON)[-1]
    rows = []
    for pipeline in PIPELINES:
        kept = select(data, Selection(pipeline), start - WEEK).query("kept").index
        row = {"Pipeline": pipeline, "Kept": len(kept)}
        for model in ("en", "gp"):
            prefiltered = bool(Selection(pipeline).filters)
            settings = Settings(model, train_years=5, prefiltered=prefiltered)
            estimates = backtest(keeping(data, kept), settings, start, end)
            row[model] = scores(estimates, data.reports)["mae"]
        rows.append(row)
    table = Table("MAE by pipeline", rounded(pd.DataFrame(rows)))
    yield Findings("Queries are chosen once, before the first test season.", [table])


TABLES: dict[int, Callable[[FluData, Path], Iterator[Findings]]] = dict(
    enumerate([regional, national, sporadic, abroad, pipelines], start=1)
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds flu/us_regions and flu/netherlands")
    parser.add_argument("--tables", type=int, nargs="+", choices=TABLES, default=list(TABLES))
    given = parser.parse_args()
    folder = given.data / "flu"
    us = read(folder / "us_regions")
    for number in given.tables:
        started = time.process_time()
        for findings in TABLES[number](us, folder):
            print(f"\n# Table {number}. {findings.headline}")
            for table in findings.tables:
                print(f"\n{table.title}\n{table.rows.to_string(index=False)}", flush=True)
        print(f"\nTable {number} took {time.process_time() - started:.0f} s of CPU.")


if __name__ == "__main__":
    main()
