"""What an inspection found, on one scale for any city: 0 is usual, and higher is worse."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import ndtri

from modeling.venues.data import FINDINGS, ROUTINE

# The finding behind each column. Two are read a second time, for how spotless a good result was.
PLAIN_MEASURES = [*FINDINGS, "grade"]
MEASURES = [*PLAIN_MEASURES, "score", "critical_violations"]
GRADE_SMOOTHING = 5


@dataclass(frozen=True)
class Measures:
    """Learnt from the training results, so no grading scheme has to be declared."""

    scores: np.ndarray  # each score seen, ascending
    score_ranks: np.ndarray  # and its rank as a normal score, counted from the good end
    higher_is_worse: bool
    grade_rates: dict[str, float]
    usual: np.ndarray  # (follow-up or routine, measure)
    spread: np.ndarray
    unrecorded: np.ndarray  # (passed or failed, measure): what to assume where a result is silent

    @classmethod
    def fit(cls, results: pd.DataFrame) -> "Measures":
        ranks = ndtri((results.score.rank() - 0.5) / results.score.count())
        higher_is_worse = not ranks[results.failed == 1].mean() < ranks[results.failed == 0].mean()
        by_score = (ranks if higher_is_worse else -ranks).groupby(results.score).first()
        graded = results[results.grade != ""].groupby("grade").failed
        prior = GRADE_SMOOTHING * results.failed.mean()
        unscaled = cls(
            by_score.index.to_numpy(),
            by_score.to_numpy(),
            higher_is_worse,
            ((graded.sum() + prior) / (graded.size() + GRADE_SMOOTHING)).to_dict(),
            usual=np.zeros((2, len(MEASURES))),
            spread=np.ones(len(MEASURES)),
            unrecorded=np.zeros((2, len(MEASURES))),
        )
        raw = unscaled._raw(results)
        routine = results.kind == ROUTINE
        usual = raw.groupby(routine).mean().reindex([False, True]).fillna(raw.mean())
        # A finding that never varied in training says nothing; NaN turns it off in `of`.
        spread = raw.std().where(raw.nunique() > 1)
        scaled = replace(unscaled, usual=usual.to_numpy(), spread=spread.to_numpy())
        typical = scaled._standardised(results).groupby(results.failed).mean().reindex([0, 1])
        # Some cities withhold the grade on purpose, so a missing one is no guess at the usual.
        return replace(scaled, unrecorded=typical.assign(grade=0).fillna(0).to_numpy())

    def of(self, results: pd.DataFrame) -> np.ndarray:
        """(result, measure) in standard deviations from its kind's mean."""
        values = self._standardised(results)
        return np.where(values.isna(), self._assumed(values, results), values)

    def are_full(self, results: pd.DataFrame) -> np.ndarray:
        """False for a bare verdict, where the city's results usually have a score or counts."""
        details = [name for name in FINDINGS[1:] if self.spread[MEASURES.index(name)] > 0]
        return results[details or ["failed"]].notna().any(axis=1).to_numpy()

    def _assumed(self, values: pd.DataFrame, results: pd.DataFrame) -> np.ndarray:
        """Where a result is silent: what is typical of a pass, or of a failure.

        But a pass is taken as no worse than the venue's record so far, and a failure as no better.
        Or a bare pass would count against a spotless kitchen.
        """
        failed = results.failed.to_numpy(int)
        assumed = self.unrecorded[failed]
        for column, name in enumerate(values.columns):
            finding = values[name]
            if name != "grade" and 0 < finding.count() < len(finding):
                total = finding.fillna(0).groupby(results.venue).cumsum()
                mean = total / finding.notna().groupby(results.venue).cumsum()
                known = [assumed[:, column], finding.groupby(results.venue).ffill(), mean]
                assumed[:, column] = np.where(failed, np.fmax.reduce(known), np.fmin.reduce(known))
        return assumed

    def _standardised(self, results: pd.DataFrame) -> pd.DataFrame:
        usual = self.usual[(results.kind == ROUTINE).to_numpy(dtype=int)]
        return (self._raw(results) - usual) / self.spread

    def _raw(self, results: pd.DataFrame) -> pd.DataFrame:
        raw = results[FINDINGS].assign(score=np.nan)
        if len(self.scores):
            ranks = np.interp(results.score, self.scores, self.score_ranks)
            raw["score"] = np.where(results.score.isna(), np.nan, ranks)
        for count in "critical_violations", "other_violations":
            raw[count] = np.sqrt(raw[count].clip(lower=0))
        return raw.assign(
            grade=results.grade.map(self.grade_rates).astype(float),
            short_of_spotless=raw.score.clip(upper=-0.5),
            any_critical=raw.critical_violations.clip(upper=1),
        )
