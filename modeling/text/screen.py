"""The blend's cheap first stage, which spares the encoder the great mass of ordinary posts."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from modeling.text.base import Examples
from modeling.text.tokens import MAX_CHARACTERS, units

# The share of the positive examples that the screen may stop, judged by cross-validation.
LOSS = 0.01
# However well the cues cover the examples, a text that the SVM gives 95% is read. Any lower,
# and a real stream, where reports are far rarer than among the examples, fills with false alarms.
HIGHEST_THRESHOLD = 3.0
# A text with a smaller share of its letters in known words is probably in another language.
FAMILIAR = 0.15


@dataclass(frozen=True)
class Screen:
    """Passes a text that has a cue word, or whose SVM log-odds reach a threshold.

    With few examples an SVM can't tell a rare word for vomiting from any other rare word, and
    the cues can. Where they miss, as in another language, the threshold falls to make up for it.
    """

    cues: list[str]
    threshold: float
    discount: float
    """What being stopped takes off a text's log-odds."""
    known_words: str
    foreign_words: str
    """Those of other languages, some of which share many words with a known one."""

    @classmethod
    def learn(
        cls,
        cues: list[str],
        examples: Examples,
        unseen_log_odds: np.ndarray,
        foreign: Iterable[str],
    ) -> "Screen":
        strongest = np.where(_cued(cues, examples.texts), np.inf, unseen_log_odds.max(axis=1))
        of_positives = np.quantile(strongest[examples.positive], LOSS, method="lower")
        threshold = min(float(of_positives), HIGHEST_THRESHOLD)
        stopped = strongest < threshold
        weights = examples.weights[stopped]
        found = weights @ examples.targets[stopped].sum(axis=1)
        expected = weights @ np.exp(unseen_log_odds[stopped]).sum(axis=1)
        discount = max(0.0, float(np.log((expected + 1) / (found + 1))))
        known = _joined(_words(examples.texts))
        return cls(cues, threshold, discount, known, _joined(_words(foreign)))

    def with_only_words_of(self, texts: list[str]) -> "Screen":
        return replace(self, known_words=_joined(_words(texts) & set(self.known_words.split())))

    def passes(self, texts: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
        return _cued(self.cues, texts) | (log_odds.max(axis=1) >= self.threshold)

    def is_familiar(self, texts: np.ndarray) -> np.ndarray:
        """Which texts are in a language of the examples, so that the screen can judge them."""
        known, foreign = set(self.known_words.split()), set(self.foreign_words.split())

        def familiar(words: list[str]) -> bool:
            ours = [word for word in words if word in known]
            theirs = [word for word in words if word in foreign]
            return _letters(ours) >= FAMILIAR * _letters(words) and len(ours) >= len(theirs)

        return np.array([familiar(units(text)) for text in texts])


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in units(text)}


def _joined(words: set[str]) -> str:
    """One string, as a stored list of many short ones takes seconds to read."""
    return " ".join(sorted(words))


def _letters(words: Iterable[str]) -> int:
    return sum(map(len, words))


def _cued(cues: list[str], texts: np.ndarray) -> np.ndarray:
    pattern = re.compile(f"(?<![a-z])(?:{'|'.join(map(re.escape, cues))})")
    return np.array([bool(pattern.search(f"{text[:MAX_CHARACTERS]} ".lower())) for text in texts])
