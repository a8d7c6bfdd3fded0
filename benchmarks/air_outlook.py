"""How good is tomorrow's outlook? python -m benchmarks.air_outlook DATA/air/us10

The measured weather stands in for its forecast, so a real outlook does somewhat worse.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import pandas as pd

from benchmarks.air_data import read, window
from modeling.air.backtest import scores
from modeling.air.catalog import Settings
from modeling.air.data import AirData
from modeling.air.outlook import outlook
from modeling.air.predict import DAY, fit, predict
from modeling.air.scoring import outcomes

APART = 7  # days so far apart can be asked about at once


def compare(data: AirData) -> None:
    start, end, validate_from = window(data).values()
    fitted = [fit(data, name, Settings(), start - DAY, validate_from) for name in data.pollutants()]
    days = pd.date_range(start, end - DAY)

    def before_their_readings(todays: pd.DatetimeIndex) -> pd.DataFrame:
        known = data.monitors[~data.monitors["date"].isin(todays)]
        return outlook(fitted, replace(data, monitors=known), todays)

    outlooks = pd.concat(before_their_readings(days[first::APART]) for first in range(APART))
    for estimator in fitted:
        name = estimator.pollutant
        ahead = outlooks[outlooks["pollutant"] == name]
        same_day = predict(estimator, data, start, end).merge(ahead[["location", "date"]])
        for label, rows in {"the day before": ahead, "on the day": same_day}.items():
            scored, figures = outcomes(rows, data, name), scores(rows, data, name)
            inside = scored["value"].between(scored["lower_80"], scored["upper_80"]).mean()
            print(
                f"{name:6} {label:15} F1 {figures['f1']:.3f}, Brier {figures['brier']:.3f}, "
                f"{inside:.0%} inside the 80% interval"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds monitors, weather and queries as CSV")
    compare(read(parser.parse_args().folder))
