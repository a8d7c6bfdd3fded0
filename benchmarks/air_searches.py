"""Do searches help the air model? python benchmarks/air_searches.py DATA/air/us10

Prints the change in F1 from adding searches, with a 95% interval from resampling 14-day blocks.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from air_data import read, window

from modeling.air.backtest import backtest
from modeling.air.catalog import POLLUTANTS, Settings
from modeling.air.data import AirData

RESAMPLES = 2000


def counts_by_block(data: AirData, pollutant: str, inputs: tuple[str, ...]) -> np.ndarray:
    """Block × (the numerator of F1, its denominator)."""
    rows = backtest(data, pollutant, Settings(inputs=inputs), **window(data))
    rows = rows.join(data.medians(pollutant), on=["location", "date"]).dropna()
    was, said = rows["value"] > rows["threshold"], rows["elevated"]
    counts = pd.DataFrame({"hits": 2 * was * said, "days": was + said})
    return counts.set_index(rows["date"]).resample("14D").sum().to_numpy()


def f1(counts: np.ndarray) -> np.ndarray:
    totals = counts.sum(axis=-2)
    return totals[..., 0] / totals[..., 1]


def compare(data: AirData) -> None:
    rng = np.random.default_rng(0)
    for inputs in (("weather", "history"), ("weather",)):
        for pollutant in POLLUTANTS:
            without = counts_by_block(data, pollutant, inputs)
            searched = counts_by_block(data, pollutant, (*inputs, "search"))
            blocks = rng.integers(len(without), size=(RESAMPLES, len(without)))
            low, high = np.quantile(f1(searched[blocks]) - f1(without[blocks]), [0.025, 0.975])
            print(
                f"{' + '.join(inputs):18} {pollutant:6} {f1(without):.3f} without, "
                f"{f1(searched):.3f} with: {f1(searched) - f1(without):+.3f} "
                f"({low:+.3f} to {high:+.3f})"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds monitors, weather and queries as CSV")
    compare(read(parser.parse_args().folder))
