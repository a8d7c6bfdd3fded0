from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from django.utils import timezone

from modeling.models import Run
from surveillance.air import sensitivity
from surveillance.air.alerts import TRIGGERS, UNHEALTHY_AIR
from surveillance.air.conditions import Conditions
from surveillance.air.models import Prediction, Sensitivity
from surveillance.alerts import episodes
from surveillance.alerts.models import Episode
from surveillance.sources.models import Place

TRIGGER = TRIGGERS[UNHEALTHY_AIR.name]


def test_the_preview_matches_a_fortnight_worked_by_hand():
    days = pd.DataFrame(
        [
            *[(40, 0.6), (110, 0.3), (90, 0.9), (120, 0.9), (40, 0.6), (40, 0)],  # one episode
            *[(40, 0.2), (40, 0.2), (40, 0)],
            *[(np.nan, 0.8), (40, 0), (160, 0.1), (40, 0), (40, 0)],
        ],
        pd.date_range("2020-07-01", periods=14),
        ["aqi", "probability_unhealthy"],
    )
    cell = Conditions(Place(), "O3", days.index, dict(days.items()), {})
    found = {outcome.percent: outcome for outcome in sensitivity.preview(TRIGGER, [cell])}
    assert found[50] == sensitivity.Outcome(50, caught=0, missed=2, false=1, unchecked=1)
    assert found[20] == sensitivity.Outcome(20, caught=1, missed=1, false=1, unchecked=1)
    assert found[10].missed == 0
    assert found[90].alerts == 2


@pytest.fixture
def predict(load):
    """Gives today that chance of unhealthy air, and returns the alerts."""
    today = timezone.localdate()
    load(f"location,date,pollutant,value,unit\nReno,{today - timedelta(1)},O3,40,ppb")
    run = Run.objects.create(job="air", kind="refresh", status="succeeded", as_of=today)
    key = {"run": run, "place": Place.objects.get(), "pollutant": "O3", "date": today}

    def predict(chance):
        figures = {"probability": 1, "elevated": True, "used_history": True, "threshold": 50}
        Prediction.objects.create(**key, **figures, probability_unhealthy=chance)
        episodes.review(UNHEALTHY_AIR)
        return list(Episode.objects.values_list("withdrawn", flat=True))

    return predict


def test_a_setting_is_previewed_first_and_counts_once_saved(predict, browse):
    client = browse("epidemiologist")
    assert predict(0.35) == []
    assert "would have given 0 alerts" in client.get("/air/sensitivity/").text
    client.post("/air/sensitivity/", {"percent": "0"})
    assert not Sensitivity.objects.exists()
    client.post("/air/sensitivity/", {"percent": "30"})
    assert "would have given 1 alert " in client.get("/air/sensitivity/").text
    assert predict(0.35) == [False]


def test_a_prediction_that_wavers_around_the_cut_off_is_one_alert(predict):
    assert [predict(chance) for chance in (0.55, 0.45, 0.55, 0.1)] == [[False]] * 3 + [[True]]
