from argparse import ArgumentParser
from pathlib import Path

import pandas as pd

from inspections.readers import READERS
from modeling.progress import Progress
from modeling.venues import catalog
from surveillance.backtests import Arguments, Backtest, Result, add_window, read_file


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--venues", type=Path, required=True, metavar="FILE")
    parser.add_argument("--inspections", type=Path, required=True, metavar="FILE")
    parser.add_argument("--complaints", type=Path, metavar="FILE")
    add_window(parser)
    parser.add_argument("--model", choices=catalog.MODELS, default=catalog.DEFAULT)


def run(given: Arguments, progress: Progress) -> Result:
    from modeling.venues.backtest import backtest, scores
    from modeling.venues.data import VenueData

    data = VenueData(
        *(
            read_file(given[name], READERS, name, given) if given[name] else pd.DataFrame()
            for name in ("venues", "inspections", "complaints")
        )
    )
    window = given["start"], given["end"]
    rows = backtest(data, catalog.Settings(given["model"], given["seed"]), *window, progress)
    baseline = backtest(data, catalog.Settings(catalog.BASELINE), *window)
    return rows, {
        given["model"]: scores(rows, data),
        catalog.BASELINE: scores(baseline, data),
    }


VENUES = Backtest("venues", "Each inspection's risk of failing.", add_arguments, run)
