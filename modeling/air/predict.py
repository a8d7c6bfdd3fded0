"""Fit an air model and predict with it: the one path for the site and for backtests."""

from dataclasses import dataclass, fields, replace
from datetime import date
from pkgutil import resolve_name

import numpy as np
import pandas as pd

from modeling.air.aqi import UNHEALTHY, lowest_concentration
from modeling.air.catalog import BASELINE, INPUTS, MODELS, POLLUTANTS, Settings
from modeling.air.data import AirData
from modeling.air.model import Forecast, Levels, Model, Task
from modeling.air.panel import LOOKBACK_DAYS, Array, Panel, grid, latest, lay_out, trailing_mean
from modeling.errors import CannotFit
from modeling.progress import Progress, silent, within

DAY = pd.Timedelta(days=1)
THRESHOLD_DAYS = 100
"""The fewest days from which a place's threshold is set."""
FEWEST_ROWS = 20
"""The fewest labelled days, over all places, on either side of the validation split."""
COLUMNS = (
    "location",
    "date",
    "probability",
    "elevated",
    "threshold",
    "estimate",
    "lower_80",
    "upper_80",
    "probability_unhealthy",
    "used_history",
)


@dataclass(frozen=True)
class Estimator:
    """A fitted model for one pollutant, and its twin for when readings are late or missing."""

    pollutant: str
    settings: Settings
    places_: list[str]
    queries_: list[str]
    validate_from_: date
    thresholds_: dict[str, float]
    worst_ratios_: dict[str, float]
    with_history_: Model | None
    without_history_: Model

    @property
    def reads_weather(self) -> bool:
        return "weather" in self.settings.inputs and self.settings.model != BASELINE


def fit(
    data: AirData,
    pollutant: str,
    settings: Settings,
    until: pd.Timestamp,
    validate_from: pd.Timestamp | None = None,
    progress: Progress = silent,
) -> Estimator:
    """Learn from the days up to `until`.

    Thresholds come from the days before `validate_from`, and the days from it on calibrate the
    probabilities. By default those are the last fifth.
    """
    check(pollutant, settings)
    known = data.between(None, until)
    medians = known.medians(pollutant)
    if medians.empty:
        raise CannotFit(f"There are no {pollutant} readings up to {until:%Y-%m-%d}. Load some.")
    dates = medians.index.get_level_values("date")
    places = known.places()
    queries = known.queries() if "search" in settings.inputs else []
    validate_from = min(validate_from or _last_fifth(dates), until + DAY)
    thresholds = _thresholds(medians[dates < validate_from])
    if not thresholds:
        raise CannotFit(
            f"No place has {THRESHOLD_DAYS} days of {pollutant} readings before "
            f"{validate_from:%Y-%m-%d}, when validation starts. Load a longer history."
        )
    if settings.fixed_threshold is not None:
        thresholds = dict.fromkeys(places, settings.fixed_threshold)

    days = pd.date_range(dates.min(), dates.max())
    panel = lay_out(known, pollutant, settings, days, places, queries)
    worst_ratios = _worst_ratios(known, pollutant)
    levels = _levels(pollutant, thresholds, worst_ratios, places)
    split = int(days.searchsorted(validate_from))
    task = Task(panel, grid(medians, days, places), levels, queries, split)

    kind: type[Model] = resolve_name(MODELS[settings.model].implementation)
    with_history = None
    if monitored := _monitored(task, kind.has_recent_reading(panel)):
        with_history = kind(settings).fit(_validatable(monitored), within(progress, 0, 0.5))
        progress = within(progress, 0.5, 1)
    without_history = kind(settings).fit(_validatable(task.without_history()), progress)
    progress(1, f"Fitted {pollutant}")
    return Estimator(
        pollutant,
        settings,
        places,
        queries,
        validate_from.date(),
        thresholds,
        worst_ratios,
        with_history,
        without_history,
    )


def with_newcomers(estimator: Estimator, known: AirData) -> Estimator:
    """A place whose readings began during validation takes its threshold from all of its days."""
    late = _thresholds(known.medians(estimator.pollutant))
    return replace(estimator, thresholds_=late | estimator.thresholds_)


