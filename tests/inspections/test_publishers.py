import io
import json
import zipfile

import pytest

from inspections.models import Inspection, Venue
from inspections.readers import READERS
from modeling.progress import silent
from surveillance.backtests import read_file
from surveillance.errors import Declined
from surveillance.sources import actions, command_line, records
from surveillance.sources.reading import Options, Refusal, read

NEW_YORK = (
    "CAMIS,DBA,BORO,BUILDING,STREET,INSPECTION DATE,VIOLATION CODE,CRITICAL FLAG,SCORE,GRADE,"
    "RECORD DATE,INSPECTION TYPE"
)
INITIAL = "Cycle Inspection / Initial Inspection"
LIVES = {
    "businesses.csv": "business_id,name\n19,Fig\n88,Oak",
    "feed_info.csv": "feed_date,feed_version\n20180101,2.0",
    "inspections.csv": "business_id,score,date,type\n19,85,20171211,routine\n"
    "19,96,20171211,followup\n88,86,20150824,routine",
    "legend.csv": "Minimum_Score,Maximum_Score,Description\n0,85,Poor\n86,100,Good",
    "violations.csv": "business_id,date,description\n19,20171211,Mice\n19,20171211,Flies",
}


def chicago(*visits):
    """Each visit is an id, a name, a licence, a date, a result and its violations."""
    header = "Inspection ID,DBA Name,License #,Inspection Date,Results,Violations,Inspection Type"
    return "\n".join([header, *(f"{visit},Canvass" for visit in visits)])


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(f"feed/{name}", text)
    return content.getvalue()


def parts(text):
    return [part.frame for part in read(text.encode(), READERS).parts]


def stored(model, *fields):
    return list(model.objects.order_by("pk").values_list(*fields))


@pytest.mark.parametrize("header", [NEW_YORK, NEW_YORK.lower().replace(" ", "_")])
def test_new_yorks_violations_add_up_to_inspections(header):
    lines = [
        f"41,FIG,QUEENS,36,OAK   ST,02/03/2016,04A,Critical,14,,05/06/2017,{INITIAL}",
        f"41,FIG,QUEENS,36,OAK   ST,02/03/2016,10F,Not Critical,14,,05/06/2017,{INITIAL}",
        "41,FIG,QUEENS,36,OAK   ST,02/03/2016,16B,Not Critical,,,05/06/2017,Trans Fat / Initial",
        "41,FIG,QUEENS,36,OAK   ST,03/03/2016,,,0,A,05/06/2017,Cycle Inspection / Re-inspection",
        "52,NEW,0,,,01/01/1900,,Not Applicable,,,05/06/2017,",
    ]
    venues, inspections = parts("\n".join([header, *lines]))
    assert venues[["venue_id", "address", "city"]].to_numpy().tolist() == [
        ["41", "36 OAK ST", "Queens"],
        ["52", "", ""],
    ]
    assert inspections.drop(columns=["venue_id", "date"]).fillna(-1).to_numpy().tolist() == [
        ["41-20160203-cycle-initial", "routine", 14, "", 1, 1, 1],
        ["41-20160203-trans-fat-initial", "other", -1, "", 0, 1, -1],
        ["41-20160303-cycle-reinspection", "reinspection", 0, "A", 0, 0, 0],
    ]


def test_scores_that_disagree_within_an_inspection_are_listed_and_left_out():
    lines = [f"41,,,,,02/03/2016,0{n}A,Critical,{n * 9},,05/06/2017,{INITIAL}" for n in (1, 2)]
    reading = read("\n".join([NEW_YORK, *lines]).encode(), READERS)
    assert [(each.line, each.column) for each in reading.problems] == [(2, "SCORE"), (3, "SCORE")]
    assert reading.companions[0].frame.failed.isna().all()


