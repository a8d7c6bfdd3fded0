import pytest

from modeling.text.catalog import TASKS
from modeling.text.starter import starter_examples


@pytest.mark.parametrize("task", TASKS)
def test_examples_are_distinct_marked_and_cover_every_label(task):
    examples = starter_examples(task)
    assert not examples["text"].str.lower().duplicated().any()
    assert examples["text"].str.strip().ne("").all()
    assert set(examples["origin"]) == {"model-written and model-labelled"}
    assert examples[list(TASKS[task])].sum().min() >= 30


def test_symptom_examples_are_in_english_alone_and_follow_the_conventions():
    examples = starter_examples("symptoms")
    assert all(letter.isascii() for letter in "".join(examples["text"]) if letter.isalpha())
    assert examples.query("influenza > fever or hayfever > runnynose").empty


def test_naming_food_poisoning_does_not_decide_the_label():
    examples = starter_examples("foodborne")
    named = examples["text"].str.contains("food poisoning", case=False)
    assert 0.4 < examples["sick"][named].mean() < 0.6
    assert examples["sick"][~named].sum() > 75
