import json
from datetime import timedelta
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from django.core import serializers
from django.utils import timezone

from modeling import frames, runs
from modeling.models import Deployment
from modeling.recipes import recipes
from surveillance.accounts.models import AuditEntry
from surveillance.alerts.models import Episode
from surveillance.demo.simulation import FLU_REGION
from surveillance.flu import inputs, reports
from surveillance.posts import labelling, privacy, tallies, trends
from surveillance.posts.models import Example, Post, Tally
from surveillance.sources.models import Import
from surveillance.training.actions import retrain

ILL = "I have a fever and a terrible cough"


def post(number, text=ILL, **more):
    return {
        "id": f"p{number}",
        "author": f"@Kim{number}",
        "time": "2020-01-15T09:00:00",
        "text": text,
    } | more


def send(client, posts):
    return client.post("/api/v1/posts/", posts, content_type="application/json")


def test_a_batch_keeps_its_good_posts_and_no_trace_of_who_wrote_them(api):
    posts = [
        post(1, "=1+1", place="Texas", language="\ud83e"),
        post(2, time="soon"),
        post(3, latitude=0, longitude=0),
    ]
    report = send(api("admin"), posts).json()["report"]
    assert (report["new"], report["problems"][0]["line"]) == (2, 3)
    assert set(Post.objects.values_list("text", "place", "latitude")) == {
        ("=1+1", "TX", None),
        (ILL, "", None),
    }
    stored = serializers.serialize("json", [*Post.objects.all(), *Import.objects.all()])
    assert "kim" not in stored.lower()
    assert ILL not in str(report)
    assert send(api("admin"), posts).json()["report"]["unchanged"] == 2


def test_json_lines_load_like_csv(load):
    load("\n".join(json.dumps(post(number)) for number in range(3)))
    assert load(pd.DataFrame(map(post, range(3)))).report["unchanged"] == 3


def test_repeats_and_reposts_count_once(load, work):
    repeats = [post(n, f"{ILL.upper()}  https://t.co/{n}", author="kim") for n in range(5)]
    reposts = [post(7, f"RT @kim: {ILL}"), post(8, repost_of="p0")]
    load(pd.DataFrame([*repeats, *reposts, post(9, "what a game last night")]))
    work()
    assert Tally.objects.filter(label="fever").values_list("posts", "out_of").get() == (1, 2)


def test_small_counts_are_hidden_everywhere(load, work, api, browse, exported):
    load(pd.DataFrame([post(1), post(2), *(post(n, "lovely day") for n in range(3, 25))]))
    work()
    (row,) = [
        r for r in api("admin").get("/api/v1/symptoms/").json()["results"] if r["label"] == "fever"
    ]
    assert (row["count"], row["share"], row["total"]) == (None, None, 24)
    assert exported("symptoms").query("label == 'fever'")["count"].isna().all()
    assert "fewer than 5 posts" in browse("admin").get("/posts/?label=fever").text


@pytest.mark.one_stack
def test_the_planted_rise_alerts_and_feeds_the_flu_models(load, work, simulated, browse):
    load(simulated["posts"])
    load(simulated["ili"])
    work()
    rises = Episode.objects.open().filter(rule_name="symptom-rise")
    assert "Posts about fever in Region 4" in {episode.title for episode in rises}
    assert {episode.place.code for episode in rises if episode.place} == {FLU_REGION}
    searches = inputs.read(reports.groups()["regions"], reports.present(), {}).latest.searches
    fever = searches[FLU_REGION, "posts: fever"].dropna()
    assert fever.iloc[-1] > fever.quantile(0.9)

    page = browse("epidemiologist").get(f"/posts/?place={FLU_REGION}&label=fever&examples=1")
    assert "an unusual rise" in page.text
    assert len(page.context["examples"]) == 8
    assert str(AuditEntry.objects.first()) == (
        f"Read example posts: Fever; place: {FLU_REGION}; language: all"
    )


