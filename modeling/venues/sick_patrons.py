"""nEmesis's ranking: the plain number of people who lately reported being ill after a visit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from modeling.venues.data import ROUTINE, Questions, Records
from modeling.venues.factors import counted
from modeling.venues.logistic import fit_logistic
from modeling.venues.timeline import Timeline

DAYS = 30
SLOPE, LEAST_SLOPE = 0.5, 0.05


@dataclass(frozen=True)
class SickPatrons:
    """The line only turns a count into a chance of failing. It never changes the order."""

    intercept: float = -1
    slope: float = SLOPE

    def risks(self, records: Records, asked: Questions) -> np.ndarray:
        return expit(self.intercept + self.slope * np.log1p(_count(records, asked)))

    def explain(self, records: Records, asked: Questions) -> tuple[np.ndarray, list[list[str]]]:
        reasons = [
            [f"{counted(count, 'sick patron')} in the last {DAYS} days"]
            for count in _count(records, asked)
        ]
        return self.risks(records, asked), reasons


def fit(records: Records) -> SickPatrons:
    results = records.results[records.results.kind == ROUTINE]
    if results.failed.nunique() < 2:
        return SickPatrons()
    intercept, (slope,) = fit_logistic(
        [np.log1p(_count(records, Questions.about(results)))[:, None]],
        results.failed.to_numpy(),
        np.ones(len(results)),
        prior=np.full(1, SLOPE),
        precision=np.ones(1),
        floor=np.full(1, LEAST_SLOPE),
    )
    return SickPatrons(intercept, float(slope))


def _count(records: Records, asked: Questions) -> np.ndarray:
    reports = pd.concat([records.patrons.assign(people=1.0), records.complaints])
    venue, day, people = reports.venue.to_numpy(), reports.day.to_numpy(), reports[["people"]]
    until_now, until_then = (
        Timeline(venue, day, asked.venue, asked.day - back).sums(people.to_numpy(float))[:, 0]
        for back in (0, DAYS)
    )
    return (until_now - until_then).round()
