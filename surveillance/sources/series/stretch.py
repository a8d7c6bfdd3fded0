"""Evenly spaced values as one array, which is how a release is stored."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pandas as pd

EPOCH = date(1970, 1, 1)
SECONDS_PER_DAY = 86_400
LABELS = {"location": "str", "name": "str", "site": "str", "issued": "datetime64[s]"}


def day_number(day: date) -> int:
    return (day - EPOCH).days


def day_of(number: int) -> date:
    return EPOCH + timedelta(days=int(number))


@dataclass(frozen=True)
class Stretch:
    first: int  # days since 1970
    step: int  # days between values
    values: np.ndarray  # NaN where there is none

    @classmethod
    def of(cls, days: np.ndarray, values: np.ndarray, step: int) -> "Stretch":
        first = int(days.min())
        dense = np.full((int(days.max()) - first) // step + 1, np.nan)
        dense[(days - first) // step] = values
        return cls(first, step, dense)

    @classmethod
    def decode(cls, first_day: date, step: int, content: bytes | memoryview) -> "Stretch":
        return cls(day_number(first_day), step, np.frombuffer(zlib.decompress(content), "<f8"))

    @classmethod
    def overlaid(cls, layers: Sequence["Stretch"]) -> "Stretch":
        """One that spans them all, in which later layers cover earlier ones."""
        if len(layers) == 1:
            return layers[0]
        first, step = min(layer.first for layer in layers), layers[0].step
        count = (max(layer.last for layer in layers) - first) // step + 1
        return cls(first, step, cls(first, step, np.empty(count)).beneath(layers))

    def encode(self) -> bytes:
        return zlib.compress(self.values.astype("<f8").tobytes(), level=1)

    @property
    def last(self) -> int:
        return self.first + (len(self.values) - 1) * self.step

    @property
    def days(self) -> np.ndarray:
        return self.first + self.step * np.arange(len(self.values))

    def keeping(self, chosen: np.ndarray) -> "Stretch":
        return Stretch.of(self.days[chosen], self.values[chosen], self.step)

    def paint(self, canvas: np.ndarray, first: int) -> None:
        """Lay these values over an array that starts on day `first`. Gaps let it show through."""
        offset = (self.first - first) // self.step
        start, stop = max(offset, 0), min(offset + len(self.values), len(canvas))
        if start < stop:
            values = self.values[start - offset : stop - offset]
            np.copyto(canvas[start:stop], values, where=~np.isnan(values))

    def beneath(self, layers: Iterable["Stretch"]) -> np.ndarray:
        """What the layers, oldest first, hold on the days of this stretch."""
        canvas = np.full(len(self.values), np.nan)
        for layer in layers:
            layer.paint(canvas, self.first)
        return canvas


def as_rows(stretches: Mapping[tuple, Stretch]) -> pd.DataFrame:
    """From stretches by their location, name, site and date of issue, a row for each value."""
    keys = sorted(stretches, key=lambda key: (*key[:3], key[3] or date.min))
    known = [(each, ~np.isnan(each.values)) for each in map(stretches.__getitem__, keys)]
    counts = [np.count_nonzero(kept) for _, kept in known]
    labels = {
        label: pd.Categorical(pd.array([key[at] for key in keys], kind)).repeat(counts)
        for at, (label, kind) in enumerate(LABELS.items())
    }
    days = np.concatenate([np.array([], int), *(each.days[kept] for each, kept in known)])
    dates = (days * SECONDS_PER_DAY).astype("datetime64[s]")
    values = np.concatenate([[], *(each.values[kept] for each, kept in known)])
    return pd.DataFrame({**labels, "date": dates, "value": values}, copy=False)
