"""Dated events by key, read as they stood before a day: the models' only view of the past."""

import numpy as np
from scipy.linalg.lapack import dtbtrs

# Key and day are packed into one sortable integer. No two dates lie this many days apart.
DAYS_PER_KEY = 2**23


class Timeline:
    """For each question (key, day), the events of that key dated strictly before that day.

    Keys and days are whole numbers. Events of one key and day keep the order they are given in.
    """

    def __init__(
        self, keys: np.ndarray, days: np.ndarray, asked_keys: np.ndarray, asked_days: np.ndarray
    ) -> None:
        stamps = keys * DAYS_PER_KEY + days
        self._order = np.argsort(stamps, kind="stable")
        keys, days = keys[self._order], days[self._order]
        self._same_key = keys[1:] == keys[:-1]
        self._gaps = np.diff(days) * self._same_key
        asked = asked_keys * DAYS_PER_KEY + asked_days
        in_turn, newest = np.argsort(asked), np.empty_like(asked)  # sorted, it is much quicker
        newest[in_turn] = np.searchsorted(stamps[self._order], asked[in_turn]) - 1
        self._found = newest >= 0
        self._found[self._found] = keys[newest[self._found]] == asked_keys[self._found]
        self._newest = newest[self._found]
        self._ages = asked_days[self._found] - days[self._newest]

    def latest(self, values: np.ndarray) -> np.ndarray:
        """The newest event's row of the (event, column) values, or zeros where there is none."""
        answers = np.zeros((len(self._found), values.shape[1]))
        answers[self._found] = values[self._order[self._newest]]
        return answers

    def sums(self, values: np.ndarray, half_life: float | None = None) -> np.ndarray:
        """Totals of the (event, column) values, each halved for every `half_life` days of age."""
        answers = np.zeros((len(self._found), values.shape[1]), order="F")
        if len(self._newest):
            fading = 0 if half_life is None else 1 / half_life
            # total[i] = value[i] + kept[i] * total[i - 1] is a bidiagonal system. Unlike a
            # cumulative sum it neither overflows nor lets rounding leak from one key to the next.
            bands = np.ones((2, len(values)), order="F")
            bands[1, :-1] = -np.exp2(-fading * self._gaps) * self._same_key
            left = np.exp2(-fading * self._ages)
            for answer, column in zip(answers.T, values.T, strict=True):
                totals, _ = dtbtrs(bands, column[self._order], uplo="L", diag="U")
                answer[self._found] = totals[self._newest] * left
        return answers
