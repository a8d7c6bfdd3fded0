import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from inspections.models import Complaint, Inspection, Venue
from surveillance.sources.models import Import
from surveillance.sources.tasks import process_import

GRADED = """inspection_id,venue_id,date,score,grade,critical_violations
1,7,2024-01-01,13,A,0
2,7,2024-01-02,14,b,1
3,7,2024-01-03,30,C-,2
4,7,2024-01-04,,N/A,
"""


def verdicts():
    return list(Inspection.objects.order_by("date").values_list("failed", flat=True))


@pytest.mark.parametrize(
    ("rule", "failed"),
    [
        ("B, c-", [False, True, True]),
        ("B or C-", [False, True, True]),
        ("C", [False, False, False]),
        ("Score > 13", [False, True, True]),
        ("Ｂ， Ｃ－", [False, True, True]),
        ("score ＞ １３", [False, True, True]),
        ("≥30", [False, False, True]),
        ("below 13,5", [True, False, False]),
        ("critical violations > 1", [False, False, True]),
    ],
)
def test_a_rule_says_which_results_fail(load, rule, failed):
    load(GRADED, kind="inspections", values={"fails_if": rule})
    assert verdicts() == [*failed, None]


@pytest.mark.parametrize(
    "rule", ["score > lots", "=> 14", "B or worse", "major_violations > 0", ""]
)
def test_a_rule_that_cant_be_applied_is_refused(load, rule):
    assert load(GRADED, kind="inspections", values={"fails_if": rule}).question["option"] == "kind"


def test_full_width_results_and_kinds_are_read(load):
    rows = "7,2024-01-01,Ｒｏｕｔｉｎｅ,Ｐａｓｓ\n7,2024-01-02,Routine,ＦＡＩＬ"
    load(f"venue_id,date,kind,result\n{rows}", kind="inspections")
    assert verdicts() == [False, True]
    assert Inspection.objects.filter(kind="routine").count() == 2


def test_a_column_of_verdicts_may_be_in_scientific_notation(load):
    load("inspection_id,venue_id,date,failed\n1,7,2024-01-01,1E+00\n2,7,2024-01-02,0E+00")
    assert verdicts() == [True, False]


def test_the_page_takes_a_rule_and_load_remembers_it(browse, tmp_path):
    def settled():
        process_import(Import.objects.first().pk)
        return f"/data/imports/{Import.objects.first().pk}/"

    admin = browse("admin")
    admin.post("/data/upload/", {"file": SimpleUploadedFile("a.csv", GRADED.encode())})
    url = settled()
    assert "no model can learn" in admin.get(url).text
    said = {f"column-{at}": name for at, name in enumerate(GRADED.split()[0].split(","))}
    admin.post(url + "act/", said | {"action": "map", "kind": "inspections", "value-fails_if": "B"})
    assert "Taken as passes: “A”, “C-”." in admin.get(settled()).text
    admin.post(url + "act/", {"action": "commit"})
    settled()
    (path := tmp_path / "later.csv").write_text(GRADED + "5,7,2024-01-05,20,B,1")
    call_command("load", path)
    assert verdicts() == [False, True, False, None, True]


def test_venues_with_no_ids_are_known_by_name_and_address(load):
    venues = "name,address,seats\nBlue Fig,1 Elm St.,20\nBlue Fig,2 Oak St,30\nCart,,1"
    report = load(venues, kind="venues").report
    assert (report["new"], report["rejected"]) == (2, 1)
    load("name,address,date,result\nBLUE FIG,1 Elm St,2024-01-02,Fail", kind="inspections")
    assert (Venue.objects.count(), Inspection.objects.get().venue.seats) == (2, 20)
    assert "venue_id, or name and address" in load("name,seats\nFig,2", kind="venues").error


def test_complaints_with_no_ids_need_their_times(load):
    text = "received,address,text\n2024-01-02 09:15,1 Elm,Ill\n2024-01-02 17:40,1 Elm,Ill too"
    load(text, kind="complaints")
    assert load(text + "\n2024-01-03 00:00,1 Elm,Me too").report["unchanged"] == 2
    assert Complaint.objects.count() == 3
    assert "no time of day" in load("received,address,text\n2024-01-04,1 Elm,Ill").error


@pytest.mark.parametrize("kind", ["inspections", "complaints"])
def test_a_table_with_no_ids_and_no_good_row_is_refused(load, kind):
    batch = load("name,address,date,result\nFig,1 Elm,soon,Pass\nFig,2 Elm,later,Pass", kind=kind)
    assert batch.error.startswith("No row can be used")


def test_a_refusal_doesnt_keep_a_complaints_words(load):
    error = load("complaint_id,date,text\n1,2024-01-02,Ann was ill\n1,2024-01-02,Bo too").error
    assert error.startswith("No row can be used. Line 2, column “text”: line 3")
