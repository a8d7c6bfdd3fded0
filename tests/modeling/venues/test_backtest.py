from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from modeling.venues.backtest import backtest, scores
from modeling.venues.catalog import BASELINE, MODELS, Settings
from modeling.venues.data import VenueData
from modeling.venues.ranking import fit, rank

START, CUT, END = pd.to_datetime(["2026-01-05", "2026-02-11", "2026-03-01"])


def risks(data, model="blend", start=START, end=END):
    return backtest(data, Settings(model), start, end).set_index("inspection_id").risk


@pytest.mark.parametrize("model", MODELS)
def test_nothing_from_a_day_onwards_moves_the_risks_up_to_that_day(city, model):
    inspections, complaints = city.inspections.copy(), city.complaints.copy()
    later = inspections.date >= CUT
    inspections.loc[later, "failed"] = 1 - inspections.failed
    inspections.loc[later, ["score", "critical_violations", "other_violations"]] = 99
    inspections.loc[later, "grade"] = "Z"
    extra = inspections[later].assign(inspection_id=lambda rows: rows.inspection_id + "x")
    flood = city.venues[["latitude", "longitude"]].assign(received_at=CUT)
    changed = replace(
        city,
        inspections=pd.concat([extra, extra.assign(venue_id="unheard of", date=END), inspections]),
        complaints=pd.concat([complaints[complaints.received_at < CUT], flood]),
    )
    dates = inspections.set_index("inspection_id").date
    before = risks(city, model)
    moved, dates = (risks(changed, model)[before.index] - before).abs(), dates[before.index]
    assert (dates == CUT).any()
    assert moved[dates <= CUT].max() < 1e-12
    assert moved[dates > CUT].min() > 1e-9


def test_every_inspection_in_the_window_is_answered(city):
    odd = pd.DataFrame(
        {
            "inspection_id": ["first day", "last day"],
            "venue_id": ["not listed", "V0001"],
            "date": [START, END],
            "kind": ["routine", "complaint"],
        }
    )
    inspections = pd.concat([city.inspections, odd])
    answers = risks(replace(city, inspections=inspections))
    assert set(answers.index) == set(
        inspections[inspections.date.between(START, END)].inspection_id
    )
    assert answers.between(0, 1).all()


def test_an_empty_window_has_no_rows(city):
    assert risks(city, start=pd.Timestamp("2040-01-01"), end=pd.Timestamp("2040-02-01")).empty


def test_the_backtest_gives_the_risk_that_the_ranking_showed_the_night_before(city):
    eve = CUT - pd.Timedelta(days=1)
    shown = rank(fit(city, Settings(), eve), city, eve)
    visits = city.inspections.query("date == @CUT and kind == 'routine'").merge(shown)
    assert len(visits) > 0
    replayed = risks(city, start=CUT, end=CUT)[visits.inspection_id]
    assert replayed.tolist() == pytest.approx(visits.risk.tolist())


def test_blend_beats_the_baseline_and_is_calibrated(city, today):
    year = today - pd.Timedelta(days=365), today
    answers = {model: backtest(city, Settings(model), *year) for model in ("blend", BASELINE)}
    blend, baseline = (scores(rows, city) for rows in answers.values())
    assert blend["auc"] > baseline["auc"] + 0.02
    assert blend["brier"] < baseline["brier"]
    rows = answers["blend"].merge(city.inspections)
    thirds = rows.groupby(pd.qcut(rows.risk, 3))[["risk", "failed"]].mean()
    assert (thirds.risk - thirds.failed).abs().max() < 0.06


def scored(risk, failed, kind="routine"):
    """One inspection a day."""
    rows = pd.DataFrame({"risk": risk, "failed": failed, "kind": kind, "venue_id": "a"})
    rows = rows.assign(inspection_id=rows.index, date=pd.date_range(START, periods=len(rows)))
    return scores(rows[["inspection_id", "risk"]], VenueData(pd.DataFrame(), rows, pd.DataFrame()))


def test_a_worked_case():
    # The failures on days 8 and 9 move to days 1 and 0. The last two rows are not scored.
    figures = scored(
        [*[0.2] * 8, 0.6, 0.9, 1, 1],
        [*[0] * 8, 1, 1, np.nan, 0],
        [*["routine"] * 11, "reinspection"],
    )
    assert figures == pytest.approx(
        {"auc": 1, "lift_top_tenth": 5, "days_sooner": 8, "brier": 0.049, "rows": 10}
        | {"routine_auc": 0, "routine_lift": 0}
    )


def test_equal_risks_earn_nothing_from_the_order_of_the_rows():
    figures = scored([0.5] * 10, [1, *[0] * 8, 1])
    assert (figures["auc"], figures["lift_top_tenth"]) == (0.5, 1)
    assert figures["days_sooner"] == pytest.approx(0, abs=1e-9)


def test_undefined_figures_are_none():
    undefined = dict.fromkeys(
        ["auc", "lift_top_tenth", "days_sooner", "routine_auc", "routine_lift"]
    )
    assert scored([0.5, 0.5], [0, 0]) == {**undefined, "brier": 0.25, "rows": 2}
    assert scored([0.5], [np.nan]) == {**undefined, "brier": None, "rows": 0}


@settings(derandomize=True, deadline=None, database=None, max_examples=25)
@given(st.lists(st.tuples(st.sampled_from([0.1, 0.3, 0.5, 0.9]), st.integers(0, 1))))
def test_auc_agrees_with_scikit_learn(rows):
    risk, failed = zip((0.3, 0), (0.5, 1), *rows, strict=True)
    assert scored(risk, failed)["auc"] == pytest.approx(roc_auc_score(failed, risk))
