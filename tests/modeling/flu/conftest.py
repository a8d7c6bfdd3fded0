import numpy as np
import pandas as pd
import pytest

from modeling.flu.data import FluData

QUERIES = ["flu", "flu symptoms", "fever", "cough", "football"]


@pytest.fixture(scope="session")
def epidemic():
    """epidemic(...) has a wave each winter from 2012–13, of a size and timing that the calendar
    can't tell. Every query but "football" follows it.
    """

    def build(places=("A", "B", "C"), years=3, seed=0):
        rng = np.random.default_rng(seed)
        weeks = pd.date_range("2012-09-01", periods=52 * years, freq="W-SAT")
        time = np.arange(len(weeks))[:, None]
        peaks = 52 * np.arange(years) + rng.uniform(15, 27, years)
        heights = rng.uniform(3, 6, years)
        reports, searches = [], {}
        for place in places:
            waves = heights * np.exp(-(((time - peaks - rng.normal(0, 1.5, years)) / 5) ** 2))
            ili = rng.uniform(0.7, 1.4) * (1 + waves.sum(axis=1))
            reported = ili * rng.lognormal(0, 0.05, len(weeks))
            rows = {"location": place, "week_ending": weeks, "ili_percent": reported}
            reports.append(pd.DataFrame(rows).assign(issued=pd.NaT))
            for query in QUERIES:
                signal = 1 if query == "football" else ili
                searches[place, query] = 10 * signal * rng.lognormal(0, 0.08, len(weeks))
        return FluData(pd.concat(reports, ignore_index=True), pd.DataFrame(searches, weeks))

    return build


@pytest.fixture(scope="session")
def reported():
    """reported((place, week, issued, ili), ...) has those releases and no searches."""

    def build(*rows):
        frame = pd.DataFrame(rows, columns=["location", "week_ending", "issued", "ili_percent"])
        dates = dict.fromkeys(["week_ending", "issued"], "datetime64[ns]")
        return FluData(frame.astype({**dates, "ili_percent": float}), pd.DataFrame())

    return build


@pytest.fixture(scope="session")
def assert_sound():
    def check(rows):
        bounds = rows[["lower_95", "lower_50", "estimate", "upper_50", "upper_95"]].to_numpy()
        assert len(rows)
        assert np.isfinite(bounds).all()
        assert (bounds >= 0).all()
        assert (np.diff(bounds) >= -1e-12).all()

    return check