def predict(
    estimator: Estimator, data: AirData, start: pd.Timestamp, end: pd.Timestamp
) -> pd.DataFrame:
    """A row of COLUMNS for every place and day from `start` to `end`.

    Day t reads weather and searches up to t, and monitors up to t − 1.
    """
    if end < start:
        raise CannotFit(f"The period ends on {end:%Y-%m-%d}, before it starts. Check the dates.")
    pollutant, settings = estimator.pollutant, estimator.settings
    places = list(dict.fromkeys([*estimator.places_, *data.places()]))
    days = pd.date_range(start - LOOKBACK_DAYS * DAY, end)
    recent = data.between(days[0], end + settings.search_lead * DAY)
    panel = lay_out(recent, pollutant, settings, days, places, estimator.queries_)
    levels = _levels(pollutant, estimator.thresholds_, estimator.worst_ratios_, places)

    first_choice = fallback = estimator.without_history_.predict(panel.without_history(), levels)
    used_history = np.zeros(panel.shape, dtype=bool)
    if estimator.with_history_:
        first_choice = estimator.with_history_.predict(panel, levels)
        # The twin can't know of smoke, so an unhealthy reading counts even when it is stale.
        was_unhealthy = latest(panel.history, Model.recent_days)[..., 0] >= levels.unhealthy
        is_current = ~_is_late(panel) | was_unhealthy
        used_history = estimator.with_history_.has_recent_reading(panel) & is_current
    cells = {
        name: np.where(used_history, getattr(first_choice, name), getattr(fallback, name))
        for name in (field.name for field in fields(Forecast))
    }
    cells["threshold"] = np.broadcast_to(levels.elevated, panel.shape)
    cells["used_history"] = used_history

    index = pd.MultiIndex.from_product([places, days[LOOKBACK_DAYS:]], names=["location", "date"])
    rows = pd.DataFrame(
        {name: cell[LOOKBACK_DAYS:].T.ravel() for name, cell in cells.items()}, index
    )
    return rows.astype({"elevated": int}).sort_index().reset_index()[list(COLUMNS)]


def check(pollutant: str, settings: Settings) -> None:
    """Refuse a name that the catalog does not know."""
    for subject, given, choices in (
        ("pollutant", [pollutant], POLLUTANTS),
        ("air model", [settings.model], MODELS),
        ("input", settings.inputs, INPUTS),
        ("search lead", [settings.search_lead], (0, 1)),
    ):
        if unknown := [each for each in given if each not in choices]:
            listed = ", ".join(map(str, choices))
            raise CannotFit(f"There is no {subject} {unknown[0]!r}. Choose from: {listed}.")


def _is_late(panel: Panel) -> Array:
    """Where a place that reports on most days has no reading of any pollutant for yesterday.

    A model that learnt from daily readings does worse on stale ones than its twin does on none.
    One monitor's gap, or a place that samples every third day, is what it has learnt to bridge.
    """
    reported = np.isfinite(panel.history).any(axis=2)
    return ~reported & (trailing_mean(reported.astype(float), 30) > 0.5)


def _last_fifth(dates: pd.DatetimeIndex) -> pd.Timestamp:
    distinct = dates.unique().sort_values()
    return distinct[len(distinct) * 4 // 5]


def _thresholds(medians: pd.Series) -> dict[str, float]:
    past = medians.groupby("location", observed=True).agg(["mean", "std", "count"])
    return (past["mean"] + past["std"])[past["count"] >= THRESHOLD_DAYS].to_dict()


def _worst_ratios(data: AirData, pollutant: str) -> dict[str, float]:
    """Each place's worst monitor over its median, as is usual on its worst twentieth of days."""
    readings = data.monitors[data.monitors["pollutant"] == pollutant]
    days = readings.groupby(["location", "date"], observed=True)["value"].agg(["max", "median"])
    high = days["median"].groupby("location", observed=True).rank(pct=True) > 0.95
    days = days[high & (days["median"] > 0)]
    return (days["max"] / days["median"]).groupby("location", observed=True).median().to_dict()


def _levels(
    pollutant: str, thresholds: dict[str, float], worst_ratios: dict[str, float], places: list[str]
) -> Levels:
    elevated = np.array([thresholds.get(place, np.nan) for place in places], dtype=float)
    ratios = np.array([worst_ratios.get(place, 1) for place in places])
    return Levels(elevated, lowest_concentration(pollutant, UNHEALTHY) / ratios)


def _monitored(task: Task, has_recent_reading: Array) -> Task | None:
    """The task on the days that follow a reading, or None if there are too few."""
    usable = (task.labelled & has_recent_reading).sum(axis=0)
    if usable.sum() < 2 * FEWEST_ROWS:
        return None
    # A place sampled every sixth day has no such days, yet its level must still be learnt.
    kept = has_recent_reading | (usable < THRESHOLD_DAYS)
    return replace(task, truth=np.where(kept, task.truth, np.nan))


def _validatable(task: Task) -> Task:
    """Where the asked-for split leaves one side almost empty, hold out the last fifth instead."""
    if min(task.training.sum(), task.validation.sum()) >= FEWEST_ROWS:
        return task
    labelled_days, _ = np.nonzero(task.labelled)
    return replace(task, first_validation_day=int(labelled_days[len(labelled_days) * 4 // 5]))
