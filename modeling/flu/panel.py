"""The data as arrays on an unbroken run of weeks, and the one rule for what was known when."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from modeling.flu.data import FluData, in_release_order

WEEK = pd.Timedelta(weeks=1)
YEAR = 52


@dataclass(frozen=True)
class Panel:
    weeks: pd.DatetimeIndex
    places: list[str]
    queries: list[str]
    ili: np.ndarray
    """(weeks, places): the newest release, NaN where there is no report."""
    first_ili: np.ndarray
    """The same reports as they were first released."""
    searches: np.ndarray
    """(weeks, places, queries), NaN where absent."""

    def __getitem__(self, rows: slice) -> "Panel":
        return replace(
            self,
            weeks=self.weeks[rows],
            ili=self.ili[rows],
            first_ili=self.first_ili[rows],
            searches=self.searches[rows],
        )

    def without_last_reports(self) -> "Panel":
        ili, first_ili = self.ili.copy(), self.first_ili.copy()
        ili[-1] = first_ili[-1] = np.nan
        return replace(self, ili=ili, first_ili=first_ili)

    def searches_for(self, places: list[str], queries: list[str]) -> np.ndarray:
        """The searches in the order that a fitted model knows them, NaN for any that are gone."""
        if (places, queries) == (self.places, self.queries):
            return self.searches
        return pick(pick(self.searches, self.places, places, axis=1), self.queries, queries, axis=2)


def pick(values: np.ndarray, names: list[str], wanted: list[str], axis: int = 0) -> np.ndarray:
    """Reorder a labelled axis, with NaN for the labels that it lacks."""
    position = {name: index for index, name in enumerate(names)}
    blank = np.full((*values.shape[:axis], 1, *values.shape[axis + 1 :]), np.nan, values.dtype)
    padded = np.concatenate([values, blank], axis)
    return padded.take([position.get(name, -1) for name in wanted], axis)


class History:
    """Every release and search up to a last week, ready to be replayed."""

    def __init__(self, data: FluData, first: pd.Timestamp, last: pd.Timestamp) -> None:
        reports = in_release_order(data.reports)
        searched = {place for place, _ in data.searches.columns}
        self.places = sorted({*reports.location.unique(), *searched})
        self.queries = sorted({query for _, query in data.searches.columns})
        start = min([first, *reports.week_ending.unique(), *data.searches.index])
        self.weeks = pd.date_range(start, last, freq="W-SAT")

        reports = reports[reports.week_ending.isin(self.weeks)]
        rows = self.weeks.get_indexer(reports.week_ending)
        self._cells = rows * len(self.places) + pd.Index(self.places).get_indexer(reports.location)
        self._issued = reports.issued.to_numpy("datetime64[D]")
        self._ili = reports.ili_percent.where(reports.ili_percent > 0).to_numpy(float)

        shape = (len(self.weeks), len(self.places), len(self.queries))
        self._searches = np.full(shape, np.nan, np.float32)
        if self.queries:
            columns = data.searches.columns
            places = pd.Index(self.places).get_indexer(columns.get_level_values(0))
            queries = pd.Index(self.queries).get_indexer(columns.get_level_values(1))
            values = data.searches.reindex(self.weeks).to_numpy(np.float32)
            self._searches[:, places, queries] = values.clip(min=0)

    def known_at(self, week: pd.Timestamp, report_lag: int) -> Panel:
        """Searches up to a week, and the reports that were out by its Saturday."""
        weeks = self.weeks.searchsorted(week, side="right")
        too_new = self._cells >= (weeks - report_lag) * len(self.places)
        return self._panel(weeks, ~too_new & ~(self._issued > week.to_datetime64()))

    def revised(self) -> Panel:
        """Every week, with whatever has been issued about it since."""
        return self._panel(len(self.weeks), np.ones(len(self._cells), bool))

    def _panel(self, weeks: int, visible: np.ndarray) -> Panel:
        cells, values = self._cells[visible], self._ili[visible]
        newest = np.full((weeks, len(self.places)), np.nan)
        first = newest.copy()
        # Where an index repeats, the last value assigned is the one that stays.
        newest.flat[cells] = values
        first.flat[cells[::-1]] = values[::-1]
        first = np.where(np.isnan(first + newest), newest, first)
        searches = self._searches[:weeks]
        return Panel(self.weeks[:weeks], self.places, self.queries, newest, first, searches)
