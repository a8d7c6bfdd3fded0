"""What the air benchmarks share: a folder of tidy files, and how its years are split."""

from pathlib import Path

import pandas as pd

from modeling.air.data import AirData


def read(folder: Path) -> AirData:
    def table(name: str) -> pd.DataFrame:
        return pd.read_csv(next(folder.glob(f"{name}.csv*")), parse_dates=["date"])

    searches = table("queries").pivot(
        index="date", columns=["location", "query"], values="frequency"
    )
    return AirData(table("monitors"), table("weather"), searches)


def window(data: AirData) -> dict[str, pd.Timestamp]:
    """As in Lin et al.: the last two years are scored, and the two before them validate."""
    end = data.monitors["date"].max()
    start, validate_from = (end + pd.DateOffset(years=-years, days=1) for years in (2, 4))
    return {"start": start, "end": end, "validate_from": validate_from}
