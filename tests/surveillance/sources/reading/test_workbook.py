import io
import zipfile
from datetime import date

import pandas as pd
import pytest
import xlsxwriter

from surveillance.flu.readers import READERS
from surveillance.sources.reading import Options, Question, Refusal, read
from surveillance.sources.reading.layouts import fingerprint

HEADER = ["location", "week_ending", "ili_percent"]


def workbook(fill):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "d/m/yy"}) as book:
        fill(book)
    return file.getvalue()


def test_the_table_is_found_on_any_sheet_at_any_place():
    def fill(book):
        book.add_worksheet("About").write("A1", "Weekly reports")
        sheet = book.add_worksheet("Data")
        sheet.write_row("C3", HEADER)
        sheet.merge_range("C4:C6", "Texas")
        sheet.write_row("D4", [date(2024, 2, 3), 1.234])
        sheet.write_row("D5", ["2024-02-10", 0.1 + 0.2])
        sheet.write("D6", date(2024, 2, 17))
        sheet.write_formula("E6", "=1/0", None, "#DIV/0!")

    reading = read(workbook(fill), READERS)
    assert reading.frame.drop(columns="issued").to_dict("index") == {
        4: {"location": "Texas", "week_ending": pd.Timestamp("2024-02-03"), "ili_percent": 1.234},
        5: {"location": "Texas", "week_ending": pd.Timestamp("2024-02-10"), "ili_percent": 0.3},
    }
    assert [(problem.line, problem.value) for problem in reading.problems] == [(6, "#DIV/0!")]
    assert reading.notes == ["Only the sheet “Data” is read, not “About”."]


MAPPED = {"kind": "ili", "columns": {"Wo": "location", "Wann": "week_ending"}}


@pytest.mark.parametrize(
    ("header", "given"),
    [
        (HEADER, {}),
        (["Wo", "Wann", "ILI"], MAPPED),
        (["Wo", "Wann", "ILI"], {"remembered": {fingerprint(["Wo", "Wann", "ILI"]): MAPPED}}),
    ],
)
def test_no_sheet_of_data_is_passed_over(header, given):
    def fill(book):
        for year in (2023, 2024):
            sheet = book.add_worksheet(str(year))
            sheet.write_row("A1", header)
            sheet.write_row("A2", ["US", date(year, 2, 3), 2.5])

    with pytest.raises(Question) as asked:
        read(content := workbook(fill), READERS, Options(**given))
    assert list(asked.value.choices) == ["2023", "2024"]
    reading = read(content, READERS, Options(sheet="2024", **given))
    assert reading.frame.week_ending.item().year == 2024


def test_a_cell_shown_as_a_percentage_is_a_question():
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_row("A1", HEADER)
        sheet.write_row("A2", ["US", date(2024, 2, 3)])
        sheet.write("C2", 0.029, book.add_format({"num_format": "0.0%"}))

    content = workbook(fill)
    with pytest.raises(Question, match="may be a fraction"):
        read(content, READERS)
    assert read(content, READERS, Options(unit="fraction")).frame["ili_percent"].item() == 2.9
    assert read(content, READERS, Options(unit="percent")).frame["ili_percent"].item() == 0.029


def test_a_stray_cell_far_away_is_refused():
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_row("A1", HEADER)
        sheet.write("BZ1000000", "oops")

    with pytest.raises(Refusal, match="reaches to cell BZ1000000"):
        read(workbook(fill), READERS)


def test_an_empty_or_cut_workbook_is_refused():
    content = workbook(lambda book: book.add_worksheet())
    with pytest.raises(Refusal, match="no header"):
        read(content, READERS)
    with pytest.raises(Refusal, match="cut short"):
        read(content[:-200], READERS)


def test_another_zip_archive_is_refused():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("ili.csv", ",".join(HEADER))
    with pytest.raises(Refusal, match="ZIP archive"):
        read(file.getvalue(), READERS)
