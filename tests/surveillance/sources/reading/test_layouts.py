"""A file as people save it reads like the clean one, and every message has the right line."""

import csv
import gzip
import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inspections.readers import READERS as FOOD
from surveillance.air.readers import READERS as AIR
from surveillance.flu.readers import READERS as FLU
from surveillance.searches.readers import READERS as SEARCHES
from surveillance.sources.reading import Options, Question, Refusal, limits, read

READERS = [*FLU, *SEARCHES, *AIR, *FOOD]
CLEAN = (
    "location,week_ending,ili_percent\n"
    "Québec,2024-01-13,2.5\n"
    "Québec,2024-01-20,3.25\n"
    "HHS4,2024-01-20,1\n"
)
HEADER, *ROWS = CLEAN.splitlines()


def each_line(change):
    return "".join(change(line) + "\n" for line in CLEAN.splitlines())


def read_text(text):
    return read(text.encode(), READERS)


SAME_AS_CLEAN = {
    "gzip": gzip.compress(CLEAN.encode()),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "declared separator": "sep=~\n" + CLEAN.replace(",", "~"),
    "quotes after spaces": each_line(lambda line: '"' + line.replace(",", '", "') + '"'),
    "empty last column": each_line(lambda line: line + ","),
    "reversed columns": each_line(lambda line: ",".join(line.split(",")[::-1])),
    "headings as words": CLEAN.replace(HEADER, "Region , Week Ending,% ILI"),
    "wrapped heading": CLEAN.replace("week_ending", '"Week\nending"'),
    "title": 'Flu, by week\n"Draft\n\n' + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "footer": CLEAN + "Total,,6.75\n\nSource: state laboratory\n",
    "two files joined": f"{HEADER}\n{ROWS[0]}\n{CLEAN}",
}


@pytest.mark.parametrize("content", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_another_way_to_save_gives_the_same_rows(content):
    reading = read(content if isinstance(content, bytes) else content.encode(), READERS)
    assert reading.problems == []
    pd.testing.assert_frame_equal(
        reading.frame.reset_index(drop=True), read_text(CLEAN).frame.reset_index(drop=True)
    )


def read_names(names, encoding, answer=None):
    text = "venue_id,name\n" + "".join(f"{at},{name}\n" for at, name in enumerate(names))
    return list(read(text.encode(encoding), READERS, Options(encoding=answer)).frame["name"])


@pytest.mark.parametrize(
    "names",
    [
        "Café",
        "Rosé",
        "PEÑA",
        "5 µg/m³",
        "72 °F",
        "Joe’s",
        "9\u20135",
        "Crème Brûlée",
        "Pâté préféré|Jyväskylä",
    ],
)
def test_western_text_is_read_with_no_question_however_often_it_is_repeated(names):
    for repeated in (names.split("|"), names.split("|") * 50):
        assert read_names(repeated, "cp1252") == repeated


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("さくら", "cp932"),
        ("北海道", "cp932"),
        ("全国", "cp932"),
        ("北京市", "gb18030"),
        ("Москва", "cp1251"),
        ("Łódź", "cp1250"),
        ("Wrocław", "cp1250"),
        ("Břeclav", "cp1250"),
        ("Muğla", "cp1254"),
        ("İzmir", "cp1254"),
    ],
)
def test_an_alphabet_that_is_in_doubt_is_asked_for_and_never_garbled(name, encoding):
    with pytest.raises(Question) as asked:
        read_names([name], encoding)
    assert name in asked.value.choices[encoding]
    assert read_names([name], encoding, answer=encoding) == [name]


def test_the_choices_show_a_word_that_tells_them_apart():
    with pytest.raises(Question) as asked:
        read_names(["Kraków"] * 2000 + ["Łódź"] * 20, "cp1250")
    assert "Łódź" in asked.value.choices["cp1250"]


def test_lines_count_titles_blank_rows_and_quoted_line_breaks():
    reading = read_text(
        'Venues\n\nvenue_id,name,latitude,longitude\n1,"Two\r\nlines",1,2\n\n2,Bad,north,2\n'
    )
    assert reading.frame["name"].to_dict() == {4: "Two\nlines", 7: "Bad"}
    assert [str(problem) for problem in reading.problems] == [
        "Line 7, column “latitude”, “north”: not a number"
    ]


@given(
    rows=st.lists(
        st.tuples(st.integers(0, 2), st.text('ab,;" \n', max_size=5), st.integers(1, 4)),
        min_size=1,
        max_size=8,
    ),
    separator=st.sampled_from(",;\t"),
    ending=st.sampled_from(["\n", "\r\n"]),
)
@settings(derandomize=True, max_examples=150, deadline=None)
def test_every_row_is_indexed_by_the_line_it_starts_on(rows, separator, ending):
    file, expected = io.StringIO(), {}
    writer = csv.writer(file, delimiter=separator, lineterminator=ending)
    writer.writerow(["venue_id", "name", "city"])
    for number, (blank_lines, name, length) in enumerate(rows):
        file.write(ending * blank_lines)
        expected[file.getvalue().count("\n") + 1] = f"x{name}x" if length > 1 else ""
        writer.writerow([number, f"x{name}x", "", ""][:length])
    assert read_text(file.getvalue()).frame["name"].to_dict() == expected


def test_an_unquoted_decimal_comma_rejects_its_row():
    reading = read_text(CLEAN + "HHS5,2024-01-20,2,5\n")
    assert (len(reading.frame), reading.rejected) == (3, 1)
    assert "more cells than the header" in reading.problems[0].cause


