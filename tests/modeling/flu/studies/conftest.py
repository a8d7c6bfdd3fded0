import numpy as np
import pandas as pd
import pytest

from modeling.flu.data import FluData
from modeling.flu.studies import trials


@pytest.fixture
def country():
    """country(...) has a winter wave in every place, and three queries that follow it."""

    def build(places=("A", "B"), start="2012-09-01", end="2015-08-31", scale=1.0, word="flu"):
        rng = np.random.default_rng(0)
        weeks = pd.date_range(start, end, freq="W-SAT")
        wave = np.exp(np.cos(2 * np.pi * weeks.day_of_year.to_numpy() / 365))
        reports, searches = [], {}
        for place in places:
            ili = wave * rng.lognormal(0, 0.1, len(weeks))
            rows = {"location": place, "week_ending": weeks, "ili_percent": scale * ili}
            reports.append(pd.DataFrame(rows).assign(issued=pd.NaT))
            for number in range(3):
                searches[place, f"{word} {number}"] = ili * rng.lognormal(0, 0.1, len(weeks))
        return FluData(pd.concat(reports, ignore_index=True), pd.DataFrame(searches, weeks))

    return build


@pytest.fixture
def backtests(monkeypatch):
    """The data, settings and first week of each backtest that a study goes on to run."""
    calls, backtest = [], trials.backtest

    def recorded(data, settings, start, *rest):
        calls.append((data, settings, start))
        return backtest(data, settings, start, *rest)

    monkeypatch.setattr(trials, "backtest", recorded)
    return calls
