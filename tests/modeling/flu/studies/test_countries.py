import numpy as np
import pytest

from modeling.errors import CannotFit
from modeling.flu.studies.countries import country_helps, suggest_mapping

MAPPING = {f"griep {number}": f"flu {number}" for number in range(3)}


@pytest.fixture
def helped(country):
    return country(places=["A"], start="2013-12-01", scale=0.01, word="griep")


def test_the_helpers_unit_makes_no_difference(country, helped):
    same, hundredfold = (
        country_helps(country(scale=scale), helped, mapping=MAPPING, seasons=1).tables[0].rows.MAE
        for scale in (0.01, 1)
    )
    assert hundredfold.tolist() == pytest.approx(same.tolist(), rel=0.01)
    assert (same < 0.002).all()


def test_a_helper_that_stopped_earlier_gives_its_last_five_years(country, helped, backtests):
    helper = country(places=["A"], start="2004-01-01", end="2011-06-30")
    country_helps(helper, helped, mapping=MAPPING, seasons=1)
    both, _, _ = backtests[-1]
    assert both.reports.location.value_counts().to_dict() == {"A (helper)": 260, "A": 39}
    assert both.searches["A (helper)", "griep 1"].dropna().equals(helper.searches["A", "flu 1"])


def test_the_same_text_pairs_with_itself_unless_it_is_mapped(country):
    helped = country(places=["A"], start="2013-12-01")
    found = country_helps(country(), helped, mapping={"flu 0": "flu 1"}, seasons=1)
    assert found.tables[-1].rows["The helper's query"].tolist() == ["flu 1", "flu 1", "flu 2"]


@pytest.mark.parametrize(
    ("start", "mapping", "message"),
    [
        ("2012-09-01", {}, "no query in common"),
        ("2012-09-01", {"griep 0": "cough"}, "helping country has no query 'cough'"),
        ("2012-09-01", {"hoest": "flu 0"}, "helped country has no query 'hoest'"),
        ("2014-08-01", MAPPING, "helping country needs 26 weeks"),
    ],
)
def test_what_cannot_be_done_is_explained(country, helped, start, mapping, message):
    with pytest.raises(CannotFit, match=message):
        country_helps(country(start=start), helped, mapping=mapping, seasons=1)


def test_suggestions_are_one_to_one(monkeypatch):
    angles = {"griep": 0, "griepje": 0.2, "flu": 0.05, "a cold": 0.5, "skiing": 2}

    def embed(texts, model_name, progress):
        return np.array([[np.cos(angles[text]), np.sin(angles[text])] for text in texts])

    monkeypatch.setattr("modeling.text.pretrained.embed", embed)
    found = suggest_mapping(["griepje", "griep", "rsv"], ["skiing", "rsv", "a cold", "flu"])
    assert found == {"rsv": "rsv", "griep": "flu", "griepje": "a cold"}
