"""Backtests of the flu models on public data: python -m benchmarks.flu_accuracy DATA

A peak week is one whose estimate is among the place's top 15%. (Choosing weeks by the report
instead would pick out the misses, and no honest interval holds its level on those.)
"""

import argparse
from pathlib import Path

import pandas as pd

from benchmarks.flu_studies import REGIONS, read
from modeling.flu.backtest import backtest, scores
from modeling.flu.catalog import BASELINE, MODELS, Settings
from modeling.flu.data import FluData
from modeling.flu.studies.trials import only


def score(data: FluData, settings: Settings, start: str, end: str) -> dict[str, float | None]:
    rows = backtest(data, settings, pd.Timestamp(start), pd.Timestamp(end))
    if rows.location.nunique() > 1:
        rows = rows[rows.location != "US"]
    places = rows.groupby("location")
    peak = scores(rows[rows.estimate > places.estimate.transform("quantile", 0.85)], data.reports)
    by_place = pd.Series([scores(own, data.reports)["mae"] for _, own in places])
    extra = {"peak_50": peak["cover_50"], "peak_95": peak["cover_95"], "place_mae": by_place.mean()}
    return scores(rows, data.reports) | extra


def default_model(folder: Path) -> pd.DataFrame:
    regions = read(folder / "us_regions")
    releases = pd.read_csv(folder / "vintages/ili.csv.gz", parse_dates=["week_ending", "issued"])
    state_ili, wide = (
        pd.read_csv(folder / "us_states" / name, parse_dates=["week_ending"])
        for name in ("ili.csv", "queries.csv.gz")
    )
    state_searches = wide.pivot(index="week_ending", columns="location").swaplevel(axis=1)
    recent = "2015-09-01", "2017-07-15"
    cases = {
        "regions": (regions, 1, "2009-04-04", "2015-08-15"),
        "states": (
            FluData(state_ili.assign(issued=pd.NaT), state_searches),
            1,
            "2014-10-04",
            "2017-05-20",
        ),
        "recent regions": (regions, 1, *recent),
        "first releases": (FluData(releases, regions.searches), 1, *recent),
        "lag 2": (regions, 2, *recent),
        "lag 4": (regions, 4, *recent),
        "national": (read(folder / "us_national"), 1, "2007-01-01", "2015-11-07"),
        "netherlands": (read(folder / "netherlands"), 1, "2014-10-01", "2018-08-11"),
    }
    table = {}
    for name, (data, lag, *window) in cases.items():
        blend, unsearched = Settings(report_lag=lag), FluData(data.reports, pd.DataFrame())
        table[name] = score(data, blend, *window) | {
            "no_searches": score(unsearched, blend, *window)["mae"],
            BASELINE: score(data, Settings(BASELINE, report_lag=lag), *window)["mae"],
        }
    return pd.DataFrame(table).T


def every_model(folder: Path) -> pd.DataFrame:
    regions, window = only(read(folder / "us_regions"), REGIONS), ("2012-09-01", "2016-08-31")
    return pd.DataFrame({name: score(regions, Settings(name, 5), *window) for name in MODELS}).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds the flu folder")
    folder = parser.parse_args().data / "flu"
    for table in (default_model, every_model):
        print(table(folder).round(4).to_string(), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
