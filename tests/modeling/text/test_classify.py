import subprocess
import sys

import pandas as pd
import pytest

from modeling import artifacts
from modeling.errors import CannotFit
from modeling.text import classify
from modeling.text.catalog import MODELS, Settings
from modeling.text.classify import fit, predict

ODD_TEXTS = ["", "   ", None, "🤮🤮", "soup " * 200_000, "soupで食中毒 суп", "\x00", "@ann"]
SVM = Settings(model="svm")


@pytest.fixture(scope="module", params=MODELS)
def fitted(request, meals, tiny_encoder, brief_tuning):
    shares = []
    settings = Settings(model=request.param, encoder=tiny_encoder)
    with brief_tuning():
        return fit(meals, settings, lambda share, step: shares.append(share)), shares


def test_odd_texts_get_a_probability_and_blank_ones_report_nothing(fitted):
    said = predict(fitted[0], ODD_TEXTS)
    assert list(said) == ["sick", "sick_probability"]
    assert said["sick_probability"].between(0, 1).tolist() == [True] * len(ODD_TEXTS)
    assert not said.head(3).any(axis=None)


def test_no_texts_give_an_empty_frame(fitted):
    assert predict(fitted[0], []).shape == (0, 2)


def test_a_stored_model_gives_the_same_answers(fitted, meals):
    restored = artifacts.loads(artifacts.dumps(fitted[0]))
    texts = meals["text"]
    pd.testing.assert_frame_equal(predict(restored, texts), predict(fitted[0], texts))


def test_progress_never_goes_back(fitted):
    shares = fitted[1]
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] <= 1


def test_answers_keep_their_index_and_do_not_depend_on_batching(meals, monkeypatch):
    estimator, texts = fit(meals, SVM), meals["text"][::-1]
    whole = predict(estimator, texts)
    monkeypatch.setattr(classify, "TEXTS_AT_A_TIME", 7)
    pd.testing.assert_frame_equal(predict(estimator, texts), whole)
    assert whole["sick"].equals(meals["sick"][::-1])


@pytest.mark.parametrize("model", ["svm", "encoder"])
@pytest.mark.parametrize("rows", ["sick == 1", "sick == 0", "sick == 2"])
def test_one_class_or_none_is_refused(meals, model, rows, missing_encoder):
    with pytest.raises(CannotFit, match="at least 2 texts labelled yes"):
        fit(meals.query(rows), Settings(model=model, encoder=missing_encoder))


@pytest.mark.parametrize(
    ("change", "settings", "message"),
    [
        ({}, Settings("symptoms", "svm"), "no column influenza"),
        ({"sick": 2}, SVM, "must be 0 or 1"),
        ({"text": "..."}, SVM, "No word occurs"),
        ({}, Settings(model="forest"), "no text model 'forest'"),
        ({}, Settings(task="mood"), "no text task 'mood'"),
        ({}, Settings(model="encoder", encoder=""), "needs the name"),
    ],
)
def test_what_cannot_be_fitted_says_why(meals, change, settings, message):
    with pytest.raises(CannotFit, match=message):
        fit(meals.assign(**change), settings)


def test_examples_without_text_or_label_are_left_out_and_counted(meals):
    gaps = pd.DataFrame({"text": [" ", None, "soup"], "sick": [1, 0, None]})
    estimator = fit(pd.concat([meals, gaps]), SVM)
    assert estimator.notes_ == ["Left out 3 of 67 examples: no text or no label."]


def test_the_catalog_is_light_and_the_svm_needs_no_torch():
    script = (
        "import sys, modeling.text.catalog; assert 'numpy' not in sys.modules;"
        "import modeling.text.backtest; assert 'torch' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_extra_starter_examples_give_way_to_many_of_the_users_own(japanese, monkeypatch):
    def knows_sputum():
        estimator = fit(japanese, Settings("symptoms", "svm", with_starter=True))
        return "sputum" in estimator.model.vocabulary_

    assert knows_sputum()
    monkeypatch.setattr(classify, "STARTER_WORTH", len(japanese))
    assert not knows_sputum()
