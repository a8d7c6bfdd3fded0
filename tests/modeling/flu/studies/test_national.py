import pytest

from modeling.errors import CannotFit
from modeling.flu.studies.national import national_helped
from modeling.flu.studies.trials import places


def test_only_multi_task_models_see_the_regions_and_only_the_nation_is_scored(country, backtests):
    data = country(places=["Nation", "Region"], start="2013-12-01")
    data.reports.loc[data.reports.location == "Region", "ili_percent"] *= 30
    found = national_helped(data, nation="Nation", seasons=1)
    seen = {settings.model: len(places(given)) for given, settings, _ in backtests}
    assert seen == {"en": 1, "gp": 1, "mten": 2, "mtgp": 2}
    assert (found.tables[0].rows.MAE < 0.2).all()


@pytest.mark.parametrize(("nation", "message"), [("A", "Load its regions"), ("Z", "for Z")])
def test_it_takes_a_nation_and_a_region(country, nation, message):
    with pytest.raises(CannotFit, match=message):
        national_helped(country(places=["A"]), nation=nation, seasons=1)
