from dataclasses import replace

import numpy as np
import pytest

from modeling.flu.catalog import Settings
from modeling.flu.nowcast import fit, nowcast
from modeling.flu.queries.influence import DRIVERS_PER_PLACE, drivers, query_correlations, weights
from modeling.flu.queries.selection import keeping


def estimates(estimator, data, week, query=None, values=None):
    """Through the public route, with one query's values replaced in that week."""
    searches = data.searches.copy()
    if query:
        searches.loc[week, searches.columns.get_level_values(1) == query] = values.to_numpy()
    rows = nowcast(estimator, replace(data, searches=searches), week)
    return rows[rows.week_ending == week].set_index("location").estimate


def test_correlations_are_pearsons_and_undefined_for_a_constant(data, week):
    found = query_correlations(data, week)
    ili = data.reports.query("location == 'South'").set_index("week_ending").ili_percent
    assert found.loc["skiing", "South"] == pytest.approx(ili.corr(data.searches["South", "skiing"]))
    assert found.loc["constant"].isna().all()
    assert found.drop("constant").notna().all(axis=None)


@pytest.mark.parametrize("model", ["blend", "en"])
def test_a_weight_is_what_the_nowcast_does_when_the_query_rises(data, week, model):
    estimator = fit(data, Settings(model), week)
    found = weights(estimator, data, week)
    series = data.searches.xs("flu best", axis=1, level=1)
    risen = series.loc[week] + np.sqrt((series.diff().tail(13) ** 2).mean())
    before = estimates(estimator, data, week).mean()
    after = estimates(estimator, data, week, "flu best", risen).mean()
    assert found["flu best"] == pytest.approx(100 * (after / before - 1), rel=1e-3)
    assert found["flu best"] > abs(found["cats"])
    assert found["constant"] == 0


@pytest.mark.parametrize("model", ["blend", "en"])
def test_a_driver_is_what_the_nowcast_loses_without_the_querys_change(data, week, model):
    estimator = fit(data, Settings(model), week)
    data.searches.loc[week] = data.searches.iloc[-2] * 1.01
    data.searches.loc[week, ("North", "flu best")] *= 1.5
    found = drivers(estimator, data, week)
    before = data.searches.xs("flu best", axis=1, level=1).iloc[-2]
    lost = estimates(estimator, data, week) - estimates(estimator, data, week, "flu best", before)
    assert found.iloc[0].tolist() == ["North", "flu best", pytest.approx(lost["North"], rel=1e-3)]
    assert lost["North"] > 0
    assert found.location.value_counts().max() <= DRIVERS_PER_PLACE


def test_a_model_without_searches_has_no_weights_or_drivers(data, week):
    estimator = fit(data, Settings("last-week"), week)
    assert (weights(estimator, data, week) == 0).all()
    assert drivers(estimator, data, week).empty


def test_missing_searches_drive_nothing(data, week):
    estimator = fit(data, Settings("en"), week)
    late = replace(data, searches=data.searches.iloc[:-1])
    assert (weights(estimator, late, week) == 0).all()
    assert drivers(estimator, late, week).empty
    assert weights(estimator, keeping(data, []), week).empty
    assert list(drivers(estimator, keeping(data, []), week)) == ["location", "query", "effect"]
