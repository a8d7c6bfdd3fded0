"""Our AQI beside the EPA's own: python -m benchmarks.air_aqi AIRDATA.csv...

The files are AirData's daily downloads. Those of PM2.5 from before May 2024 carry the old AQI.
"""

import argparse
from pathlib import Path

import pandas as pd

from modeling.air.aqi import aqi
from surveillance.air.units import CANONICAL_UNITS, PPM, to_canonical

HEADINGS = {"Ozone": "O3", "NO2": "NO2", "PM2.5": "PM2.5"}


def differences(path: Path) -> pd.Series:
    rows = pd.read_csv(path).rename(columns={"DAILY_AQI_VALUE": "Daily AQI Value"})
    (heading,) = rows.filter(like="Concentration").columns
    pollutant = next(code for word, code in HEADINGS.items() if word in heading)
    unit = PPM if pollutant == "O3" else CANONICAL_UNITS[pollutant]
    ours = aqi(pollutant, to_canonical(rows[heading].to_numpy(), pollutant, unit))
    return rows["Daily AQI Value"] != ours


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    differs = pd.concat(map(differences, parser.parse_args().files))
    print(f"{differs.sum():,} of {len(differs):,} rows differ")
    raise SystemExit(int(differs.any()))
