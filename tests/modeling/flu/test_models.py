"""What every model in the catalogue promises."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from modeling import artifacts
from modeling.errors import CannotFit
from modeling.flu.backtest import backtest, scores
from modeling.flu.catalog import MODELS, Settings
from modeling.flu.data import FluData
from modeling.flu.estimates import LEVELS
from modeling.flu.nowcast import fit, nowcast

WEEK = pd.Timedelta(weeks=1)
FIRST, LAST = pd.Timestamp("2014-09-06"), pd.Timestamp("2015-08-22")
SEARCHES_ONLY = ["gft", "en", "mten", "gp", "cluster-gp", "mtgp"]
WITH_SEARCHES = [name for name, info in MODELS.items() if info.uses_searches]


@pytest.fixture(scope="module")
def data(epidemic):
    return epidemic()


@pytest.fixture(scope="module")
def season(data):
    return {model: backtest(data, Settings(model), FIRST, LAST) for model in MODELS}


@pytest.fixture(scope="module")
def fitted(data):
    return {model: fit(data, Settings(model), FIRST - WEEK) for model in MODELS}


@pytest.mark.parametrize("model", MODELS)
def test_it_follows_the_wave_with_intervals_that_mostly_hold(model, data, season, assert_sound):
    assert_sound(season[model])
    score = scores(season[model], data.reports)
    assert score["r"] > 0.95
    assert 0.3 < score["cover_50"] < 0.8
    assert score["cover_95"] > 0.85
    assert (season[model].searches_used == MODELS[model].uses_searches).all()


def test_searches_and_momentum_each_beat_last_week(data, season):
    mae = {model: scores(rows, data.reports)["mae"] for model, rows in season.items()}
    assert mae["blend"] < 0.7 * mae["last-week"]
    assert mae["armax"] < mae["ar"] < mae["last-week"]


@pytest.mark.parametrize("model", MODELS)
def test_no_estimate_moves_when_everything_later_changes(model, data, season):
    week, rng = FIRST + 15 * WEEK, np.random.default_rng(1)
    reports, searches = data.reports.copy(), data.searches.copy()
    unknown = reports.week_ending >= week
    reports.loc[unknown, "ili_percent"] = rng.uniform(0, 20, unknown.sum())
    searches.loc[week + WEEK :] *= rng.uniform(0, 9, searches.loc[week + WEEK :].shape)
    searches.loc[week + WEEK :, ("A", "a new query")] = 5.0
    revisions = data.reports.assign(issued=week + pd.Timedelta(days=1), ili_percent=9.0)
    newcomer = reports[unknown & (reports.location == "A")].assign(location="AA")
    changed = FluData(pd.concat([reports, revisions, newcomer]), searches)

    rows = backtest(changed, Settings(model), FIRST, week + WEEK).query("location != 'AA'")

    keys = ["location", "week_ending"]
    before, after = season[model].set_index(keys), rows.set_index(keys)
    earlier = after.query("week_ending <= @week")
    assert_frame_equal(earlier, before.loc[earlier.index], rtol=1e-4)
    assert not np.allclose(after.estimate, before.estimate[after.index], rtol=1e-4)


@pytest.mark.parametrize("model", MODELS)
def test_the_stored_live_model_gives_the_backtests_estimate(model, data, season, fitted):
    week = FIRST + 9 * WEEK
    live = nowcast(artifacts.loads(artifacts.dumps(fitted[model])), data, week)
    assert_frame_equal(live, season[model].query("week_ending == @week").reset_index(drop=True))


@pytest.mark.parametrize("model", SEARCHES_ONLY)
def test_a_search_model_reads_no_report_from_its_season(model, data, season):
    withheld = FluData(data.reports.query("week_ending < @FIRST"), data.searches)
    assert_frame_equal(backtest(withheld, Settings(model), FIRST, LAST), season[model])


@pytest.mark.parametrize("model", MODELS)
def test_ragged_data_gives_a_sound_row_for_every_place_and_week(model, epidemic, assert_sound):
    whole = epidemic(places=["full", "patchy", "unsearched", "unreported", "flat", "new"], years=2)
    reports, searches = whole.reports.copy(), whole.searches.drop(columns="unsearched", level=0)
    reports.loc[(reports.location == "patchy") & (reports.index % 7 > 1), "ili_percent"] = 0
    reports.loc[reports.location == "flat", "ili_percent"] = 2.0
    reports = reports.query("location != 'unreported'")
    reports = reports.query("location != 'new' or week_ending > '2014-08-01'")
    searches = searches.drop(columns=[("patchy", "flu")]).drop(searches.index[[30, 31, -2]])
    searches["full", "constant"], searches["full", "never"], searches["flat"] = 3.0, 0.0, 0.0
    start = searches.index[-1] - 3 * WEEK

    rows = backtest(FluData(reports, searches), Settings(model), start, start + 8 * WEEK)

    assert_sound(rows)
    assert len(rows) == 6 * 9
    assert not rows.query("location == 'unsearched'").searches_used.any()
    assert not rows[rows.week_ending > searches.index[-1]].searches_used.any()
    assert rows.estimate.max() < 10


@pytest.mark.parametrize("model", WITH_SEARCHES)
def test_a_tenfold_news_surge_is_flagged_and_leaves_the_estimate_plausible(model, data, fitted):
    week = FIRST + 2 * WEEK
    searches = data.searches.copy()
    searches.loc[week, ("A", "flu")] *= 10

    calm = nowcast(fitted[model], data, week)
    surge = nowcast(fitted[model], FluData(data.reports, searches), week)

    assert not calm.searches_unusual.any()
    assert surge.searches_unusual.tolist() == [True, False, False]
    assert surge.estimate[0] < (1.3 if model == "blend" else 2) * calm.estimate[0]


@pytest.mark.parametrize("model", [name for name in MODELS if name != "gft"])
def test_the_unit_of_ili_does_not_matter(model, data, fitted):
    small = FluData(data.reports.assign(ili_percent=data.reports.ili_percent / 100), data.searches)
    week = FIRST + 20 * WEEK
    rows = nowcast(fit(small, Settings(model), FIRST - WEEK), small, week)[list(LEVELS)]
    assert_frame_equal(100 * rows, nowcast(fitted[model], data, week)[list(LEVELS)], rtol=1e-3)


@pytest.mark.parametrize("model", [*SEARCHES_ONLY, "ar", "armax"])
def test_too_little_history_is_refused_with_advice(model, data):
    with pytest.raises(CannotFit, match=r"26 weeks.*use blend"):
        fit(data, Settings(model), pd.Timestamp("2012-11-03"))


def test_the_mtgp_lends_a_place_with_five_summer_reports_the_others_winter(data):
    sparse = data.reports.query("location != 'A' or '2014-07-27' < week_ending < '2014-09-01'")
    truth = data.reports.query("location == 'A'")
    mae = {}
    for model in ("gp", "mtgp"):
        rows = backtest(FluData(sparse, data.searches), Settings(model, 1), FIRST, LAST)
        mae[model] = scores(rows, truth)["mae"]
    assert mae["mtgp"] < 0.65 * mae["gp"]


def test_gft_refuses_a_rate_that_is_no_percentage(data):
    rates = FluData(data.reports.assign(ili_percent=data.reports.ili_percent * 90), data.searches)
    with pytest.raises(CannotFit, match="percentage"):
        fit(rates, Settings("gft"), FIRST)


def test_the_default_and_the_baseline_load_neither_torch_nor_scikit_learn():
    script = (
        "import sys, modeling.flu.backtest, modeling.flu.models.blend;"
        "print({'torch', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize("model", ["en", "gp"])
def test_after_a_pipeline_a_model_is_handed_every_query(model, data, monkeypatch):
    monkeypatch.setattr("modeling.flu.search_tasks.FEWEST_QUERIES", 1)
    until = data.reports.week_ending.max()

    def queries_read(**settings):
        fitted = fit(data, Settings(model, **settings), until).model
        return len(fitted.regression.regressions[0].queries)

    assert queries_read() < queries_read(prefiltered=True) == len(data.searches.columns.unique(1))
