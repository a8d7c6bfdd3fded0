import numpy as np
import pandas as pd

from modeling.text.catalog import Settings
from modeling.text.classify import fit, predict, strongest_features

SVM = Settings(model="svm")


def test_one_positive_in_2500_is_found_at_its_true_rate():
    rng = np.random.default_rng(0)

    def chatter(count):
        return [" ".join(f"w{n}" for n in row) for row in rng.integers(300, size=(count, 4))]

    reports = [f"threw up all night {rest}" for rest in chatter(10)]
    examples = pd.DataFrame({"text": reports[:5] + chatter(12_495), "sick": [1] * 5 + [0] * 12_495})
    estimator = fit(examples, SVM)
    ordinary = predict(estimator, chatter(2500))
    assert predict(estimator, reports[5:])["sick"].all()
    assert not ordinary["sick"].any()
    assert ordinary["sick_probability"].mean() < 1 / 2500


def test_strongest_features_run_from_most_for_to_most_against(meals):
    features = strongest_features(fit(meals, SVM), count=3)
    assert features["weight"].is_monotonic_decreasing
    assert all("vomiting" in gram or "after" in gram for gram in features["feature"][:3])
    assert all("really" in gram or "enjoyed" in gram for gram in features["feature"][3:])


def test_symptoms_are_learnt_from_text_without_spaces(japanese):
    estimator = fit(japanese, Settings("symptoms", "svm"))
    said = predict(estimator, ["兄はインフルで寝てる", "兄は咳が続く", "兄は映画を見た"])
    assert said[["influenza", "fever", "cough", "cold"]].to_numpy().tolist() == [
        [1, 1, 0, 0],
        [0, 0, 1, 0],
        [0, 0, 0, 0],
    ]
    assert "diarrhea, hayfever, headache, runnynose, cold" in estimator.notes_[0]
