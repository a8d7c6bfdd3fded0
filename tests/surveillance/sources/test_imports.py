from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.utils import timezone

from inspections.models import Inspection, Venue
from modeling.models import Run
from surveillance.errors import Declined
from surveillance.sources import actions, pipeline, records
from surveillance.sources.models import Import, Place, UploadPart
from surveillance.sources.tasks import process_import

VENUES = """venue_id,name,postal_code,latitude,longitude
501,Blue Fig,02134,42.3,-71.1
777,Blue Fig,02135,42.4,-71.2
"""


def upload(client, text, url="/data/upload/"):
    response = client.post(url, {"file": SimpleUploadedFile("mine.csv", text.encode())})
    batch = Import.objects.first()
    process_import(batch.pk)
    batch.refresh_from_db()
    return response, batch


def names():
    return dict(Venue.objects.values_list("venue_id", "name"))


def test_a_preview_stores_nothing_until_it_is_committed(browse):
    admin = browse("admin")
    _, batch = upload(admin, VENUES)
    assert (batch.status, batch.report["new"], names()) == ("previewed", 2, {})

    admin.post(f"/data/imports/{batch.pk}/act/", {"action": "commit"})
    process_import(batch.pk)
    process_import(batch.pk)  # the same task delivered twice

    assert names() == {"501": "Blue Fig", "777": "Blue Fig"}
    assert Venue.objects.get(pk="501").postal_code == "02134"
    assert not UploadPart.objects.exists()
    assert list(Run.objects.values_list("job", "kind")) == [("venues", "refresh")]


def test_the_api_takes_the_same_steps(api):
    admin = api("admin")
    response, batch = upload(admin, VENUES, "/api/v1/imports/")
    assert response.status_code == 202
    assert admin.post(f"/api/v1/imports/{batch.pk}/commit/").json()["status"] == "queued"
    assert admin.post(f"/api/v1/imports/{batch.pk}/commit/").status_code == 409
    process_import(batch.pk)
    assert len(names()) == 2
    assert admin.post(f"/api/v1/imports/{batch.pk}/undo/").json()["status"] == "undone"
    assert names() == {}


def test_a_bad_row_is_listed_by_line_column_and_cause(browse):
    text = "location,week_ending,ili_percent\nUS,2019-11-02,2.4\nUS,2019-11-09,lots\n"
    _, batch = upload(admin := browse("admin"), text)
    (problem,) = batch.report["problems"]
    assert (problem["line"], problem["column"], problem["value"]) == (3, "ili_percent", "lots")
    assert (batch.report["new"], batch.report["rejected"]) == (1, 1)
    assert "<code>lots</code>" in admin.get(f"/data/imports/{batch.pk}/").text


def test_an_ambiguous_file_gets_a_question_and_then_loads(browse):
    _, batch = upload(
        admin := browse("admin"), "location,date,pollutant,value\nReno,2020-07-01,O3,75"
    )
    assert (batch.status, batch.question["option"]) == ("refused", "unit")
    admin.post(f"/data/imports/{batch.pk}/act/", {"action": "answer", "choice": "ppb"})
    process_import(batch.pk)
    batch.refresh_from_db()
    assert (batch.status, batch.report["new"]) == ("previewed", 1)


def test_a_partial_file_changes_only_what_it_holds(load):
    load(VENUES)
    batch = load("venue_id,name,latitude,longitude\n501,Blue Fig Grill,north,-71.1")
    venue = Venue.objects.get(pk="501")
    assert batch.report["changed"] == 1
    assert (venue.name, venue.postal_code, venue.latitude) == ("Blue Fig Grill", "02134", 42.3)


def test_a_preview_shows_what_it_covers_and_what_it_would_overwrite(browse, load):
    header = "location,week_ending,ili_percent\n"
    load(header + "Texas,2019-11-02,2.4")
    _, batch = upload(admin := browse("admin"), header + "TX,2019-11-02,24\nTX,2019-11-09,3")
    (part,) = batch.report["parts"]
    assert part["revisions"] == [["TX, ILI, 2019-11-02", "2.4", "24"]]
    assert "“TX”, 2 Nov 2019 to 9 Nov 2019" in admin.get(f"/data/imports/{batch.pk}/").text
    load(VENUES)
    (part,) = load("venue_id,name,latitude,longitude\n777,Fig,42.4,-71.2").report["parts"]
    assert part["revisions"] == [["777, name", "Blue Fig", "Fig"]]


def test_today_lists_the_questions_that_a_page_can_answer(browse, load):
    text = "location,date,pollutant,value\nReno,2020-07-01,O3,75"
    assert load(text, "from-a-command.csv").question
    upload(admin := browse("admin"), text)
    assert [each.file_name for each in Import.waiting_for_an_admin()] == ["mine.csv"]
    assert "mine.csv" in admin.get("/").text


def test_undo_goes_newest_first_and_puts_back_what_changed(load, people):
    first, second = load(VENUES), load("venue_id,name\n501,Renamed\n900,New")
    with pytest.raises(Declined, match="first"):
        actions.undo(first, by=people["admin"])
    actions.undo(second, by=people["admin"])
    assert names() == {"501": "Blue Fig", "777": "Blue Fig"}
    assert load("venue_id,name\n900,Again").report["new"] == 1


def test_an_import_that_fails_half_way_is_never_seen_and_can_be_repeated(load, monkeypatch):
    load("venue_id,name\n501,Old name")
    insert, seen = records.frames.insert, []

    def fail_on_second_batch(model, frame):
        seen.append(names())
        if len(seen) == 2:
            raise OSError("database or disk is full")
        insert(model, frame)

    with monkeypatch.context() as patch:
        patch.setattr(records, "ROWS_PER_WRITE", 1)
        patch.setattr(records.frames, "insert", fail_on_second_batch)
        failed = load(VENUES + "888,Third,,,\n")

    assert (failed.status, "disk is full" in failed.error) == ("failed", True)
    assert seen == [{"501": "Old name"}] * 2
    assert names() == {"501": "Old name"}
    assert load(VENUES).report["new"] == 1


