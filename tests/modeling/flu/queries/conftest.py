import numpy as np
import pandas as pd
import pytest

from modeling.flu.data import FluData


@pytest.fixture
def data():
    """Three years in two places: six queries about flu, one that only looks it, and idle ones."""
    rng = np.random.default_rng(0)
    weeks = pd.date_range("2015-01-10", periods=156, freq="W-SAT")
    reports, searches = [], {}
    for place in ("North", "South"):
        winter = np.cos(2 * np.pi * np.arange(len(weeks)) / 52)
        ili = np.exp(winter + rng.normal(0, 0.2, len(weeks)))
        reports.append(pd.DataFrame({"location": place, "week_ending": weeks, "ili_percent": ili}))
        noise = {"flu best": 0.02, "skiing": 0.3} | {f"flu {n}": 0.3 for n in range(5)}
        for query, size in noise.items():
            searches[place, query] = 10 * ili * rng.lognormal(0, size, len(weeks))
        for query in ("flu history", "cats", "dogs"):
            searches[place, query] = rng.uniform(5, 10, len(weeks))
        searches[place, "constant"] = np.full(len(weeks), 0.1)
    return FluData(
        pd.concat(reports, ignore_index=True).assign(issued=pd.NaT), pd.DataFrame(searches, weeks)
    )


@pytest.fixture
def week(data):
    return data.searches.index[-1]
