"""The `blend` and `history` models: log-odds of failing as a sum of factors.

Because it is a plain sum, each factor's part in a rank is known exactly, and reasons are read
from it rather than approximated.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
import pandas as pd
from scipy.special import expit

from modeling.errors import CannotFit
from modeling.venues.circumstances import crowding_factors, day_factor
from modeling.venues.data import ROUTINE, Questions, Records
from modeling.venues.evidence import evidence_factors
from modeling.venues.factors import Factor, reasons
from modeling.venues.history import History, failure_story
from modeling.venues.logistic import fit_logistic
from modeling.venues.measures import Measures
from modeling.venues.peers import peer_factors

FEWEST_RESULTS, FEWEST_OF_EACH = 50, 5
TRAINING_MEMORY = 730  # half-life in days of an inspection's importance
# A weight's prior has precision PENALTY · variance + LEAST_PRECISION, so that an input which
# hardly varied in training keeps its prior weight.
PENALTY, LEAST_PRECISION = 1000, 4
LEAST_SLOPE = 0.1


@dataclass(frozen=True)
class Scorecard:
    measures: Measures
    reads_evidence: bool
    weights: dict[str, np.ndarray]  # by factor
    calibration: dict[str, list[float]]  # by kind of inspection: slope and intercept on the sum
    new_venue_rate: float

    def risks(self, records: Records, asked: Questions) -> np.ndarray:
        pushes = [push for _, push in self._pushes(records, asked)]
        return self._risks(np.sum(pushes, axis=0), asked)

    def explain(self, records: Records, asked: Questions) -> tuple[np.ndarray, list[list[str]]]:
        total, pushes, stories = np.zeros(len(asked.venue)), [], []
        for factor, push in self._pushes(records, asked):
            total += push
            if factor.tell:
                pushes.append(push)
                stories.append(factor.tell())
        failures = failure_story(records, asked, self.new_venue_rate)
        new = ~np.isin(asked.venue, records.results.venue)
        return self._risks(total, asked), reasons(np.column_stack(pushes), stories, failures, new)

    def _pushes(self, records: Records, asked: Questions) -> Iterator[tuple[Factor, np.ndarray]]:
        for factor in _factors(records, asked, self.measures, self.reads_evidence):
            if factor.name in self.weights:  # not if the venues gained its column after training
                yield factor, factor.inputs @ self.weights[factor.name]

    def _risks(self, total: np.ndarray, asked: Questions) -> np.ndarray:
        log_odds = np.polyval(self.calibration[ROUTINE], total)
        for kind, line in self.calibration.items():
            log_odds = np.where(asked.kind == kind, np.polyval(line, total), log_odds)
        return expit(log_odds)


def fit_blend(records: Records) -> Scorecard:
    return _fit(records, reads_evidence=True)


def fit_history(records: Records) -> Scorecard:
    return _fit(records, reads_evidence=False)


def _fit(records: Records, *, reads_evidence: bool) -> Scorecard:
    _require_outcomes(records)
    results = records.results[["venue", "day", "kind", "failed"]]
    results = results.assign(is_first=~results.venue.duplicated())
    # With the routine ones first, their inputs are a slice of everyone's, and take no more memory.
    results = results.sort_values("kind", key=lambda kind: kind != ROUTINE, kind="stable")
    routine = slice((results.kind == ROUTINE).sum())
    asked, failed = Questions.about(results), results.failed.to_numpy()
    importance = np.exp2((asked.day - asked.day.max()) / TRAINING_MEMORY)
    importance /= importance[routine].mean()

    measures = Measures.fit(records.results)
    factors = [
        # By column, which is quicker to multiply, and without all that its story holds on to.
        replace(factor, inputs=np.asfortranarray(factor.inputs), tell=None)
        for factor in _factors(records, asked, measures, reads_evidence)
    ]
    weights = _weigh(factors, routine, failed, importance)
    total = reduce(np.add, (factor.inputs @ weights[factor.name] for factor in factors))
    first = results.is_first.to_numpy()
    return Scorecard(
        measures,
        reads_evidence,
        weights,
        _calibrate(asked.kind, total, failed, importance),
        new_venue_rate=float(np.average(failed[first], weights=importance[first])),
    )


def _weigh(
    factors: list[Factor], rows: slice, failed: np.ndarray, importance: np.ndarray
) -> dict[str, np.ndarray]:
    blocks = [factor.inputs[rows] for factor in factors]
    widths = [block.shape[1] for block in blocks]
    _, weights = fit_logistic(
        blocks,
        failed[rows],
        importance[rows],
        prior=np.repeat([factor.prior for factor in factors], widths),
        precision=PENALTY * np.hstack([block.var(axis=0) for block in blocks]) + LEAST_PRECISION,
        floor=np.repeat([factor.floor for factor in factors], widths),
    )
    by_factor = np.split(weights, np.cumsum(widths)[:-1])
    return {factor.name: part for factor, part in zip(factors, by_factor, strict=True)}


def _factors(
    records: Records, asked: Questions, measures: Measures, reads_evidence: bool
) -> Iterator[Factor]:
    """One at a time, so that what went into each can be freed."""
    history = History(records, asked, measures)
    yield from history.factors()
    yield from peer_factors(history)
    if reads_evidence:
        yield from evidence_factors(records, asked)
    yield from crowding_factors(records, asked)
    yield day_factor(history)


def _calibrate(
    kinds: np.ndarray, total: np.ndarray, failed: np.ndarray, importance: np.ndarray
) -> dict[str, list[float]]:
    """A line to log-odds for each common kind of inspection. It undoes the penalty's timidity."""
    lines = {}
    for kind in pd.unique(kinds):
        rows = kinds == kind
        if _enough(failed[rows]):
            intercept, (slope,) = fit_logistic(
                [total[rows, None]],
                failed[rows],
                importance[rows] / importance[rows].mean(),
                prior=np.ones(1),
                precision=np.full(1, LEAST_PRECISION),
                floor=np.full(1, LEAST_SLOPE),
            )
            lines[kind] = [float(slope), intercept]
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
