import shutil

import numpy as np
import pandas as pd
import pytest

from modeling.errors import CannotFit
from modeling.text.catalog import Settings
from modeling.text.classify import fit, predict, strongest_features
from modeling.text.pretrained import Pretrained, embed


@pytest.fixture(scope="module")
def settings(tiny_encoder):
    return Settings(model="encoder", encoder=tiny_encoder)


@pytest.fixture(scope="module")
def estimator(meals, settings):
    return fit(meals, settings)


def test_embeddings_have_unit_length_whatever_shares_their_batch(tiny_encoder):
    texts = ["really enjoyed the soup today", "", "tacos", "rice " * 5000]
    together = embed(texts, tiny_encoder)
    np.testing.assert_allclose(np.linalg.norm(together, axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(together[2], embed(["tacos"], tiny_encoder)[0], atol=1e-5)
    assert not np.allclose(together[0], together[2], atol=1e-2)


def test_no_texts_give_no_embeddings(tiny_encoder):
    assert embed([], tiny_encoder).shape == (0, 16)


def test_a_model_that_cannot_be_had_is_named(meals, missing_encoder):
    with pytest.raises(CannotFit, match=r"absent.*could not be downloaded"):
        fit(meals, Settings(model="encoder", encoder=missing_encoder))


def test_a_model_that_writes_text_is_refused(tiny_encoder, tmp_path):
    shutil.copytree(tiny_encoder, tmp_path, dirs_exist_ok=True)
    config = Pretrained(tiny_encoder).network.config
    config.is_encoder_decoder = True
    config.save_pretrained(tmp_path)
    with pytest.raises(CannotFit, match="Name an encoder"):
        embed(["soup"], str(tmp_path))


def test_a_label_with_no_example_is_never_given(japanese, tiny_encoder):
    estimator = fit(japanese, Settings("symptoms", "encoder", tiny_encoder))
    assert predict(estimator, japanese["text"])["cold_probability"].max() < 0.05


def test_the_encoder_learns_the_labels(estimator, meals):
    assert predict(estimator, meals["text"])["sick"].equals(meals["sick"])
    assert strongest_features(estimator, count=3).empty


def test_only_trained_tensors_are_stored(estimator, tiny_encoder):
    base = Pretrained(tiny_encoder).network.state_dict()
    stored = estimator.model.tensors_
    assert not any("word_embeddings" in name for name in stored)
    name = "encoder.layer.0.output.dense.weight"
    assert not np.allclose(stored[name], base[name].numpy(), atol=1e-4)


def test_the_seed_decides_the_result(estimator, meals, settings, tiny_encoder):
    first = predict(estimator, meals["text"])
    pd.testing.assert_frame_equal(predict(fit(meals, settings), meals["text"]), first)
    other = fit(meals, Settings(model="encoder", encoder=tiny_encoder, seed=1))
    assert not predict(other, meals["text"]).equals(first)


def test_four_examples_are_enough(meals, settings):
    estimator = fit(meals.groupby("sick").head(2), settings)
    assert predict(estimator, ["soup"])["sick_probability"].between(0, 1).all()
