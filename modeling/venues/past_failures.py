"""The naive baseline: a venue's past failure rate, smoothed towards everyone's."""

from dataclasses import dataclass

import numpy as np

from modeling.venues.data import Questions, Records
from modeling.venues.history import failure_story
from modeling.venues.timeline import Timeline


@dataclass(frozen=True)
class PastFailures:
    imagined: float = 2  # inspections at the overall rate that are added to each venue's own

    def risks(self, records: Records, asked: Questions) -> np.ndarray:
        results = records.results
        venue, day = results.venue.to_numpy(), results.day.to_numpy()
        values = np.column_stack([np.ones(len(results)), results.failed])
        count, failures = Timeline(venue, day, asked.venue, asked.day).sums(values).T
        everyone = Timeline(np.zeros_like(venue), day, np.zeros_like(asked.venue), asked.day)
        all_count, all_failures = everyone.sums(values).T
        overall = (all_failures + 0.5) / (all_count + 1)
        return (failures + self.imagined * overall) / (count + self.imagined)

    def explain(self, records: Records, asked: Questions) -> tuple[np.ndarray, list[list[str]]]:
        story = failure_story(records, asked, new_venue_rate=None, last=len(records.visits))
        return self.risks(records, asked), [
            [story.sentence(row)] for row in range(len(asked.venue))
        ]


def fit(records: Records) -> PastFailures:
    """There is nothing to learn."""
    return PastFailures()
