"""A later file revises an earlier one, whatever becomes of workers and messages."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from inspections.models import Venue
from surveillance.sources import actions, pipeline
from surveillance.sources.models import Import
from surveillance.sources.tasks import process_import


def naming(name):
    return f"venue_id,name\n501,{name}"


def name():
    return Venue.objects.get().name


def long_ago():
    return timezone.now() - timedelta(minutes=5)


def statuses():
    return list(Import.objects.reverse().values_list("status", flat=True))


def previewed(name):
    batch = actions.upload(SimpleUploadedFile(f"{name}.csv", naming(name).encode()), {})
    process_import(batch.pk)
    return batch


def interrupt(*_):
    raise KeyboardInterrupt


@pytest.fixture
def queued(browse):
    """Two uploads, committed together."""
    batches = previewed("Old"), previewed("New")
    browse("admin").post("/data/imports/commit/", {"import": [each.pk for each in batches]})
    return batches


def test_a_quicker_worker_waits_for_the_earlier_file(queued, monkeypatch):
    first, second = queued
    monkeypatch.setattr(pipeline.time, "sleep", lambda _: process_import(first.pk))
    process_import(second.pk)
    assert (statuses(), name()) == (["published"] * 2, "New")


def test_an_upload_whose_message_is_late_is_not_overtaken(queued):
    Import.objects.update(heartbeat_at=long_ago())
    for batch in reversed(queued):
        process_import(batch.pk)
    assert (statuses(), name()) == (["published"] * 2, "New")


def test_with_no_worker_a_load_publishes_the_uploads_before_it(queued, load):
    Import.objects.update(heartbeat_at=long_ago())
    load(naming("Newest"))
    assert (statuses(), name()) == (["published"] * 3, "Newest")


def test_an_interrupted_import_keeps_its_place(queued):
    first, second = queued
    first.move("queued", "publishing", heartbeat_at=long_ago())
    actions.sweep()
    Import.objects.update(heartbeat_at=long_ago())
    process_import(second.pk)
    assert (statuses(), name()) == (["failed", "published", "published"], "New")


def test_a_load_that_died_while_it_waited_holds_nobody_up(load):
    Import.objects.create(status="queued", heartbeat_at=long_ago())
    load(naming("New"))
    assert statuses() == ["failed", "published"]


def test_a_load_that_was_taken_for_dead_says_so(load, monkeypatch):
    Import.objects.create(status="publishing")

    def fall_asleep(_):
        Import.objects.update(heartbeat_at=long_ago())
        actions.sweep()

    monkeypatch.setattr(pipeline.time, "sleep", fall_asleep)
    assert "Load the file again" in load(naming("New")).error


def test_stopping_a_load_loses_no_upload_that_it_had_taken_up(queued, load, monkeypatch):
    Import.objects.update(heartbeat_at=long_ago())
    monkeypatch.setattr(pipeline, "understand", interrupt)
    with pytest.raises(KeyboardInterrupt):
        load(naming("Newest"))
    waiting = Import.objects.filter(status="queued").order_by("created_at")
    assert statuses() == ["failed", "queued", "failed", "queued"]
    assert [pipeline.uploaded(each).decode() for each in waiting] == [naming("Old"), naming("New")]


def test_files_are_not_offered_together_while_an_earlier_one_is_being_checked(browse):
    slow = actions.upload(SimpleUploadedFile("slow.csv", naming("Old").encode()), {})
    previewed("New"), previewed("Newest")
    assert "/data/imports/commit/" not in (admin := browse("admin")).get("/data/").text
    process_import(slow.pk)
    assert "/data/imports/commit/" in admin.get("/data/").text
