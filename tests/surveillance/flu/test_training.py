"""Training and studies on simulated data, as an epidemiologist uses them."""

import pandas as pd
import pytest

from modeling.models import Deployment, Run
from surveillance.demo.simulation import FLU_REGION
from surveillance.flu import trainer
from surveillance.sources.models import Place


@pytest.fixture
def three_places(load, simulated):
    for name in ("ili", "flu-queries"):
        load(pd.read_csv(simulated[name]).query("location in ['US', 'HHS1', @FLU_REGION]"))


@pytest.mark.one_stack
@pytest.mark.usefixtures("three_places")
def test_training_explains_itself_and_leaves_out_an_excluded_query(
    browse, load, work, simulated, monkeypatch
):
    monkeypatch.setattr(trainer, "REPLAY_WEEKS", 52)
    monkeypatch.setattr("modeling.flu.correlations.STEPS", 2)  # only their labels are checked here
    client, query = browse("epidemiologist"), pd.read_csv(simulated["flu-queries"])["query"][0]
    client.post("/flu/queries/choose/", {"shown": query, "excluded": query, "train_years": ""})
    work()
    assert Deployment.of("flu").live.settings == {"model": "blend", "seed": 0, "excluded": [query]}

    rows = client.get("/flu/queries/").context["page"]
    assert [row["query"] for row in rows if not row["kept"]] == [query]
    assert rows[0]["weight"] != 0
    region = f"/flu/{Place.objects.get(code=FLU_REGION).pk}/"
    page = client.get(region)
    assert "Chance that it is rising" in page.text
    assert "not issued at the time, but replayed" in page.text
    drivers = page.context["outlook"].now["drivers"]
    assert drivers
    assert query not in dict(drivers)
    assert len(client.get(f"{region}?years=seasons").context["chart"]["data"]) >= 6
    assert "Searches help here" in client.get("/flu/scorecard/").text
    assert client.get("/flu/correlations/").context["chart"]["data"][0]["x"][0] == "United States"

    load("location,week_ending,ili_percent\nKent,2019-12-28,2\nKent,2020-01-04,3")
    work()
    notice = "The live model can’t estimate these"
    assert [notice in client.get(f"/flu/?group={g}").text for g in ("areas", "regions")] == [
        True,
        False,
    ]

    client.post("/flu/queries/choose/", {"shown": "another page's query", "pipeline": "net"})
    assert Run.objects.first().settings["excluded"] == [query]


@pytest.mark.usefixtures("three_places")
def test_a_study_leaves_tables_and_changes_nothing_live(api, browse, work):
    asked = {"study": "flu-comparison", "options": {"models": ["en", "last-week"], "seasons": 1}}
    for _ in range(2):
        reply = api("epidemiologist").post(
            "/api/v1/runs/study/", asked, content_type="application/json"
        )
    work()
    run = Run.objects.get(kind="study")
    assert (reply.json()["id"], run.status, Deployment.of("flu").live) == (
        run.pk,
        "succeeded",
        None,
    )
    client = browse("epidemiologist")
    assert run.findings["tables"][0]["title"] in client.get(f"/models/runs/{run.pk}/").text
    assert b"last-week" in b"".join(client.get(f"/models/runs/{run.pk}/table-1.csv"))


@pytest.mark.parametrize(
    ("options", "message"),
    [({"seasons": 0}, "Seasons to test on"), ({"colour": 1}, "no option 'colour'")],
)
def test_a_bad_option_is_named(api, load, options, message):
    load("location,week_ending,ili_percent\nUS,2020-01-04,2")
    asked = {"study": "flu-national", "options": options}
    reply = api("admin").post("/api/v1/runs/study/", asked, content_type="application/json")
    assert message in reply.json()["detail"]
