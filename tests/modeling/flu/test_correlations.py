import numpy as np
import pandas as pd
import pytest

from modeling.errors import CannotFit
from modeling.flu.correlations import task_correlations
from modeling.flu.data import FluData

UNTIL = pd.Timestamp("2015-08-22")


def test_places_that_share_a_wave_correlate_more_than_those_that_do_not(epidemic):
    north, south = epidemic(places="AB").reports, epidemic(places="S", seed=1).reports
    south["week_ending"] -= pd.Timedelta(weeks=26)
    flat = north.query("location == 'A'").assign(location="flat", ili_percent=2.0)

    table = task_correlations(FluData(pd.concat([north, south, flat]), pd.DataFrame()), UNTIL)

    assert list(table.index) == list(table.columns) == ["A", "B", "S"]
    np.testing.assert_allclose(np.diag(table), 1)
    np.testing.assert_allclose(table, table.T)
    assert table.A.B > 0.7
    assert table.A.S < 0.2


def test_of_too_many_places_those_with_most_reports_are_compared(epidemic, monkeypatch):
    monkeypatch.setattr("modeling.flu.correlations.MOST_PLACES", 2)
    reports = epidemic(places="ABC").reports
    patchy = reports.drop(reports[reports.location == "A"].index[::2])
    assert list(task_correlations(FluData(patchy, pd.DataFrame()), UNTIL)) == ["B", "C"]


def test_too_few_reports_are_refused(reported):
    with pytest.raises(CannotFit, match="8 weeks"):
        task_correlations(reported(("A", UNTIL, None, 2.0)), UNTIL)
