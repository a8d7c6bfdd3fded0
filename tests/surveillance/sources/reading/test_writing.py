from datetime import UTC, date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from inspections.readers import READERS
from surveillance.sources.reading import read, write_csv
from surveillance.sources.reading.cells import clean


def lines(**columns):
    return write_csv(pd.DataFrame(columns)).decode().splitlines()


def test_numbers_and_dates_are_plain():
    assert lines(
        place=pd.Categorical(["A, B", None]),
        day=np.array(["2024-01-31", "NaT"], "datetime64[s]"),
        at=pd.to_datetime(["2024-01-31 10:35", "2024-02-01 00:00"]),
        value=[-75.0, 0.075],
        count=pd.array([None, 3], "Int64"),
    ) == [
        "place,day,at,value,count",
        '"A, B",2024-01-31,2024-01-31T10:35:00,-75,',
        ",,2024-02-01T00:00:00,0.075,3",
    ]


def test_values_as_a_database_gives_them():
    assert lines(
        day=[date(2024, 1, 31), None],
        at=[datetime(2024, 1, 31, 9, tzinfo=UTC), None],
        failed=[True, None],
        score=[Decimal("-1.5"), 2.0],
        nothing=[None, None],
    )[1:] == ["2024-01-31,2024-01-31T09:00:00+00:00,1,-1.5,", ",,,2,"]


def test_an_empty_frame_is_a_header():
    assert lines(location=[], value=[]) == ["location,value"]


def test_formulas_are_inert():
    names = ["=1+1", "+1", "-A", "@B", "\tC", "'=D", "'t Hoekje"]
    assert lines(**{"=name": names}) == [
        *["'=name", "'=1+1", "'+1", "'-A", "'@B", '"\'\tC"', "''=D", "'t Hoekje"]
    ]


NAMES = st.text("'=+-@\t\r\n\",; aé店👩", max_size=6).map(lambda text: clean(text + "z"))
DEGREES = st.floats(-90, 90).filter(bool)


@given(st.lists(st.tuples(NAMES, DEGREES, DEGREES), min_size=1, max_size=5))
@settings(derandomize=True, max_examples=150, deadline=None)
def test_what_is_written_reads_back_unchanged(rows):
    frame = pd.DataFrame(rows, columns=["name", "latitude", "longitude"])
    frame.insert(0, "venue_id", [f"-0{number}" for number in frame.index])
    reading = read(write_csv(frame), READERS)
    pd.testing.assert_frame_equal(reading.frame.reset_index(drop=True), frame, check_exact=True)