def test_text_goes_after_two_weeks_but_trends_and_labels_stay(load, work, people):
    load(pd.DataFrame([post(1, latitude=40.1, longitude=-73.2), post(2, "lovely day")]))
    work()
    labelling.vote(labelling.next_example("symptoms", people["admin"]), [], by=people["admin"])
    privacy.forget_old_text()
    assert not Post.objects.filter(text="").exists()

    long_ago = timezone.now() - timedelta(days=15)
    Import.objects.update(published_at=long_ago)
    Example.objects.update(drawn_at=long_ago)
    privacy.forget_old_text()
    load(pd.DataFrame([post(3, "lovely day")]))
    work()
    assert Post.objects.filter(text="", latitude=None).count() == 2
    assert Tally.objects.filter(label="fever").values_list("posts", "out_of").get() == (1, 3)
    assert Example.objects.count() == 1


def test_erasing_a_person_removes_their_posts_and_examples(load, work, browse, people):
    load(pd.DataFrame([post(1), post(2, "lovely day")]))
    work()
    labelling.draw_batch("symptoms")
    browse("admin").post("/posts/erase/", {"text": "kim1"})
    load(pd.DataFrame([post(1), post(2, "lovely day")]))
    assert [*Post.objects.values_list("text"), *Example.objects.values_list("text")] == [
        ("lovely day",)
    ] * 2


def test_a_batch_for_labelling_is_mostly_from_the_top_tenth(load):
    load(pd.DataFrame(post(n, f"text {n}") for n in range(1000)))
    for each in (posts := list(Post.objects.all())):
        each.foodborne_score = int(each.text.split()[1]) / 1000
    Post.stored.bulk_update(posts, ["foodborne_score"])
    labelling.draw_batch("foodborne")
    numbers = [int(example.text.split()[1]) for example in Example.objects.all()]
    assert (len(numbers), sum(number >= 899 for number in numbers) >= 18) == (20, True)


def test_a_text_waits_for_as_many_votes_as_the_setting_asks(load, work, browse, settings):
    settings.VOTES_PER_TEXT = 2
    load(pd.DataFrame([post(1)]))
    work()
    for role, decided in (("admin", 0), ("epidemiologist", 1)):
        client = browse(role)
        example = client.get("/posts/symptoms/label/").context["example"]
        client.post("/posts/symptoms/label/", {"example": example.pk, "label": ["fever", "cough"]})
        assert client.get("/posts/symptoms/label/").context["example"] is None
        assert len(labelling.labelled("symptoms")) == decided
    assert labelling.labelled("symptoms").iloc[0][["fever", "cough", "cold"]].tolist() == [1, 1, 0]


def test_the_last_to_overrule_decides_and_the_text_goes_with_its_author(load, people, settings):
    settings.VOTES_PER_TEXT = 3
    load(pd.DataFrame([post(1, venue="007")]))
    stored = Post.objects.get()
    assert (str(stored.week_ending), stored.second) == ("2020-01-18", (3 * 24 + 9) * 3600)
    assert stored.venue == "007"
    which = {"text": stored.text, "author": stored.author, "post_key": stored.key}
    for role, labels in (("admin", []), ("supervisor", ["sick"]), ("admin", [])):
        labelling.overrule("foodborne", **which, labels=labels, by=people[role])
        assert labelling.labelled("foodborne").sick.tolist() == [len(labels)]
    privacy.erase("kim1", by=people["admin"])
    assert labelling.labelled("foodborne").empty


@pytest.mark.parametrize(
    ("labels", "verdict"), [(0, "Went live untested"), (60, "Went live: its F1")]
)
@pytest.mark.one_stack
def test_a_new_version_rescores_the_posts(load, work, browse, settings, labels, verdict):
    settings.TEXT_ENCODER = ""
    load(pd.DataFrame([post(1, "zorbled after lunch")]))
    client = browse("admin")
    for n in range(labels):
        found = (
            {"text": f"zorbled again {n}", "label": "sick"} if n % 2 else {"text": f"nice walk {n}"}
        )
        client.post("/posts/foodborne/examples/", found)
    retrain(recipes["text"], by=None)
    work()
    live = Deployment.of("text").live
    assert live.verdict.startswith(verdict)
    assert Post.objects.values_list("foodborne_version", "foodborne_labels").get() == (
        live.pk,
        bool(labels),
    )
    assert "The words that weigh most" in client.get("/posts/foodborne/").text


