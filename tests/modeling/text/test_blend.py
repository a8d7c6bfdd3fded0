import numpy as np
import pandas as pd
import pytest

from modeling import artifacts
from modeling.text.catalog import Settings
from modeling.text.classify import fit, predict
from modeling.text.encoder import Encoder

REPORT = "I have food poisoning, been throwing up all night"
ORDINARY = "Great game tonight, see you at work tomorrow"
FOREIGN = "食中毒で一晩中吐いた"


@pytest.fixture(scope="module")
def blend(tiny_encoder, brief_tuning):
    with brief_tuning():
        return fit(pd.DataFrame(), Settings(encoder=tiny_encoder))


@pytest.fixture(scope="module")
def starter_symptoms():
    return fit(pd.DataFrame(), Settings("symptoms", encoder=""))


@pytest.fixture
def read_by_encoder(monkeypatch):
    """The texts that reach the encoder, which gives each log-odds of 2."""
    seen = []

    def log_odds(self, texts, progress):
        seen.extend(texts)
        return np.full((len(texts), len(self.tensors_["head.bias"])), 2.0)

    monkeypatch.setattr(Encoder, "log_odds", log_odds)
    return seen


def test_the_starter_alone_tells_reports_from_news_and_figures_of_speech():
    estimator = fit(pd.DataFrame(), Settings(encoder=""))
    said = predict(
        estimator,
        [
            REPORT,
            "been vomiting all night since that chicken",
            "Officials investigate food poisoning at a hotel https://example.org",
            "so sick of this traffic",
            ORDINARY,
        ],
    )
    assert said["sick"].tolist() == [1, 1, 0, 0, 0]
    assert said["sick_probability"].iloc[-1] < 0.01
    assert ["model-written" in note for note in estimator.notes_] == [True]


def test_the_encoder_reads_only_doubtful_and_foreign_texts(blend, read_by_encoder):
    predict(blend, [ORDINARY, REPORT, "my dog barfed", FOREIGN, REPORT])
    assert read_by_encoder == [REPORT, "my dog barfed", FOREIGN]


def test_the_svm_has_no_say_in_a_language_it_does_not_know(blend, read_by_encoder):
    foreign = blend.model.log_odds(np.array([FOREIGN, "Сегодня хорошая погода"]))
    assert foreign.ravel() == pytest.approx([2.0, 2.0])


def test_symptoms_are_raised_only_in_a_language_without_examples(
    tiny_encoder, brief_tuning, read_by_encoder
):
    with brief_tuning():
        model = fit(pd.DataFrame(), Settings("symptoms", encoder=tiny_encoder)).model
    texts = np.array(["Mi hija está mala", "咳が続く", "I have a cough"])
    log_odds = model.log_odds(texts)
    assert log_odds[:2] == pytest.approx(np.full((2, 8), 2.4))
    assert log_odds[2] == pytest.approx((model.svm_.log_odds(texts)[2] + 2) / 2)


def test_local_labels_open_the_screen_to_reports_without_a_cue(japanese):
    own_words = japanese.assign(text=japanese.text.str.replace("咳", "コンコン"))
    model = fit(own_words, Settings("symptoms", encoder="")).model
    texts = np.array(["父はコンコンが続く", "父は映画を見た"])
    assert model.screen_.is_familiar(texts).all()
    assert model.screen_.passes(texts, model.svm_.log_odds(texts)).tolist() == [True, False]


def test_without_the_encoder_the_svm_works_alone_and_says_so(meals, missing_encoder):
    estimator = fit(meals, Settings(encoder=missing_encoder))
    assert predict(estimator, [REPORT, ORDINARY])["sick"].tolist() == [1, 0]
    assert "the SVM works alone" in estimator.notes_[0]


def test_a_worker_that_lacks_the_encoder_falls_back_and_says_so_once(blend, missing_encoder):
    elsewhere = artifacts.loads(artifacts.dumps(blend))
    elsewhere.model.encoder_.model_name = missing_encoder
    for _ in range(2):
        assert predict(elsewhere, [REPORT, ORDINARY])["sick"].tolist() == [1, 0]
    assert sum("the SVM works alone" in note for note in elsewhere.notes_) == 1


def test_one_class_is_enough_beside_the_starter(meals):
    estimator = fit(meals.query("sick == 1"), Settings(encoder=""))
    assert predict(estimator, [REPORT, ORDINARY])["sick"].tolist() == [1, 0]


def test_the_svm_alone_knows_a_flu_shot_from_the_flu(starter_symptoms):
    texts = ["got my flu shot", "so cold today", "got the flu, feel awful"]
    said = predict(starter_symptoms, texts)
    assert said[["influenza", "fever", "cold"]].sum(axis="columns").tolist() == [0, 0, 2]


def test_languages_with_a_few_starter_examples_still_reach_the_encoder(blend, read_by_encoder):
    without_a_cue = [
        "昨日からずっとトイレにいる",
        "吃完那家店就不舒服",
        "화장실에서 못 나와",
    ]
    predict(blend, without_a_cue)
    assert read_by_encoder == without_a_cue


def test_labels_in_japanese_do_not_make_chinese_familiar(japanese):
    screen = fit(japanese, Settings("symptoms", encoder="")).model.screen_
    assert screen.is_familiar(np.array(["父母咳了一日", "母は咳が続く"])).tolist() == [False, True]


@pytest.mark.parametrize(
    "text", ["Encore une migraine dans le train", "No me siento bien", "Ich bin so krank"]
)
def test_words_shared_with_english_do_not_make_a_language_familiar(starter_symptoms, text):
    texts = np.array([text, "Another migraine on the train"])
    assert starter_symptoms.model.screen_.is_familiar(texts).tolist() == [False, True]
