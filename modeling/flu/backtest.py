"""Replay past weeks with only what was known at the time, and score the estimates."""

import numpy as np
import pandas as pd

from modeling.errors import CannotFit
from modeling.flu.catalog import MODELS, Settings
from modeling.flu.data import FluData, final_reports
from modeling.flu.estimates import LEVELS, Estimates, to_frame
from modeling.flu.nowcast import check, fit_model, one_thread
from modeling.flu.panel import History
from modeling.progress import Progress, silent

SEASON_MONTH = 9


def backtest(
    data: FluData,
    settings: Settings,
    start: pd.Timestamp,
    end: pd.Timestamp,
    progress: Progress = silent,
) -> pd.DataFrame:
    """A row for every place and Saturday from `start` to `end`."""
    check(settings)
    weeks = pd.date_range(start, end, freq="W-SAT")
    if weeks.empty:
        raise CannotFit(f"There is no Saturday from {start:%Y-%m-%d} to {end:%Y-%m-%d}.")
    history = History(data, weeks[0], weeks[-1])
    weekly: list[Estimates] = []
    fitted_on = None
    with one_thread(settings.model):
        for week, fit_week in zip(weeks, _fit_weeks(weeks, settings), strict=True):
            if fit_week != fitted_on:
                progress(
                    len(weekly) / len(weeks), f"Replaying {settings.model} from {week:%Y-%m-%d}"
                )
                model = fit_model(history.known_at(fit_week, settings.report_lag), settings, silent)
                fitted_on = fit_week
            weekly.append(model.predict(history.known_at(week, settings.report_lag)))
    progress(1, f"Replayed {settings.model}")
    return to_frame(history.places, weeks, weekly)


def _fit_weeks(weeks: pd.DatetimeIndex, settings: Settings) -> list[pd.Timestamp]:
    """For each week, the Saturday on which the model that estimates it is fitted."""
    if every := MODELS[settings.model].refit_weeks:
        return list(weeks[::every].repeat(every)[: len(weeks)])
    saturday = pd.offsets.Week(weekday=5)
    years = weeks.year - (weeks.month < SEASON_MONTH)
    return [saturday.rollforward(pd.Timestamp(year, SEASON_MONTH, 1)) for year in years]


def scores(estimates: pd.DataFrame, reports: pd.DataFrame) -> dict[str, float | None]:
    """Against the final reports above 0. `wis` is the weighted interval score of Bracher et al.
    (2021) over the median and both intervals. A score that is undefined is None.
    """
    rows = estimates.merge(final_reports(reports), on=["location", "week_ending"])
    truth = rows.ili_percent
    error = rows.estimate - truth
    # The weighted interval score is twice the mean pinball loss of its quantiles.
    pinball: pd.Series = sum(
        (level - (truth < rows[column])) * (truth - rows[column])
        for column, level in LEVELS.items()
    )
    varies = truth.nunique() > 1 and rows.estimate.nunique() > 1
    figures = {
        "mae": error.abs().mean(),
        "mse": (error**2).mean(),
        "r": truth.corr(rows.estimate) if varies else np.nan,
        "cover_50": truth.between(rows.lower_50, rows.upper_50).mean(),
        "cover_95": truth.between(rows.lower_95, rows.upper_95).mean(),
        "wis": (2 * pinball / len(LEVELS)).mean(),
    }
    defined = {name: None if pd.isna(value) else float(value) for name, value in figures.items()}
    return {**defined, "rows": len(rows)}