def test_an_import_whose_worker_died_fails_and_frees_the_way(load):
    long_ago = timezone.now() - timedelta(minutes=5)
    dead = Import.objects.create(status="publishing", dataset_name="venues", heartbeat_at=long_ago)
    Venue.stored.create(venue_id="501", name="Half loaded", batch=dead)
    assert load(VENUES).report["new"] == 2
    assert Import.objects.get(pk=dead.pk).status == "failed"


def test_a_heartbeat_that_ends_late_does_not_take_the_verdict_back(load, monkeypatch):
    @contextmanager
    def beating(beat):
        yield
        verdict = Import.objects.get().status
        Import.objects.update(status="publishing")  # as the row was when the beat began
        beat()
        Import.objects.update(status=verdict)

    monkeypatch.setattr(pipeline, "beating", beating)
    assert load(VENUES).status == "published"


def test_inspections_may_come_before_their_venues(load):
    batch = load("inspection_id,venue_id,date,failed\na,501,2020-01-02,1\nb,501,2020-02-03,")
    assert "2 rows are of venues that aren't loaded" in batch.report["notes"][0]
    load(VENUES)
    assert list(Venue.objects.get(pk="501").inspections.values_list("failed", flat=True)) == [
        True,
        None,
    ]
    assert Inspection.objects.count() == 2


def test_load_goes_on_past_a_refused_file_and_exits_with_1(db, tmp_path, capsys):
    (tmp_path / "a.csv").write_text("shopping,list\nmilk,eggs\n")
    (tmp_path / "b.csv").write_text(VENUES)
    with pytest.raises(CommandError, match="2 of 3 files refused"):
        call_command("load", tmp_path, tmp_path / "absent.csv")
    assert len(names()) == 2
    assert "absent.csv: No such file" in capsys.readouterr().err


def test_a_dry_run_stores_nothing(db, tmp_path, capsys):
    (tmp_path / "venues.csv").write_text(VENUES)
    call_command("load", tmp_path / "venues.csv", "--dry-run")
    assert "2 new rows" in capsys.readouterr().out
    assert (names(), Import.objects.count()) == ({}, 0)


def test_a_long_export_comes_in_parts_with_one_header(load, exported, monkeypatch):
    load(VENUES + "888,Third,,,\n")
    monkeypatch.setattr(records.frames, "ROWS_PER_PART", 2)
    assert exported("venues").venue_id.tolist() == ["501", "777", "888"]


def test_a_file_that_names_no_place_is_asked_for_it(browse, api, tmp_path, capsys):
    text = "time,temperature_2m_max (°C)\n2024-01-01,4"
    _, batch = upload(admin := browse("admin"), text)
    assert batch.question == {"option": "place", "choices": {}}
    assert '<input name="choice"' in admin.get(f"/data/imports/{batch.pk}/").text
    with pytest.raises(Declined, match="Give an answer"):
        actions.answer(batch, " ")
    api("admin").post(f"/api/v1/imports/{batch.pk}/answer/", {"choice": "Reno"}, "application/json")
    process_import(batch.pk)
    assert "<td>Reno</td>" in admin.get(f"/data/imports/{batch.pk}/").text

    (path := tmp_path / "weather.csv").write_text(text)
    with pytest.raises(CommandError):
        call_command("load", path)
    assert "Add --place NAME" in capsys.readouterr().err
    call_command("load", path, "--place", "Reno")
    assert "1 new value," in capsys.readouterr().out


def test_a_date_in_the_future_is_a_mistake_unless_it_is_a_forecast(load):
    soon = timezone.localdate() + timedelta(days=5)
    batch = load(f"inspection_id,venue_id,date\na,501,2020-01-02\nb,501,{soon}")
    assert [problem["cause"] for problem in batch.report["problems"]] == ["in the future"]
    assert load(f"location,date,temp_max_c\nReno,{soon},31").report["new"] == 1


def test_an_id_with_a_line_break_is_rejected(load):
    assert load('venue_id,name\n"x\ny",Broken\nz,Whole').report["rejected"] == 1


def test_a_small_file_is_compared_with_just_its_own_rows(load):
    load(VENUES + "888,Third,,,\n")
    assert load("venue_id,name\n777,Renamed").report["changed"] == 1
    assert names() == {"501": "Blue Fig", "777": "Renamed", "888": "Third"}


def test_an_upload_whose_worker_died_is_started_again_once(people):
    batch = actions.upload(SimpleUploadedFile("mine.csv", VENUES.encode()), {})
    died = {"status": "publishing", "heartbeat_at": timezone.now() - timedelta(minutes=5)}
    Import.objects.filter(pk=batch.pk).update(**died)
    actions.sweep()
    again = Import.objects.first()
    assert (again.status, again.parts.count(), again.is_retry) == ("queued", 1, True)
    Import.objects.filter(pk=again.pk).update(**died)
    actions.sweep()
    assert list(Import.objects.values_list("status", flat=True)) == ["failed", "failed"]


def test_a_place_keeps_the_position_of_the_first_file_that_has_one(load):
    header = "location,date,temp_max_c,lat,lon\n"
    load(header + "Reno,2020-01-01,3,0,0\nReno,2020-01-02,4,39.5,-119.8\nElko,2020-01-01,2,,")
    load(header + "Reno,2020-01-03,5,10,10")
    assert set(Place.objects.values_list("name", "latitude", "longitude")) == {
        ("Reno", 39.5, -119.8),
        ("Elko", None, None),
    }