@pytest.mark.parametrize("expected", [2, 10, 100])
def test_chance_alone_is_rarely_an_unusual_rise(db, expected):
    counts = np.random.default_rng(expected).poisson(expected, 2000)
    weeks = pd.date_range("1980-01-05", periods=len(counts), freq="7D")
    rows = pd.DataFrame(
        {
            "week_ending": weeks,
            "posts": counts,
            "out_of": 5000,
            "label": "fever",
            "version": 0,
            "stored": 5000,
        }
    )
    frames.insert(Tally, rows)
    assert trends.weekly(trends.tallies()).unusual.mean() < 1 / 200


def weeks_of_posts(*feverish, out_of=100):
    days = pd.date_range("2020-01-01", periods=len(feverish), freq="7D")
    return pd.DataFrame(
        post(f"{week}-{n}", ILL if n < ill else ("blorp blorp", "lovely day")[n % 4 > 0], time=day)
        for week, (day, ill) in enumerate(zip(days, feverish, strict=True))
        for n in range(out_of)
    )


def test_an_outbreak_that_keeps_rising_gets_no_all_clear(load, work):
    load(weeks_of_posts(*[2] * 8, 15, 16, 17, 18, 19))
    work()
    assert Episode.objects.get(title="Posts about fever").ended_on is None


@pytest.mark.parametrize("interrupted", [False, True])
def test_a_new_model_that_finds_more_is_not_an_outbreak(
    load, work, people, settings, monkeypatch, interrupted
):
    settings.TEXT_ENCODER = ""
    load(weeks_of_posts(*[0] * 8))
    work()
    Post.stored.filter(week_ending__lt="2020-02-15").update(text="")
    for n in range(9):
        labelling.add_example("symptoms", f"blorp blorp {n}", ["cough"], by=people["admin"])
    retrain(recipes["symptoms"], by=None)
    if interrupted:  # after the posts are scored again
        with monkeypatch.context() as patch:
            patch.setattr(tallies, "build_bridges", Mock(side_effect=MemoryError))
            work()
        runs.start_refresh("symptoms", "The last attempt was interrupted")
    work()
    cough = trends.weekly(trends.tallies()).query("label == 'cough'")
    assert (cough["count"].tolist(), Episode.objects.count()) == ([25] * 8, 0)


@pytest.mark.parametrize(
    ("so_far", "headline"),
    [(0, "20% of posts, an unusual rise"), (15, "50% of posts so far this week, an unusual rise")],
)
def test_the_week_in_progress_can_show_a_rise_but_not_hide_one(browse, so_far, headline):
    weeks = pd.date_range(end=timezone.localdate() + timedelta(6), periods=7, freq="W-SAT")
    counts = {"out_of": [1000] * 6 + [30], "posts": [20] * 5 + [200, so_far]}
    rows = pd.DataFrame({"week_ending": weeks, **counts})
    frames.insert(Tally, rows.assign(label="fever", version=0, stored=rows.out_of))
    Post.stored.create(key="a", week_ending=weeks[-1], second=0)
    assert headline in browse("epidemiologist").get("/posts/").text


def test_a_week_with_far_fewer_posts_is_said_to_be_incomplete(browse):
    weeks = pd.date_range("2020-01-04", periods=3, freq="7D")
    rows = pd.DataFrame({"week_ending": weeks, "out_of": [900, 1100, 100], "posts": 10})
    frames.insert(Tally, rows.assign(label="fever", version=0, stored=rows.out_of))
    Post.stored.create(key="a", week_ending=weeks[-1], second=0)
    page = browse("epidemiologist").get("/posts/").text
    assert "may be incomplete: it has 100 posts, against about 1,000" in page
