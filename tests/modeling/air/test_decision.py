import numpy as np
import pytest
from sklearn.metrics import precision_recall_curve

from modeling.air.decision import best_cutoff


def test_the_cutoff_is_half_of_the_best_f1_on_calibrated_probabilities():
    rng = np.random.default_rng(0)
    probabilities = rng.beta(0.5, 3, 50_000)
    precision, recall, _ = precision_recall_curve(rng.random(50_000) < probabilities, probabilities)
    best_f1 = (2 * precision * recall / (precision + recall + 1e-12)).max()
    assert best_cutoff(probabilities) == pytest.approx(best_f1 / 2, abs=0.005)
