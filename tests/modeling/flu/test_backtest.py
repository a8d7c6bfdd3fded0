import pandas as pd
import pytest

from modeling.errors import CannotFit
from modeling.flu.backtest import backtest, scores
from modeling.flu.catalog import Settings
from modeling.flu.data import FluData

WEEK = pd.Timedelta(weeks=1)
SEASON = pd.Timestamp("2014-09-06"), pd.Timestamp("2015-08-22")


def replay(data, start, end, **settings):
    return backtest(data, Settings("last-week", **settings), pd.Timestamp(start), pd.Timestamp(end))


def test_a_revision_is_seen_only_once_it_is_issued(reported):
    data = reported(("A", "2025-11-08", "2025-11-28", 2.9), ("A", "2025-11-08", "2025-11-14", 2.1))
    assert replay(data, "2025-11-15", "2025-11-29").estimate.tolist() == [2.1, 2.1, 2.9]


def test_a_gap_or_a_zero_is_not_a_level(reported):
    weeks = {"2025-11-01": 2.4, "2025-11-08": None, "2025-11-15": 0, "2025-11-22": 3.0}
    data = reported(*[("A", week, None, value) for week, value in weeks.items()])
    assert replay(data, "2025-11-08", "2025-11-29").estimate.tolist() == [2.4, 2.4, 2.4, 3.0]


def test_a_report_lag_hides_the_newer_reports_across_a_53_week_year(reported):
    weeks = pd.date_range("2025-12-13", periods=6, freq="W-SAT")
    data = reported(*[("A", week, None, number + 1) for number, week in enumerate(weeks)])
    rows = replay(data, "2025-12-28", "2026-01-18", report_lag=3)
    assert rows.week_ending.tolist() == list(weeks[3:])
    assert rows.estimate.tolist() == [1, 2, 3]


def test_a_window_without_a_saturday_is_refused(epidemic):
    with pytest.raises(CannotFit, match="no Saturday"):
        replay(epidemic(), "2014-09-01", "2014-09-05")


@pytest.mark.parametrize("model", ["blend", "armax"])
def test_searches_matter_more_when_reports_are_later(model, epidemic):
    data = epidemic()
    ours, naive = (
        scores(backtest(data, Settings(name, report_lag=4), *SEASON), data.reports)
        for name in (model, "last-week")
    )
    assert ours["mae"] < 0.4 * naive["mae"]
    assert ours["cover_95"] > 0.85


def test_the_blend_learns_that_a_places_first_releases_run_low(epidemic):
    data = epidemic()
    final = data.reports.assign(issued=data.reports.week_ending + 3 * WEEK)
    low = final.ili_percent * final.location.map({"A": 0.7, "B": 1, "C": 1})
    first = final.assign(issued=final.week_ending + pd.Timedelta(days=6), ili_percent=low)
    rows = backtest(FluData(pd.concat([first, final]), pd.DataFrame()), Settings(), *SEASON)
    rows = rows.merge(final).query("location == 'A'")
    assert (rows.estimate / rows.ili_percent).median() == pytest.approx(1, abs=0.08)


def estimates(*rows):
    columns = ["week_ending", "lower_95", "lower_50", "estimate", "upper_50", "upper_95"]
    frame = pd.DataFrame(rows, columns=columns).assign(location="A")
    return frame.astype({"week_ending": "datetime64[ns]"})


def test_scores_match_a_worked_case(reported):
    reports = reported(
        ("A", "2025-11-01", "2025-11-14", 2.0),
        ("A", "2025-11-01", "2025-11-07", 9.0),
        ("A", "2025-11-08", None, 5.0),
        ("A", "2025-11-15", None, 0.0),
    ).reports
    rows = estimates(
        ("2025-11-01", 1, 1.5, 2, 2.5, 3), ("2025-11-08", 1, 2, 3, 4, 6), ("2025-11-15", *[1] * 5)
    )
    # (|error| / 2 + Σ α/2 × interval score) / 2.5, where missing by 1 costs 2/α.
    first = (0 + 0.25 * 1 + 0.025 * 2) / 2.5
    second = (1 + 0.25 * (2 + 4) + 0.025 * 5) / 2.5
    expected = {"mae": 1, "mse": 2, "r": 1, "cover_50": 0.5, "cover_95": 1, "rows": 2}
    assert scores(rows, reports) == pytest.approx({**expected, "wis": (first + second) / 2})


def test_an_undefined_score_is_none(reported):
    rows = estimates(("2025-11-01", *[1] * 5), ("2025-11-08", *[1] * 5))
    reports = reported(("A", "2025-11-01", None, 2), ("A", "2025-11-08", None, 3)).reports
    assert scores(rows, reports)["r"] is None
    nothing = scores(rows, reports[:0])
    assert nothing.pop("rows") == 0
    assert set(nothing.values()) == {None}
