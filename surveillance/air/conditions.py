"""What was measured and what was predicted, side by side. The two are never mixed."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from modeling import frames
from modeling.air import aqi
from modeling.air.catalog import POLLUTANTS
from surveillance.air.measurements import MEASURES, MONITORS, NAMES
from surveillance.air.models import FIGURES, Prediction
from surveillance.air.units import CANONICAL_UNITS
from surveillance.sources.models import Place

RECENT_DAYS = 7  # an older reading says nothing about now


@dataclass(frozen=True)
class Conditions:
    """One pollutant in one city. A page shows dozens, so it keeps arrays, which are quick."""

    place: Place
    pollutant: str
    dates: pd.DatetimeIndex
    # By date: the measured `median`, `worst` and `aqi`, and a prediction's FIGURES.
    columns: dict[str, np.ndarray]
    tomorrow: dict  # the outlook's `date` and FIGURES, if a weather forecast allowed one

    @cached_property
    def days(self) -> pd.DataFrame:
        return pd.DataFrame(self.columns, self.dates)

    @property
    def name(self) -> str:
        return NAMES[self.pollutant]

    @property
    def unit(self) -> str:
        return CANONICAL_UNITS[self.pollutant]

    @property
    def measure(self) -> str:
        return MEASURES[self.pollutant]

    @cached_property
    def reading(self) -> dict:
        """The newest recent measurement."""
        ages = np.flatnonzero(~np.isnan(self.columns["aqi"][::-1][: RECENT_DAYS + 1]))
        return self.row(-1 - ages[0]) if len(ages) else {}

    @property
    def is_behind(self) -> bool:
        """Whether that is from before yesterday."""
        return bool(self.reading) and bool(self.days["aqi"].iloc[-2:].isna().all())

    @cached_property
    def prediction(self) -> dict:
        """For the last day. Without a threshold, "elevated" would mean nothing."""
        row = self.row(-1)
        return {} if np.isnan(row["threshold"]) else row

    @property
    def lacks_threshold(self) -> bool:
        return not (self.prediction or np.isnan(self.row(-1)["probability"]))

    @cached_property
    def with_tomorrow(self) -> pd.DataFrame:
        if not self.tomorrow:
            return self.days
        return pd.concat([self.days, pd.DataFrame([self.tomorrow]).set_index("date")])

    def last(self, days: int) -> "Conditions":
        columns = {name: values[-days:] for name, values in self.columns.items()}
        return replace(self, dates=self.dates[-days:], columns=columns)

    def row(self, position: int) -> dict:
        row = {name: values.item(position) for name, values in self.columns.items()}
        category = None if np.isnan(row["aqi"]) else aqi.category(row["aqi"])
        return row | {"date": self.dates[position].date(), "category": category}


def conditions(cities: list[Place], as_of: date, *, days: int) -> list[list[Conditions]]:
    """For each city, each pollutant's last so many days, as known on a day."""
    if not cities:
        return []
    since = as_of - timedelta(days=days - 1)
    dates = pd.date_range(since, as_of, unit="s")
    ids = [city.pk for city in cities]
    pairs = pd.MultiIndex.from_product([ids, POLLUTANTS])
    sites = MONITORS.table(as_of=as_of, since=since, place__in=cities).reindex(dates)
    by_city = sites.T.groupby(["place", "name"])
    predictions = Prediction.known_on(
        as_of, [*FIGURES, "model"], place__in=cities, date__range=(since, as_of)
    )
    grids = frames.grids(predictions, {"place_id": ids, "pollutant": POLLUTANTS, "date": dates})
    for name, measured in {"median": by_city.median(), "worst": by_city.max()}.items():
        grids[name] = measured.reindex(pairs).to_numpy(float).reshape(len(ids), -1, days)
    indices = [aqi.aqi(name, grids["worst"][:, at]) for at, name in enumerate(POLLUTANTS)]
    grids["aqi"] = np.stack(indices, axis=1)
    ahead = outlooks(cities, as_of)

    def cell(row: int, column: int) -> Conditions:
        city, pollutant = cities[row], POLLUTANTS[column]
        columns = {name: grid[row, column] for name, grid in grids.items()}
        return Conditions(city, pollutant, dates, columns, ahead.get((city.pk, pollutant), {}))

    return [[cell(row, column) for column in range(len(POLLUTANTS))] for row in range(len(ids))]


def outlooks(cities: list[Place], as_of: date) -> dict[Any, dict]:
    """By place id and pollutant."""
    issued = Prediction.objects.filter(
        place__in=cities, date=as_of + timedelta(days=1), run__as_of=as_of, current=True
    )
    if not issued.exists():
        return {}
    rows = frames.select(issued.exclude(threshold=None), [*Prediction.KEY, *FIGURES, "model"])
    return rows.set_index(["place_id", "pollutant"]).to_dict("index")


def of_concern(grid: list[list[Conditions]]) -> dict[str, list[Conditions]]:
    cells = [cell for row in grid for cell in row]
    unhealthy = [cell for cell in cells if cell.reading.get("aqi", 0) >= aqi.UNHEALTHY]
    predicted = [cell for cell in cells if cell.prediction]
    predicted.sort(key=lambda cell: -cell.prediction["probability"])
    ahead = sorted((c for c in cells if c.tomorrow), key=lambda cell: -cell.tomorrow["probability"])
    return {
        "outlooks": ahead,
        "elevated_tomorrow": [cell for cell in ahead if cell.tomorrow["elevated"]],
        "unmonitored": [cell for cell in predicted if not cell.prediction["used_history"]],
        "unhealthy": sorted(unhealthy, key=lambda cell: -cell.reading["aqi"]),
        "elevated": [cell for cell in predicted if cell.prediction["elevated"]],
        "predicted": predicted,
        "measured": [cell for cell in cells if cell.reading],
    }