def test_chicagos_violations_are_read_by_the_list_in_force():
    _, inspections = parts(
        chicago(
            "1,FIG,501,06/29/2018,Fail,12. SINKS - Comments: NONE | 33. FLOORS - Comments: DIRTY",
            "2,FIG,501,07/02/2018,Pass,12. RECEIVING - Comments: KEEP A LOG",
            "3,FIG,501,07/03/2018,Fail,5. PLANS - Comments: PRIORITY FOUNDATION VIOLATION",
            "4,FIG,501,07/04/2018,Fail,33. COOLERS - Comments: WARM. PRIORITY VIOLATION 7-38-005",
            "5,FIG,501,07/05/2018,Pass,",
            "6,FIG,501,07/06/2018,Fail,",
        )
    )
    findings = inspections[["critical_violations", "other_violations", "failed"]].fillna(-1)
    assert findings.to_numpy().tolist() == [
        *([1, 1, 1], [0, 1, 0], [0, 1, 0]),
        *([1, 0, 1], [0, 0, 0], [-1, -1, -1]),
    ]


def test_a_licence_is_a_venue_and_a_visit_without_entry_is_no_inspection():
    venues, inspections = parts(
        chicago(
            "2,Blue Fig Grill,501,02/01/2019,Pass,",
            "1,Blue Fig,501,01/01/2019,Pass,",
            '"1,006",Oak,"2,501",01/01/2019,Pass,',
            "3,Blue Fig,777,01/01/2019,Out of Business,",
            "4,Blue Fig,777,03/01/2019,No Entry,",
            "5,Stall,0,01/01/2019,Pass,",
        )
    )
    assert venues[["name", "status"]].to_numpy().tolist() == [
        ["Blue Fig Grill", "active"],
        ["Oak", "active"],
        ["Blue Fig", "closed"],
    ]
    assert list(inspections.inspection_id) == ["2", "1", "1006"]


@pytest.mark.parametrize("order", [1, -1])
def test_exports_give_the_same_venue_in_any_order(load, order):
    visits = [
        "1,Old name,501,01/01/2018,Pass,",
        "2,New name,501,01/01/2019,Out of Business,",
        "3,New name,501,01/01/2020,No Entry,",
    ]
    for visit in visits[::order]:
        assert load(chicago(visit)).status == "published"
    assert stored(Venue, "name", "status") == [("New name", "closed")]
    load(chicago("4,Reopened,501,01/01/2021,Pass,"))
    assert stored(Venue, "name", "status") == [("Reopened", "active")]


def test_an_export_doesnt_reopen_what_a_file_of_venues_closed(load):
    load("venue_id,status\n501,closed")
    for day in (1, 2):
        load(chicago(f"{day},Fig,501,01/0{day}/2018,Pass,"))
    assert stored(Venue, "name", "status") == [("Fig", "closed")]


def test_both_parts_are_repeated_without_effect_and_undone_together(load, people):
    load(chicago("1,Fig,501,01/01/2018,Pass,"))
    text = chicago("1,Figs,501,01/02/2018,Fail,", "2,Oak,777,01/01/2019,Pass,")
    batch = load(text)
    assert [(part["dataset"], part["new"], part["changed"]) for part in batch.report["parts"]] == [
        ("venues", 1, 1),
        ("inspections", 1, 1),
    ]
    assert [load(text).report[count] for count in ("new", "changed", "unchanged")] == [0, 0, 4]

    later = load("inspection_id,venue_id,date\n9,777,2020-01-01")
    with pytest.raises(Declined, match="first"):
        actions.undo(batch, by=people["admin"])
    actions.undo(later, by=people["admin"])
    actions.undo(batch, by=people["admin"])
    assert (stored(Venue, "name"), stored(Inspection, "grade")) == ([("Fig",)], [("Pass",)])
    assert load(text).report["new"] == 2


def test_if_the_second_part_fails_the_first_is_never_seen(load, monkeypatch):
    text, insert = chicago("1,Fig,501,01/01/2018,Pass,"), records.frames.insert

    def fail_on_inspections(model, frame):
        if model is Inspection:
            raise OSError("database or disk is full")
        insert(model, frame)

    with monkeypatch.context() as patch:
        patch.setattr(records.frames, "insert", fail_on_inspections)
        assert (load(text).status, Venue.objects.count()) == ("failed", 0)
    assert load(text).report["new"] == 2


def test_a_backtest_takes_the_part_that_it_needs(tmp_path):
    (path := tmp_path / "export.csv").write_text(chicago("7,Fig,501,01/01/2018,Pass,"))
    given = dict.fromkeys(command_line.ANSWERS)
    assert read_file(path, READERS, "venues", given).name.item() == "Fig"
    assert read_file(path, READERS, "inspections", given).inspection_id.item() == "7"


