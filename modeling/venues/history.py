"""Factors from a venue's own inspections."""

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np
import pandas as pd

from modeling.venues.data import ROUTINE, Questions, Records
from modeling.venues.factors import Factor, Story, counted
from modeling.venues.measures import MEASURES, Measures
from modeling.venues.timeline import Timeline

# Half-lives in days.
MEMORY, LONG_MEMORY = 365, 1460
TOLD_INSPECTIONS = 5


def shrunk(sums: np.ndarray, imagined: float) -> np.ndarray:
    """Means from sums of (count, *measures), as if so many usual inspections had been seen too."""
    return sums[:, 1:] / (sums[:, :1] + imagined)


class History:
    """The asked venues' earlier results."""

    def __init__(self, records: Records, asked: Questions, measures: Measures) -> None:
        self.records, self.asked, self.measures = records, asked, measures
        self.results = records.results
        self.values = np.column_stack([np.ones(len(self.results)), measures.of(self.results)])
        self.is_routine = (self.results.kind == ROUTINE).to_numpy()
        self.routine = self.results.loc[self.is_routine, ["venue", "day", "failed"]]
        self.routine_values = self.values[self.is_routine]
        self._routine = self._timeline(self.is_routine)
        self.routine_sums = self._routine.sums(self.routine_values, MEMORY)

    def unfamiliarity(self) -> np.ndarray:
        """(question, 1): 1 for a new venue, and less with each full routine result of its own."""
        full = self.measures.are_full(self.results)[self.is_routine, None]
        return 1 / (1 + self._routine.sums(full.astype(float), MEMORY))

    def factors(self) -> Iterator[Factor]:
        follow_ups = self._timeline(~self.is_routine)
        latest = self._timeline(slice(None)).latest(self.values)
        views = [
            shrunk(self.routine_sums, 0.7),
            shrunk(self._routine.sums(self.routine_values, LONG_MEMORY), 3),
            shrunk(follow_ups.sums(self.values[~self.is_routine], MEMORY), 0.7),
            shrunk(follow_ups.sums(self.values[~self.is_routine], LONG_MEMORY), 3),
            latest[:, 1:],
        ]

        def inputs(finding: str) -> np.ndarray:
            columns = np.flatnonzero(np.equal(MEASURES, finding))
            return np.array([view[:, column] for column in columns for view in views]).T

        story = partial(failure_story, self.records, self.asked, None)
        yield Factor("failed", inputs("failed"), story, prior=0.1, floor=0.01)
        yield Factor("score", inputs("score"), self._score_story)
        yield Factor("grade", inputs("grade"), self._grade_story, floor=-np.inf)
        for count in "critical_violations", "other_violations":
            yield Factor(count, inputs(count), partial(self._violation_story, count))
        yield Factor("new", 1 - latest[:, :1], floor=-np.inf)

    def _timeline(self, rows: np.ndarray | slice) -> Timeline:
        venue, day = self.results.venue.to_numpy()[rows], self.results.day.to_numpy()[rows]
        return Timeline(venue, day, self.asked.venue, self.asked.day)

    @cached_property
    def _recent(self) -> pd.DataFrame:
        return self.results.groupby("venue").tail(TOLD_INSPECTIONS)

    def _recent_mean(self, finding: str) -> tuple[np.ndarray, np.ndarray]:
        """The mean over each venue's last few inspections, and how many recorded the finding."""
        summary = self._recent.groupby("venue")[finding].agg(["mean", "count"])
        summary = summary.reindex(self.asked.venue)
        return summary["mean"].to_numpy(), summary["count"].to_numpy()

    def _score_story(self) -> Story:
        mean, count = self._recent_mean("score")
        usual = self.results.score.median()
        worse = self.measures.higher_is_worse
        scale = f"(usual: {usual:g}; {'lower' if worse else 'higher'} is better)"
        means, counts = mean.round(1).tolist(), count.tolist()

        def sentence(row: int) -> str:
            verb = "Scored" if counts[row] == 1 else "Averaged a score of"
            return f"{verb} {means[row]:g} at {_its_last(counts[row])} {scale}"

        return Story((mean - usual) * (1 if worse else -1), sentence)

    def _violation_story(self, finding: str) -> Story:
        mean, count = self._recent_mean(finding)
        usual = self.results[finding].mean()
        noun = (
            "critical violation" if finding == "critical_violations" else "non-critical violation"
        )
        totals, counts = (mean * count).round().tolist(), count.tolist()

        def sentence(row: int) -> str:
            found = counted(totals[row], noun)
            return f"{found} at {_its_last(counts[row])} (usual: {usual * counts[row]:.1f})"

        # Less than half a violation from usual is no reason to give.
        return Story(((mean - usual) * count).round(), sentence)

    def _grade_story(self) -> Story:
        graded = self._recent[self._recent.grade != ""]
        grades = graded.groupby("venue").grade.last().reindex(self.asked.venue)
        rates = self.measures.grade_rates
        lean = grades.map(rates).astype(float) - graded.grade.map(rates).astype(float).mean()
        names = grades.tolist()
        return Story(lean.to_numpy(), lambda row: f"Its latest grade is “{names[row]}”")


def failure_story(
    records: Records, asked: Questions, new_venue_rate: float | None, last: int = TOLD_INSPECTIONS
) -> Story:
    """The one story that every venue has, even a new one."""
    results = records.results
    summary = results.groupby("venue").tail(last).groupby("venue").failed.agg(["sum", "count"])
    failures, count = summary.reindex(asked.venue, fill_value=0).to_numpy(dtype=int).T
    visited = np.isin(asked.venue, records.visits.venue)
    outlook = (
        "" if new_venue_rate is None else f"; new venues fail {new_venue_rate:.0%} of the time"
    )

    def sentence(row: int) -> str:
        if not count[row]:
            return f"No inspection {'result ' if visited[row] else ''}on record{outlook}"
        if 0 < failures[row] < count[row]:
            return f"Failed {failures[row]} of {_its_last(count[row])}"
        return f"{'Failed' if failures[row] else 'Passed'} {_its_last(count[row])}"

    return Story(failures - count * results.failed.mean(), sentence)


def _its_last(count: float) -> str:
    return "its last inspection" if count == 1 else f"its last {count:.0f} inspections"
