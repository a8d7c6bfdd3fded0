"""The run machinery, on a toy job whose models' errors are in their names."""

from datetime import date, timedelta

import pandas as pd
import pytest
from django.db import transaction
from django.utils import timezone

from modeling import runs
from modeling.errors import CannotFit
from modeling.models import QUEUES, Artifact, Deployment, Pulse, Run, Version
from modeling.progress import silent
from modeling.recipes import Metric, Recipe, Trainer, recipes
from modeling.work import perform
from modeling.work import train as train_run
from surveillance.celery import app
from surveillance.errors import Declined
from surveillance.training import actions

ERRORS = {"naive": 3.0, "fair": 2.0, "good": 1.0, "poor": 4.0, "untestable": None}
TOY = Recipe(
    "toy",
    "Toy",
    models=dict.fromkeys([*ERRORS, "unfit", "buggy"], ""),
    default="fair",
    baseline="naive",
    metric=Metric("error", "error", "", higher_is_better=False),
    score_labels={"error": "Error"},
    datasets=("toys",),
    trainer=f"{__name__}.ToyTrainer",
    page="today",
)
published = []


class ToyTrainer(Trainer):
    def __init__(self, choices):
        self.as_of, self.choices = date(2020, 1, 1), choices

    def replay(self, settings, progress):
        if settings["model"] == "unfit":
            raise CannotFit("Load more weeks.")
        return pd.DataFrame({"error": [ERRORS[settings["model"]]]})

    def score(self, replay):
        return {"error": replay.error[0]}

    def fit(self, settings, progress):
        return {"model": settings["model"]}

    def publish(self, estimator, replay, run):
        published.append(estimator["model"])

    withdraw = staticmethod(published.clear)


@pytest.fixture(autouse=True)
def toy(monkeypatch):
    monkeypatch.setitem(recipes._entries, "toy", TOY)
    published.clear()


@pytest.fixture
def train(work):
    def train(model):
        run = actions.retrain(TOY, by=None, model=model)
        work()
        return Run.objects.get(pk=run.pk)

    return train


@pytest.fixture
def sent(monkeypatch, db):
    Pulse.objects.bulk_create(Pulse(queue=queue, seen_at=timezone.now()) for queue in QUEUES)
    messages = []
    monkeypatch.setattr(app, "send_task", lambda _, ids, queue: messages.append((*ids, queue)))
    return messages


def live():
    version = Deployment.of("toy").live
    return version and version.settings["model"]


def test_the_baseline_serves_until_a_version_beats_it(train, work):
    assert train("poor").outcome == (
        "Held back: its error on the recent past was 4.000, worse than 3.000 for the baseline."
    )
    runs.start_refresh("toy", "test")
    work()
    assert train("fair").outcome.startswith("Went live")
    assert published == ["naive", "fair"]


def test_new_settings_must_do_as_well_as_the_live_ones(train):
    train("good")
    assert "worse than 1.000 for the live settings" in train("fair").outcome
    assert live() == "good"


def test_unchanged_settings_need_only_beat_the_baseline(train):
    train("fair")
    assert set(train("").version.scores) == {"candidate", "baseline"}
    assert Deployment.of("toy").live.number == 2


def test_a_version_that_cannot_be_scored_is_held_back(train):
    assert "too few outcomes" in train("untestable").outcome
    assert live() is None


def test_rolling_back_pins_the_version_until_it_is_unpinned(train, work, people):
    first = train("fair").version
    train("good")
    actions.promote(first, by=people["admin"])
    assert "pinned" in train("good").outcome
    assert (live(), published[-1]) == ("fair", "fair")
    actions.unpin(TOY, by=people["admin"])
    train("good")
    assert live() == "good"


def test_a_live_model_that_is_worse_than_the_baseline_is_pointed_out(train, work, browse):
    admin, poor = browse("admin"), train("poor").version
    assert "worse than" not in admin.get("/").text
    actions.promote(poor, by=None)
    assert "Roll back to the baseline" in admin.get("/").text
    train("fair")
    assert "Roll back to version 2" in admin.get("/models/toy/").text
    admin.post(f"/models/versions/{poor.pk}/withdraw/")
    work()
    assert (live(), published[-1]) == (None, "naive")
    assert train("fair").outcome.startswith("Went live")


@pytest.mark.parametrize(("model", "cause"), [("unfit", "Load more weeks."), ("buggy", "KeyError")])
def test_a_failure_gives_its_cause_and_leaves_the_live_model(train, model, cause):
    train("fair")
    failed = train(model)
    assert (failed.status, cause in failed.outcome, live()) == ("failed", True, "fair")


def test_pressing_retrain_again_starts_nothing_new(db):
    assert len({actions.retrain(TOY, by=None).pk for _ in range(10)}) == 1
    with pytest.raises(Declined, match="is training fair"):
        actions.retrain(TOY, by=None, model="good")


def test_only_one_worker_claims_a_run(db):
    run = actions.retrain(TOY, by=None)
    assert [runs.claim(run.pk), runs.claim(run.pk)] == [run, None]


