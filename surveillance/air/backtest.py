from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

import pandas as pd

from modeling.air import catalog
from modeling.air.data import WEATHER_COLUMNS, AirData
from modeling.progress import Progress
from surveillance.air import readers
from surveillance.backtests import (
    Arguments,
    Backtest,
    Result,
    add_window,
    comma_separated,
    day,
    read_file,
    relabel,
)
from surveillance.searches import readers as search_readers
from surveillance.searches.matrix import NO_SEARCHES, widen


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--monitors", type=Path, required=True, metavar="FILE")
    parser.add_argument("--weather", type=Path, metavar="FILE")
    parser.add_argument("--queries", type=Path, metavar="FILE")
    parser.add_argument("--pollutant", type=str.upper, choices=catalog.POLLUTANTS, required=True)
    add_window(parser)
    parser.add_argument(
        "--validate-from", type=day, metavar="DATE", help="default: the last fifth before --from"
    )
    parser.add_argument("--model", choices=catalog.MODELS, default=catalog.DEFAULT)
    parser.add_argument(
        "--inputs", type=comma_separated, default=catalog.INPUTS, metavar=",".join(catalog.INPUTS)
    )
    parser.add_argument("--search-lead", type=int, choices=[0, 1], default=0)


def read_data(given: Arguments) -> AirData:
    monitors = read_file(given["monitors"], readers.READERS, "monitors", given)
    monitors = monitors.astype({"location": str, "pollutant": str, "site": str})

    def beside_monitors(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(
            location=relabel(rows.location, monitors.location.unique(), str.casefold)
        )

    weather, searches = monitors[["location", "date"]][:0], NO_SEARCHES
    if given["weather"]:
        weather = beside_monitors(read_file(given["weather"], readers.READERS, "weather", given))
    if given["queries"] and "search" in given["inputs"]:
        rows = read_file(given["queries"], search_readers.READERS, "daily-queries", given)
        searches = widen(beside_monitors(rows))
    weather = weather.reindex(columns=["location", "date", *WEATHER_COLUMNS])
    return AirData(monitors, weather.astype({"location": str}), searches)


def run(given: Arguments, progress: Progress) -> Result:
    from modeling.air.backtest import backtest, scores

    data, pollutant = read_data(given), given["pollutant"]
    settings = catalog.Settings(
        **{name: given[name] for name in ("model", "inputs", "search_lead", "seed")}
    )
    window = given["start"], given["end"], given["validate_from"]
    rows = backtest(data, pollutant, settings, *window, progress)
    baseline = backtest(data, pollutant, replace(settings, model=catalog.BASELINE), *window)
    return rows[["location", "date", "probability", "elevated"]], {
        settings.model: scores(rows, data, pollutant),
        catalog.BASELINE: scores(baseline, data, pollutant),
    }


AIR = Backtest("air", "Whether each day is elevated, in every city.", add_arguments, run)
