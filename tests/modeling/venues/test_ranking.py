import re
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

from modeling import artifacts
from modeling.errors import CannotFit
from modeling.venues.catalog import BASELINE, MODELS, Settings
from modeling.venues.data import VenueData
from modeling.venues.ranking import fit, rank
from surveillance.demo.simulation import BAD_KITCHENS


def ranked(data, today, model="blend"):
    return rank(fit(data, Settings(model), today), data, today).set_index("venue_id")


def adding(data, table, *rows):
    longer = pd.concat([getattr(data, table), pd.DataFrame(rows)], ignore_index=True)
    return replace(data, **{table: longer})


@pytest.fixture(scope="module")
def ranking(blend, city, today):
    return rank(blend, city, today).set_index("venue_id")


def test_the_planted_kitchens_reach_the_top_percent_for_their_complaints(ranking):
    assert set(BAD_KITCHENS) <= set(ranking.index[: len(ranking) // 100])
    for kitchen in BAD_KITCHENS:
        assert any("complaints within 50 m in the last 14" in r for r in ranking.reasons[kitchen])


@pytest.mark.parametrize("model", MODELS)
def test_a_stored_model_gives_every_venue_a_risk_and_reasons(city, today, model):
    estimator = fit(city, Settings(model), today)
    ranking = rank(artifacts.loads(artifacts.dumps(estimator)), city, today)
    pd.testing.assert_frame_equal(ranking, rank(estimator, city, today))
    assert sorted(ranking.venue_id) == sorted(city.venues.venue_id)
    assert ranking.risk.is_monotonic_decreasing
    assert ranking.risk.between(0, 1, inclusive="neither").all()
    assert ranking.reasons.map(len).between(1, 4).all()
    assert not ranking.reasons.explode().str.contains(r"\bnan\b").any()


def test_reasons_quote_the_venues_own_numbers(ranking, city):
    sentences = ranking.reasons.explode()
    claims = sentences.str.extract(r"Failed (\d) of its last (\d) inspections").dropna().astype(int)
    assert len(claims) > 10
    for venue, failures, count in claims.itertuples():
        assert (
            city.inspections.failed[city.inspections.venue_id == venue].tail(count).sum()
            == failures
        )

    routine = city.inspections.query("kind == 'routine'").merge(city.venues)
    cafes = sentences.str.extract(r"serving “Café” failed (\d+)% of ([\d,]+)").dropna()
    assert len(cafes) > 0
    for venue, percent, count in cafes.itertuples():
        others = routine[(routine.cuisine == "Café") & (routine.venue_id != venue)].failed
        assert (percent, count) == (f"{100 * others.mean():.0f}", f"{len(others):,}")


def test_new_venues_are_ranked_and_their_ties_go_by_id(blend, city, today):
    opened = adding(city, "venues", {"venue_id": "new-b"}, {"venue_id": "new-a"})
    new = rank(blend, opened, today).query("venue_id.str.startswith('new')")
    assert list(new.venue_id) == ["new-a", "new-b"]
    assert new.risk.nunique() == 1
    (reason,) = new.reasons.iloc[0]
    assert re.fullmatch(r"No inspection on record; new venues fail \d\d% of the time", reason)


@pytest.fixture
def risk_after(blend, city, today):
    def risk_after(venue, date=today, **found):
        visit = {"venue_id": venue, "date": date, "kind": "routine", **found}
        return rank(blend, adding(city, "inspections", visit), today).set_index("venue_id").risk

    return risk_after


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_a_bare_pass_lowers_the_risk_and_a_bare_failure_raises_it(risk_after, ranking, share):
    venue = ranking.index[round(share * (len(ranking) - 1))]
    passed, failed = (risk_after(venue, failed=verdict)[venue] for verdict in (0, 1))
    assert passed < ranking.risk[venue] < failed


def test_tomorrows_visit_moves_no_risk(risk_after, ranking, today):
    risks = risk_after(ranking.index[0], today + pd.Timedelta(days=1), failed=1)
    assert risks.equals(ranking.risk)


def test_a_departments_first_complaint_counts_in_blend_but_not_in_history(city, today):
    quiet = replace(city, complaints=pd.DataFrame())
    venue = city.venues.dropna().iloc[0]
    complaint = {**venue[["latitude", "longitude"]], "received_at": today + pd.Timedelta(hours=20)}

    def rise(model):
        estimator = fit(quiet, Settings(model), today)
        before, after = (
            rank(estimator, data, today).set_index("venue_id").risk[venue.venue_id]
            for data in (quiet, adding(quiet, "complaints", complaint))
        )
        return after - before

    assert rise("blend") > 0.01
    assert rise("history") == 0


def test_scores_where_higher_is_better_give_the_same_risks(city, today, ranking):
    inspections = city.inspections.assign(score=100 - city.inspections.score)
    flipped = ranked(replace(city, inspections=inspections), today)
    assert (flipped.risk - ranking.risk).abs().max() < 1e-3
    assert any("higher is better" in reason for reason in flipped.reasons.iloc[0])


def test_the_order_of_the_rows_does_not_matter(blend, city, today, ranking):
    shuffled = VenueData(
        *(
            rows.sample(frac=1, random_state=0)
            for rows in (city.venues, city.inspections, city.complaints)
        )
    )
    pd.testing.assert_frame_equal(rank(blend, shuffled, today).set_index("venue_id"), ranking)


def test_ids_dates_and_outcomes_are_enough(city, today):
    venues = city.venues[["venue_id"]].head(300)
    bare = VenueData(venues, city.inspections[["venue_id", "date", "failed"]], pd.DataFrame())
    ranking = ranked(bare, today)
    assert sorted(ranking.index) == sorted(venues.venue_id)
    assert ranking.risk[list(BAD_KITCHENS)].min() > ranking.risk.quantile(0.8)


def test_the_baseline_is_the_smoothed_failure_rate(today):
    inspections = pd.DataFrame({"venue_id": list("aaab"), "date": today, "failed": [1, 1, 0, 0]})
    data = VenueData(pd.DataFrame({"venue_id": list("abc")}), inspections, pd.DataFrame())
    ranking = ranked(data, today, BASELINE)
    assert ranking.risk.to_dict() == pytest.approx({"a": 3 / 5, "c": 1 / 2, "b": 1 / 3})
    assert ranking.reasons.tolist() == [
        ["Failed 2 of its last 3 inspections"],
        ["No inspection on record"],
        ["Passed its last inspection"],
    ]


@pytest.mark.parametrize("model", MODELS)
def test_a_model_still_ranks_when_the_inspections_or_venues_are_gone(city, today, model):
    estimator = fit(city, Settings(model), today)
    ranking = rank(estimator, VenueData(city.venues, pd.DataFrame(), pd.DataFrame()), today)
    assert ranking.risk.count() == len(city.venues)
    assert rank(estimator, replace(city, venues=city.venues[:0]), today).empty


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (lambda rows: rows.drop(columns="failed"), "with a “failed” column"),
        (lambda rows: rows.head(30), "Load more history"),
        (lambda rows: rows.head(0), "Load more history"),
        (lambda rows: rows.assign(failed=0), "of which 0 failed"),
    ],
)
def test_too_little_to_learn_from_is_refused_with_advice(city, today, spoil, advice):
    with pytest.raises(CannotFit, match=advice):
        fit(replace(city, inspections=spoil(city.inspections)), Settings(), today)


def test_an_unknown_model_is_refused_with_the_choices(city, today):
    with pytest.raises(CannotFit, match="blend, history, sick-patrons, past-failures"):
        fit(city, Settings("oracle"), today)


def test_the_web_process_can_import_the_baseline():
    code = (
        "import sys, modeling.venues.backtest, modeling.venues.past_failures;"
        "sys.exit('sklearn' in sys.modules or 'torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_column_that_the_venues_gain_after_training_moves_no_risk(city, today):
    without = replace(city, venues=city.venues.drop(columns="cuisine"))
    estimator = fit(without, Settings(), today)
    pd.testing.assert_frame_equal(rank(estimator, city, today), rank(estimator, without, today))
