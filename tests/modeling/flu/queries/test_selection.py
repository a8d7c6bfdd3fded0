import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.errors import CannotFit
from modeling.flu.data import FluData
from modeling.flu.queries.catalog import PIPELINES, Selection
from modeling.flu.queries.selection import FEWEST_KEPT, _at_least, keeping, select

FOLLOW_ILI = {"flu best", "skiing", *(f"flu {n}" for n in range(5))}
ABOUT_FLU = FOLLOW_ILI - {"skiing"} | {"flu history"}


@pytest.fixture(autouse=True)
def embedded(monkeypatch):
    """Texts about flu point one way and all others at right angles. Returns those it was given."""
    asked = []

    def embed(texts, model_name, progress):
        asked.extend(texts)
        return np.eye(2)[[int(text.startswith(("flu", "fever"))) for text in texts]]

    monkeypatch.setattr("modeling.text.pretrained.embed", embed)
    return asked


def kept(rows):
    return set(rows.index[rows.kept])


def test_the_default_drops_only_what_is_excluded_and_needs_no_encoder(data, week, embedded):
    rows = select(data, Selection(excluded=["cats", "not loaded"]), week)
    assert rows.reason[~rows.kept].to_dict() == {"cats": "Excluded by hand"}
    assert rows.meaning.isna().all()
    assert not embedded


@pytest.mark.parametrize(
    ("pipeline", "expected"),
    [
        ("correlation", FOLLOW_ILI),
        ("concept", ABOUT_FLU),
        ("product", ABOUT_FLU),
        ("concept-correlation", FOLLOW_ILI & ABOUT_FLU),
    ],
)
def test_each_filter_drops_its_kind_of_query(data, week, pipeline, expected):
    assert kept(select(data, Selection(pipeline), week)) == expected


def test_the_elastic_net_keeps_the_best_query_unless_it_is_excluded(data, week):
    chosen = kept(select(data, Selection("net"), week))
    assert "flu best" in chosen
    assert "constant" not in chosen
    assert "flu best" not in kept(select(data, Selection("net", ["flu best"]), week))


def test_the_reason_comes_from_the_filter_that_dropped_it(data, week):
    rows = select(data, Selection("concept-correlation-net"), week)
    assert rows.reason["skiing"] == "Meaning score 0.33 is under 0.97"
    r = rows.correlation["flu history"]
    assert rows.reason["flu history"] == f"Correlation {r:.2f} is under 0.30"


def test_meaning_scores_match_the_formulas(data, week):
    product = select(data, Selection("product"), week).meaning
    assert product[["flu best", "cats"]].tolist() == [1, 0.5 * 0.5]
    concept = select(data, Selection("concept"), week).meaning
    assert concept[["flu best", "cats"]].tolist() == pytest.approx([2 / 1.501, 1 / 3.001])
    assert select(data, Selection("concept", negative=[]), week).meaning["flu best"] == 2


def test_a_strict_filter_still_leaves_something_to_fit(data, week):
    rows = select(data, Selection("concept", theta=5), week)
    assert rows.kept.sum() == FEWEST_KEPT
    assert kept(rows) <= ABOUT_FLU
    assert rows.reason[rows.kept].str.contains("among the best").all()


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_nothing_after_the_date_matters(data, pipeline):
    until = data.searches.index[100]
    past = data.reports.week_ending <= until
    revisions = data.reports[past].assign(ili_percent=9.0, issued=until + pd.Timedelta(days=6))
    dated = data.reports.assign(issued=data.reports.week_ending)
    later = pd.concat([dated[past], revisions, data.reports[~past].assign(ili_percent=50.0)])
    searches = data.searches.copy()
    searches[searches.index > until] = 1000.0
    pd.testing.assert_frame_equal(
        select(FluData(later, searches), Selection(pipeline), until),
        select(data, Selection(pipeline), until),
    )


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_no_searches_give_no_rows(data, week, pipeline):
    assert select(keeping(data, []), Selection(pipeline), week).empty


@pytest.mark.parametrize(
    ("selection", "weeks", "message"),
    [
        (Selection("magic"), 100, "Choose from all"),
        (Selection("concept", positive=[]), 100, "positive term"),
        (Selection("correlation"), 3, "too few weeks"),
        (Selection("net"), 3, "needs 8 weeks"),
        (Selection("net"), -5, "needs 8 weeks"),
    ],
)
def test_what_cannot_be_done_is_explained(data, selection, weeks, message):
    with pytest.raises(CannotFit, match=message):
        select(data, selection, data.searches.index[0] + pd.Timedelta(weeks=weeks))


def test_keeping_leaves_those_queries_in_every_place(data):
    assert list(keeping(data, ["cats"]).searches) == [("North", "cats"), ("South", "cats")]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.floats(-1, 1), min_size=1, max_size=12), st.floats(-1, 1))
def test_a_cut_never_drops_a_better_query_than_it_keeps(scores, cut):
    scores = pd.Series(scores)
    keep = _at_least(scores, cut, "Score").kept
    assert keep.sum() == max((scores >= cut).sum(), min(FEWEST_KEPT, len(scores)))
    assert (scores[~keep] <= scores[keep].min()).all()
