"""The default model: the SVM screens every text, and the encoder reads the doubtful ones."""

from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd

from modeling.progress import Progress, silent, within
from modeling.text.base import EncoderUnavailable, Examples
from modeling.text.catalog import Settings
from modeling.text.encoder import Encoder
from modeling.text.screen import Screen
from modeling.text.starter import foreign_texts, foreign_wording, starter_cues
from modeling.text.svm import NgramSVM

SVM_SHARE = 0.5
OTHERS_PER_FOREIGN = 3
# In a language that it was not tuned on, the encoder ranks texts well but is too timid, so its
# middling log-odds are raised. Set going from English to MedWeb's Japanese training texts.
# The foodborne task has its second encoder instead.
TRANSFER_LIFT = {"foodborne": 0.0, "symptoms": 2.0}


class Blend:
    """The mean of two models' log-odds, or the encoder's alone in an unfamiliar language."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def fit(self, examples: Examples, progress: Progress = silent) -> Self:
        self.notes_: list[str] = []
        is_foreign = pd.Index(examples.texts).isin(foreign_texts())
        plenty = examples[~is_foreign]
        self.svm_ = NgramSVM(self.settings.seed).fit(plenty, within(progress, 0.0, 0.05))
        cues = starter_cues(self.settings.task)
        self.screen_ = Screen.learn(cues, plenty, self.svm_.unseen_log_odds_, foreign_wording())
        self.encoder_: Encoder | None = None
        self.abroad_: Encoder | None = None
        try:
            if self.settings.encoder:
                self._fit_encoders(examples, is_foreign, within(progress, 0.05, 1.0))
        except EncoderUnavailable as error:
            self._do_without_encoder(error)
            progress(1.0, self.notes_[-1])
        return self

    def _fit_encoders(self, examples: Examples, is_foreign: np.ndarray, progress: Progress) -> None:
        """A dozen examples of each other language would only blur how familiar texts are read, so
        they teach a second encoder, which reads the rest.
        """
        name, seed = self.settings.encoder, self.settings.seed
        split = 0.75 if is_foreign.any() else 1.0
        self.encoder_ = Encoder(name, seed).fit(examples[~is_foreign], within(progress, 0.0, split))
        if is_foreign.any():
            mixed = _with_some_others(examples, is_foreign, seed)
            self.abroad_ = Encoder(name, seed).fit(mixed, within(progress, split, 1.0))

    def log_odds(self, texts: np.ndarray, progress: Progress = silent) -> np.ndarray:
        log_odds = self.svm_.log_odds(texts, within(progress, 0.0, 0.1))
        familiar = self.screen_.is_familiar(texts)
        passed = self.screen_.passes(texts, log_odds)
        log_odds[~passed] -= self.screen_.discount
        try:
            if self.encoder_ and (rows := passed & familiar).any():
                read = self.encoder_.log_odds(texts[rows], within(progress, 0.1, 0.55))
                log_odds[rows] = SVM_SHARE * log_odds[rows] + (1 - SVM_SHARE) * read
            if (abroad := self.abroad_ or self.encoder_) and (rows := ~familiar).any():
                read = abroad.log_odds(texts[rows], within(progress, 0.55, 1.0))
                lift = TRANSFER_LIFT[self.settings.task] * np.interp(read, [-6, -2, 3], [0, 1, 0])
                log_odds[rows] = read + lift
        except EncoderUnavailable as error:
            self._do_without_encoder(error)
        return log_odds

    def _do_without_encoder(self, error: EncoderUnavailable) -> None:
        note = (
            f"{error} Until then the SVM works alone: it is less accurate, "
            "and reads only the languages of its examples."
        )
        if note not in self.notes_:
            self.notes_.append(note)


def _with_some_others(examples: Examples, is_foreign: np.ndarray, seed: int) -> Examples:
    chance = OTHERS_PER_FOREIGN * is_foreign.sum() / (~is_foreign).sum()
    chosen = examples[is_foreign | (np.random.default_rng(seed).random(len(examples)) < chance)]
    return replace(chosen, weights=np.ones(len(chosen)))


def build(settings: Settings) -> Blend:
    return Blend(settings)
