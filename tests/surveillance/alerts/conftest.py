from datetime import timedelta

import pandas as pd
import pytest
from django.utils import timezone

from modeling.air.aqi import lowest_concentration
from surveillance.air.alerts import UNHEALTHY_AIR
from surveillance.alerts import delivery, episodes


@pytest.fixture
def measure(load, people, settings):
    """Loads ozone with these AQIs, on days that end `ago` days before today, and reviews it."""
    settings.EMAIL_URL = "smtp://localhost"

    def measure(*indices, ago=1, city="Reno"):
        days = pd.date_range(end=timezone.localdate() - timedelta(ago), periods=len(indices))
        values = [lowest_concentration("O3", index) for index in indices]
        rows = {"location": city, "date": days, "pollutant": "O3", "value": values, "unit": "ppb"}
        batch = load(pd.DataFrame(rows))
        episodes.review(UNHEALTHY_AIR)
        delivery.deliver_due()
        return batch

    return measure
