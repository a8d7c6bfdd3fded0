"""The `blend` and `history` models: log-odds of failing as a sum of factors.

Because it is a plain sum, each factor's part in a rank is known exactly, and reasons are read
from it rather than approximated.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from modeling.errors import CannotFit
from modeling.venues.complaints import complaint_factor
from modeling.venues.data import ROUTINE, Questions, Records
from modeling.venues.factors import Factor, reasons
from modeling.venues.history import LONG_MEMORY, History, failure_story
from modeling.venues.logistic import fit_logistic
from modeling.venues.measures import Measures
from modeling.venues.peers import peer_factors

FEWEST_RESULTS, FEWEST_OF_EACH = 50, 5
# A weight's prior has precision PENALTY · variance + LEAST_PRECISION, so that an input which
# hardly varied in training keeps its prior weight.
PENALTY, LEAST_PRECISION = 300, 4
YEAR = 365.25


@dataclass(frozen=True)
class Scorecard:
    measures: Measures
    reads_complaints: bool
    intercept: float
    weights: dict[str, np.ndarray]  # by factor
    other_kinds: dict[str, list[float]]  # intercept and slope on the routine log-odds
    new_venue_rate: float

    def risks(self, records: Records, asked: Questions) -> np.ndarray:
        factors = _factors(records, asked, self.measures, self.reads_complaints)
        return self._risks(self._pushes(factors), asked)

    def explain(self, records: Records, asked: Questions) -> tuple[np.ndarray, list[list[str]]]:
        factors = _factors(records, asked, self.measures, self.reads_complaints)
        pushes = self._pushes(factors)
        stories = {index: factor.tell() for index, factor in enumerate(factors) if factor.tell}
        failures = failure_story(records, asked, self.new_venue_rate)
        told = reasons(pushes[:, list(stories)], list(stories.values()), failures)
        return self._risks(pushes, asked), told

    def _pushes(self, factors: list[Factor]) -> np.ndarray:
        return np.column_stack([factor.inputs @ self.weights[factor.name] for factor in factors])

    def _risks(self, pushes: np.ndarray, asked: Questions) -> np.ndarray:
        log_odds = self.intercept + pushes.sum(axis=1)
        for kind, (intercept, slope) in self.other_kinds.items():
            log_odds = np.where(asked.kind == kind, intercept + slope * log_odds, log_odds)
        return expit(log_odds)


def fit_blend(records: Records) -> Scorecard:
    return _fit(records, reads_complaints=True)


def fit_history(records: Records) -> Scorecard:
    return _fit(records, reads_complaints=False)


def _fit(records: Records, *, reads_complaints: bool) -> Scorecard:
    _require_outcomes(records)
    results = records.results
    asked, failed = Questions.about(results), results.failed.to_numpy()
    routine = asked.kind == ROUTINE
    importance = np.exp2((asked.day - asked.day[routine].max()) / LONG_MEMORY)
    importance /= importance[routine].mean()

    measures = Measures.fit(results)
    factors = _factors(records, asked, measures, reads_complaints)
    widths = [factor.inputs.shape[1] for factor in factors]
    inputs = np.hstack([factor.inputs for factor in factors])
    intercept, weights = fit_logistic(
        inputs[routine],
        failed[routine],
        importance[routine],
        prior=np.repeat([factor.prior for factor in factors], widths),
        precision=PENALTY * inputs[routine].var(axis=0) + LEAST_PRECISION,
        floor=np.repeat([factor.floor for factor in factors], widths),
    )
    by_factor = np.split(weights, np.cumsum(widths)[:-1])
    first = ~results.venue.duplicated().to_numpy()
    return Scorecard(
        measures,
        reads_complaints,
        intercept,
        {factor.name: part for factor, part in zip(factors, by_factor, strict=True)},
        _calibrate_other_kinds(asked.kind, intercept + inputs @ weights, failed),
        new_venue_rate=float(np.average(failed[first], weights=importance[first])),
    )


def _factors(
    records: Records, asked: Questions, measures: Measures, reads_complaints: bool
) -> list[Factor]:
    history = History(records, asked, measures)
    angle = 2 * np.pi * asked.day / YEAR
    return [
        *history.factors(),
        *peer_factors(history),
        *([complaint_factor(records, asked)] if reads_complaints else []),
        Factor("season", np.column_stack([np.sin(angle), np.cos(angle)]), floor=-np.inf),
    ]


def _calibrate_other_kinds(
    kinds: np.ndarray, log_odds: np.ndarray, failed: np.ndarray
) -> dict[str, list[float]]:
    """Re-inspections and the like fail at their own rates. A rare kind is taken as routine."""
    lines = {}
    for kind in sorted(set(kinds) - {ROUTINE}):
        rows = kinds == kind
        if _enough(failed[rows]):
            intercept, (slope,) = fit_logistic(
                log_odds[rows, None],
                failed[rows],
                np.ones(rows.sum()),
                prior=np.ones(1),
                precision=np.full(1, LEAST_PRECISION),
                floor=np.zeros(1),
            )
            lines[kind] = [intercept, float(slope)]
    return lines


def _enough(failed: np.ndarray) -> bool:
    return len(failed) >= FEWEST_RESULTS and min(failed.sum(), (1 - failed).sum()) >= FEWEST_OF_EACH


def _require_outcomes(records: Records) -> None:
    if len(records.visits) and records.results.empty:
        raise CannotFit(
            "No inspection says whether it was failed. Load the inspections again with a "
            "“failed” column: 1 for a failure by your department's rules, 0 for a pass."
        )
    failed = records.results.query("kind == @ROUTINE").failed.to_numpy()
    if not _enough(failed):
        raise CannotFit(
            f"Training needs {FEWEST_RESULTS} routine inspections with a result, including "
            f"{FEWEST_OF_EACH} passes and {FEWEST_OF_EACH} failures. Up to the cut-off date there "
            f"are {len(failed):,}, of which {failed.sum():,.0f} failed. Load more history."
        )
