import pandas as pd
import pytest

from modeling.text.backtest import backtest, scores
from modeling.text.catalog import Settings

PREDICTIONS = pd.DataFrame(
    {
        "id": ["a", "b", "c", "d"],
        "cough": [1, 1, 0, 0],
        "cough_probability": [1.0, 1.0, 0.0, 0.0],
        "fever": [1, 0, 0, 0],
        "fever_probability": [1.0, 0.0, 0.0, 0.0],
    }
)


def test_every_test_text_gets_a_row_whatever_its_own_label_says(meals):
    test = pd.DataFrame(
        {"id": ["007", "b", "c"], "text": ["vomiting after the pie", "", "really enjoyed the pie"]},
        index=[9, 4, 2],
    )
    predictions, notes = backtest(meals, test.assign(sick=[0, 1, 1]), Settings(model="svm"))
    assert list(predictions) == ["id", "sick", "sick_probability"]
    assert predictions[["id", "sick"]].to_numpy().tolist() == [["007", 1], ["b", 0], ["c", 0]]
    assert notes == []


def test_scores_match_a_worked_case():
    truth = pd.DataFrame({"id": list("dcba"), "cough": [None, 0, 0, 1], "fever": [0, 0, 0, 1]})
    assert scores(PREDICTIONS, truth) == pytest.approx(
        {
            "texts": 3,
            "exact_match": 2 / 3,
            "brier": 1 / 6,
            "precision": (1 / 2 + 1) / 2,
            "recall": 1,
            "macro_f1": (2 / 3 + 1) / 2,
        }
    )


def test_texts_without_labels_have_no_scores():
    assert scores(PREDICTIONS, pd.DataFrame({"id": ["a"], "text": ["hi"]})) == {}


def test_f1_is_left_out_when_nothing_is_positive():
    truth = pd.DataFrame({"id": ["c", "d"], "cough": 0, "fever": 0})
    assert scores(PREDICTIONS, truth) == {"texts": 2, "exact_match": 1.0, "brier": 0.0}
