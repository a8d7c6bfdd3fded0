from functools import partial
from itertools import product
from unittest.mock import patch

import pandas as pd
import pytest

from modeling.text.catalog import TASKS

FOODS = ["tacos", "sushi", "soup", "rice", "eggs", "oysters", "pizza", "salad"]
TIMES = ["today", "tonight", "again", "yesterday"]


@pytest.fixture(scope="session")
def meals():
    """Posts in which one phrase decides the label."""
    rows = [
        (f"{phrase} {food} {time}", sick)
        for phrase, sick in (("vomiting after the", 1), ("really enjoyed the", 0))
        for food, time in product(FOODS, TIMES)
    ]
    return pd.DataFrame(rows, columns=["text", "sick"])


@pytest.fixture(scope="session")
def japanese():
    """Unspaced posts about three symptoms, of which influenza always brings fever."""
    reports = {
        "インフルで寝てる": ["influenza", "fever"],
        "熱が出た": ["fever"],
        "咳が続く": ["cough"],
        "映画を見た": [],
    }
    return pd.DataFrame(
        {"text": f"{day}曜日、{who}は{report}", **{s: int(s in has) for s in TASKS["symptoms"]}}
        for (report, has), day, who in product(reports.items(), "月火水木金", "私父母")
    )


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A folder holding a random one-layer transformer and its tokenizer."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "vomiting", "after", "the", "really"]
    words += ["enjoyed", "food", "poisoning", "食", "中", "毒", *FOODS, *TIMES]
    config = BertConfig(
        vocab_size=len(words),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
    )
    folder = tmp_path_factory.mktemp("encoder")
    torch.set_num_threads(1)
    torch.manual_seed(0)
    BertModel(config).save_pretrained(folder)
    BertTokenizer(vocab={word: n for n, word in enumerate(words)}).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def missing_encoder(tmp_path):
    """A name that can't be loaded, and that no hub is asked about."""
    return str(tmp_path / "absent")


@pytest.fixture(scope="session")
def brief_tuning():
    """A context in which the encoder sees few examples, for tests that don't judge it."""
    return partial(patch.multiple, "modeling.text.encoder", MAX_POSITIVES=40, MAX_NEGATIVES=40)
