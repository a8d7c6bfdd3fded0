"""Do other places make up for a place's missing reports? (Zou et al. 2018, table 3)"""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from modeling.errors import CannotFit
from modeling.findings import Findings
from modeling.flu.catalog import Settings
from modeling.flu.data import FluData
from modeling.flu.panel import WEEK, YEAR
from modeling.flu.studies import tables, trials
from modeling.progress import Progress, silent

HEADING = "Share of reports kept"

Sampler = Callable[[pd.DatetimeIndex, float, np.random.Generator], pd.DatetimeIndex]
"""From the training weeks and the rate γ to the weeks that keep their report."""


def weekly(weeks: pd.DatetimeIndex, rate: float, rng: np.random.Generator) -> pd.DatetimeIndex:
    return weeks[rng.permutation(len(weeks)) < _share(len(weeks), rate)]


def monthly(weeks: pd.DatetimeIndex, rate: float, rng: np.random.Generator) -> pd.DatetimeIndex:
    month, months = pd.factorize(weeks.to_period("M"))
    return weeks[rng.permutation(len(months))[month] < _share(len(months), rate)]


def burst(weeks: pd.DatetimeIndex, rate: float, rng: np.random.Generator) -> pd.DatetimeIndex:
    kept = _share(len(weeks), rate)
    start = rng.integers(kept + 1)
    return weeks.delete(slice(start, start + len(weeks) - kept))


SAMPLERS: dict[str, Sampler] = {"weekly": weekly, "monthly": monthly, "burst": burst}


def sporadic_reports(
    data: FluData,
    *,
    locations: list[str],
    sampling: str,
    rates: list[float],
    seasons: int,
    seed: int = 0,
    draws: int = 1,
    last_season: int | None = None,
    progress: Progress = silent,
) -> Findings:
    """Trains on one year, thinned for each place on its own, and averages over `draws`."""
    _check(data, locations, sampling, rates, draws)
    locations = sorted(set(locations))
    thinned = trials.only(data, locations)
    tested = trials.Span.of(thinned).seasons(seasons, last_season)
    planned = []
    for rate, season in product(sorted(set(rates)), tested):
        for draw in range(draws if rate < 1 else 1):
            # A draw is the same whichever other rates and seasons are asked for.
            rng = np.random.default_rng([abs(seed), season, draw])
            training = thin(data, locations, season, SAMPLERS[sampling], rate, rng)
            planned += [
                trials.Trial(model, training, Settings(model, 1, seed=seed), season, [rate])
                for model in tables.PAIRED_MODELS
            ]
    rows = trials.run(planned, thinned.reports, progress)

    change = tables.in_words(*tables.gain(rows, min(rates), "mtgp", "gp"))
    note = (
        f"For {', '.join(locations)}, tested on {trials.period(tested)}, "
        "each season with one year of training."
    )
    return Findings(
        f"With {min(rates):.0%} of reports left by {sampling} sampling, "
        f"letting a Gaussian process learn from other places {change}.",
        [
            tables.accuracy(rows, HEADING, f"Accuracy under {sampling} sampling", note),
            tables.gains(rows, HEADING, tables.PAIRS),
        ],
    )


def thin(
    data: FluData,
    locations: list[str],
    season: int,
    sampler: Sampler,
    rate: float,
    rng: np.random.Generator,
) -> FluData:
    """The year before a season, less the reports that the sampler drops from `locations`."""
    reports = trials.with_training(data, season, years=1).reports
    weeks = pd.date_range(end=trials.season_weeks(season)[0] - WEEK, periods=YEAR, freq="W-SAT")
    for place in locations:
        kept = reports.week_ending.isin(sampler(weeks, rate, rng))
        reports = reports[kept | (reports.location != place)]
    return replace(data, reports=reports)


def _share(count: int, rate: float) -> int:
    return max(round(count * rate), 1)


def _check(
    data: FluData, locations: list[str], sampling: str, rates: list[float], draws: int
) -> None:
    if sampling not in SAMPLERS:
        raise CannotFit(f"There is no {sampling!r} sampling. Choose from {', '.join(SAMPLERS)}.")
    if not rates or not all(0 < rate <= 1 for rate in rates):
        raise CannotFit("Give at least one sampling rate, each above 0 and at most 1.")
    if draws < 1:
        raise CannotFit("Take at least 1 random draw.")
    trials.require_searched(data, locations)
    if not locations or set(locations) == set(trials.places(data)):
        raise CannotFit("Choose some places to lose reports, and leave at least one to keep them.")