def test_a_refresh_waits_behind_a_running_one_and_requests_share_it(db):
    runs.claim(runs.start_refresh("toy", "first").pk)
    second, third = runs.start_refresh("toy", "second"), runs.start_refresh("toy", "third")
    assert second == third
    assert not runs.claim(second.pk)


def test_a_run_cancelled_at_the_last_moment_leaves_no_version(people):
    run = actions.retrain(TOY, by=None)
    runs.claim(run.pk)
    actions.cancel(run, by=people["admin"])
    perform(run.pk)
    assert (Run.objects.get().status, Version.objects.count()) == ("cancelled", 0)


def test_a_run_is_sent_after_commit_and_not_after_rollback(
    db, sent, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        with transaction.atomic():
            runs.start_refresh("toy", "rolled back")
            transaction.set_rollback(True)
        run = actions.retrain(TOY, by=None)
        assert sent == []
    assert sent == [(run.pk, "training")]


def test_a_run_with_no_worker_is_sent_once_one_starts(sent, django_capture_on_commit_callbacks):
    Pulse.objects.all().delete()
    with django_capture_on_commit_callbacks(execute=True):
        run = actions.retrain(TOY, by=None)
    Pulse.objects.create(queue="training", seen_at=timezone.now())
    with django_capture_on_commit_callbacks(execute=True):
        runs.send_queued(["training"])
    assert sent == [(run.pk, "training")]


def test_the_sweep_restarts_silent_runs_and_resends_lost_ones(
    db, sent, django_capture_on_commit_callbacks
):
    dead, lost = actions.retrain(TOY, by=None), runs.start_refresh("toy", "test")
    runs.claim(dead.pk)
    Run.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=2))
    with django_capture_on_commit_callbacks(execute=True):
        runs.sweep()
    dead.refresh_from_db()
    assert (dead.status, dead.attempt, "Its worker stopped" in dead.log) == ("queued", 2, True)
    assert sent == [(dead.pk, "training"), (lost.pk, "quick")]


@pytest.mark.parametrize("kind", ["train", "refresh"])
def test_a_run_that_keeps_dying_fails_in_the_end(db, kind):
    Run.objects.create(job="toy", kind=kind)
    attempts = []
    while waiting := Run.objects.active().first():
        attempts.append(waiting.attempt)
        runs.try_again(runs.claim(waiting.pk), "It died.")
    assert attempts == [1, 2, 3]
    assert Run.objects.first().outcome == "It died. That was the last of 3 attempts."


def test_a_full_disk_does_not_use_up_a_runs_attempts_at_once(
    db, sent, django_capture_on_commit_callbacks
):
    run = Run.objects.create(job="toy", kind="train", attempt=runs.MOST_ATTEMPTS)
    with django_capture_on_commit_callbacks(execute=True):
        runs.try_again(runs.claim(run.pk), runs.OUTAGE)
    assert (Run.objects.get().status, sent) == ("queued", [])


def test_a_worker_that_was_given_up_on_leaves_the_next_attempt_alone(db):
    slow = runs.claim(actions.retrain(TOY, by=None).pk)
    runs.try_again(slow, "Its worker stopped.")
    runs.claim(slow.pk)
    train_run(slow, silent)
    runs.try_again(slow, "Its process ended.")
    assert (Run.objects.get().status, Run.objects.get().attempt) == ("running", 2)
    assert not Version.objects.exists()


def test_a_failed_refresh_is_tried_again_within_the_day(db, monkeypatch):
    monkeypatch.setattr(runs, "FAILED_REFRESH_WAITS", timedelta(0))
    Run.objects.create(job="toy", kind="refresh", status="failed")
    runs.start_due()
    assert Run.objects.active().get().trigger == "The last attempt failed"


def test_an_unreadable_version_is_retrained_while_the_baseline_serves(train, work):
    train("good")
    Artifact.objects.update(estimator=b"from an older library")
    runs.start_refresh("toy", "test")
    work()
    assert published == ["good", "naive", "good"]


def test_a_schedule_retrains_when_it_is_due_and_not_before(train, people):
    train("fair")
    actions.schedule(TOY, retrain_every_days=7, by=people["admin"])
    runs.start_due()
    assert not Run.objects.active().exists()
    Run.objects.update(queued_at=timezone.now() - timedelta(days=8))
    runs.start_due()
    assert set(Run.objects.active().values_list("kind", flat=True)) == {"train", "refresh"}


def test_the_api_starts_follows_and_promotes(api, work):
    admin = api("admin")
    run = admin.post("/api/v1/runs/", {"job": "flu", "model": "nonsense"})
    assert (run.status_code, "Choose from: blend" in run.json()["detail"]) == (409, True)
    actions.retrain(TOY, by=None, model="poor")
    work()
    (version,) = admin.get("/api/v1/versions/?job=toy").json()["results"]
    assert not version["live"]
    assert admin.post(f"/api/v1/versions/{version['id']}/promote/").json()["live"]