def test_a_lives_feed_is_graded_by_its_legend_zipped_or_not(load, people):
    expected = [
        ("routine", "Poor", True),
        ("reinspection", "Good", False),
        ("routine", "Good", False),
    ]
    batch = actions.load(zipped(LIVES), "feed.zip", {}, silent)
    assert stored(Inspection, "kind", "grade", "failed") == expected
    assert stored(Inspection, "other_violations") == [(2,), (0,), (0,)]
    assert Venue.objects.count() == 2
    actions.undo(batch, by=people["admin"])

    assert load(LIVES["legend.csv"]).report["changed"] == 0
    load(LIVES["violations.csv"])
    assert "unknown until" in " ".join(load(LIVES["inspections.csv"]).report["notes"])
    assert stored(Inspection, "failed") == [(None,)] * 3
    load(LIVES["legend.csv"])
    assert stored(Inspection, "kind", "grade", "failed") == expected
    assert stored(Inspection, "other_violations")[0] == (2,)
    assert load(LIVES["inspections.csv"]).report["changed"] == 0


def test_violations_on_an_unlisted_day_are_an_unscored_inspection():
    violations = LIVES["violations.csv"] + "\n88,20160101,Mice"
    inspections = read(zipped({**LIVES, "violations.csv": violations}), READERS).companions[0].frame
    last = inspections.iloc[-1].dropna().drop("date")
    assert list(last) == ["lives-88-20160101", "88", "", "", 1]


def test_a_legend_in_unknown_words_grades_but_fails_nobody():
    legend = LIVES["legend.csv"].replace("Poor", "Amber")
    reading = read(zipped({**LIVES, "legend.csv": legend}), READERS)
    inspections = reading.companions[0].frame
    assert (inspections.grade.iloc[0], inspections.failed.count()) == ("Amber", 0)
    assert any("stays unknown" in note for note in reading.notes)


def test_an_archives_problems_name_their_file():
    spoilt = LIVES["inspections.csv"].replace("96", "960")
    (problem,) = read(zipped({**LIVES, "inspections.csv": spoilt}), READERS).problems
    assert (problem.line, problem.column) == (3, "inspections.csv: score")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (zipped(LIVES)[:-40], "damaged"),
        (zipped({"legend.csv": LIVES["legend.csv"]}), "needs one inspections.csv"),
        (zipped(dict.fromkeys("ab", LIVES["businesses.csv"])), "several files of “venues”"),
    ],
    ids=["cut short", "incomplete", "two of a kind"],
)
def test_an_archive_that_cannot_be_loaded_whole_is_refused(content, reason):
    with pytest.raises(Refusal, match=reason):
        read(content, READERS)


def test_only_311_requests_about_food_are_complaints():
    text = (
        "Unique Key,Created Date,Complaint Type,Descriptor,Incident Address\n"
        "1,01/02/2018 01:30:00 PM,Food Poisoning,1 or 2,20 PINE STREET\n"
        "2,never,Noise,Loud,\n"
        "3,01/02/2018 01:30:00 PM,Food Scrap Collection,,"
    )
    reading = read(text.encode(), READERS)
    assert reading.frame.astype(str).to_numpy().tolist() == [
        ["1", "2018-01-02 13:30:00", "Food Poisoning: 1 or 2", "20 PINE STREET"]
    ]
    assert (reading.problems, "aren't about food: 2" in reading.notes[-1]) == ([], True)


def test_open311_is_read_in_local_time_and_without_its_free_text():
    request = {
        "service_request_id": 7,
        "service_name": "Restaurant Complaint",
        "lat": 0,
        "long": 0,
        "requested_datetime": "2012-05-23T20:00:00Z",
        "description": "I am Jo, 555-0100",
    }
    options = Options(time_zone="America/Chicago")
    frame = read(json.dumps([request]).encode(), READERS, options).frame
    assert frame.dropna(axis="columns").astype(str).to_numpy().tolist() == [
        ["7", "2012-05-23 15:00:00", "Restaurant Complaint"]
    ]
    with pytest.raises(Refusal, match=r"None of the file's 1 .*“Weeds”"):
        read(json.dumps([{**request, "service_name": "Weeds"}]).encode(), READERS)