def test_a_row_shifted_by_an_unquoted_comma_is_not_kept():
    reading = read_text(
        "venue_id,name,city,latitude,cuisine\n1,A,Troy,42,\n2,B, Inc,Troy,42,\n3,C,Troy,42,\n"
    )
    assert list(reading.frame["venue_id"]) == ["1", "3"]
    assert [(problem.line, problem.row_kept) for problem in reading.problems] == [(3, False)]


def test_an_unclosed_quote_does_not_swallow_the_rows_below():
    with pytest.raises(Refusal, match="Line 3 opens a quotation mark"):
        read_text('venue_id,name\n1,Ann\n2,"Bob\n3,Cy\n4,"Di"\n')


def test_quotes_inside_a_name_lose_no_row():
    reading = read_text('venue_id,name\n1,12" Pizza\n2,"Bob" Diner\n3,"Two\nlines"\n')
    assert list(reading.frame["name"]) == ['12" Pizza', "Bob Diner", "Two\nlines"]


def test_what_is_ignored_is_noted():
    reading = read_text(each_line(lambda line: line + ",Remark") + "Checked by Ann\n")
    assert reading.notes == [
        "Line 5 is not data and is ignored: “Checked by Ann”.",
        "Ignored columns: “Remark”.",
    ]


def test_exact_repeats_collapse_and_conflicts_are_all_left_out():
    reading = read_text(CLEAN + "hhs4,2024-01-20,1.0\nQuébec,2024-01-13,9\n")
    assert list(reading.frame.index) == [3, 4]
    assert [(each.line, each.value, each.cause[:6]) for each in reading.problems] == [
        (2, "2.5", "line 6"),
        (6, "9", "line 2"),
    ]
    assert reading.rejected == 2


def test_the_first_problems_are_listed_and_all_are_counted():
    bad = "".join(f"P{n},{'2024-01-13' if n % 2 else 'soon'},high\n" for n in range(1500))
    reading = read_text(CLEAN + bad)
    lines = [problem.line for problem in reading.problems]
    assert (len(lines), reading.problem_count, reading.rejected) == (1000, 2250, 1500)
    assert lines == sorted(lines)
    assert set(lines) == set(range(5, lines[-1] + 1))


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (HEADER.encode(), "no rows below the header"),
        (b"{}", "JSON that holds no records"),
        (b'[{"location": "US"', "JSON is damaged"),
        (b'[{"colour": "red"}]', "The JSON has the columns “colour”"),
        (b'{"epidata": [], "message": "no results"}', "Delphi Epidata with no data.*no results"),
        (b'{"type": "FeatureCollection", "features": []}', "a map with no features"),
        (b"location,output_type,output_type_id,value\n06,mean,,4", "Hubverse format"),
        (b"date,sales\n2024-01-01,250\n2024-01-02,100", "not Google Trends' 0 to 100"),
        (b"location,2024-01-13,2024-01-20\nTexas,2,3", "a column for each date"),
        (b"<!DOCTYPE html><p>Sign in", "web page"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "password-protected"),
        (b"\x89PNG\r\n" + bytes(range(256)) * 4, "not text"),
        (gzip.compress(CLEAN.encode())[:-12], "cut short"),
        ("\n".join(ROWS).encode(), r"No header is recognised.*location, week_ending, ili_percent"),
        (b"id,name,address,city\n1,A,B,C\n", "venues, which also needs: venue_id"),
        (b"time,latitude,longitude,wind,rain\n1,2,3,4,5\n", "No header is recognised"),
        (b"week_ending,ili_percent\n2024-01-13,2\n", "ILI reports, which also needs: location"),
        (f"{HEADER},ILI percent\nUS,2024-01-13,2,3\n".encode(), "Two columns are headed"),
        (f"{HEADER}\nUS,2024-01-13,200\n".encode(), "No row can be used. Line 2.*0 to 100"),
        ("venue_id,name\n1,Olé\n2,Café\n".encode() + b"3,Cr\xeape", "Line 4 .* another encoding"),
        (b"a," * 20_000, "more than 16,384 columns"),
        (b"venue_id,name\n1," + b"a" * 40_000, "Line 2, column “name”: a cell is longer"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_understood_is_refused_with_the_reason(content, reason):
    with pytest.raises(Refusal, match=reason):
        read(content, READERS)


def test_size_limits_apply_before_and_after_unpacking(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    content = CLEAN.encode() * 100
    with pytest.raises(Refusal, match="is larger than"):
        read(content, READERS)
    with pytest.raises(Refusal, match="unpacks to more than"):
        read(gzip.compress(content), READERS)


HEADERS = [
    "location,week_ending,issued,ili_percent",
    "location,date,query,frequency",
    "location,date,flu,cough,isPartial",
    "location,date,pollutant,value,unit",
    "location,date,temp_max_f,humidity",
    "venue_id,name,latitude,longitude,status",
    "inspection_id,venue_id,date,kind,failed",
    "complaint_id,received_at,latitude",
]
CELLS = [
    *["", "US", "us", "O3", "ppm", "X", "1", "0", "-999", "2.5", "1e999", '"1,234"', "<1", "True"],
    *["2024-01-13", "1/2/24", "13/1/2024", "0001-01-01", "2024-01-13T23:00-05:00", "May", '"', "٣"],
]


@given(
    header=st.sampled_from(HEADERS),
    rows=st.lists(st.lists(st.sampled_from(CELLS), min_size=2, max_size=6), max_size=6),
)
@settings(derandomize=True, max_examples=200, deadline=None)
def test_any_jumble_is_read_or_refused(header, rows):
    try:
        reading = read_text("\n".join([header, *map(",".join, rows)]))
    except Refusal as refusal:
        outcome = str(refusal).endswith(".")
    else:
        left_out = {problem.line for problem in reading.problems if not problem.row_kept}
        outcome = left_out.isdisjoint(reading.frame.index) and len(left_out) == reading.rejected
    assert outcome
