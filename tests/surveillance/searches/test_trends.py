from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from surveillance.searches.readers import READERS
from surveillance.searches.stitching import CannotStitch, scale_onto
from surveillance.searches.stores import DAILY, WEEKLY
from surveillance.sources import actions
from surveillance.sources.reading import Options, Question, Refusal, read

SUNDAY = pd.Timestamp("2024-01-07")


def download(week, place="Texas", step="7D", **queries):
    """As the website writes it, starting so many weeks after the first Sunday."""
    table = pd.DataFrame({f"{query}: ({place})": values for query, values in queries.items()})
    table.index = pd.date_range(SUNDAY + pd.Timedelta(weeks=week), periods=len(table), freq=step)
    period = "Week" if step == "7D" else "Day"
    return "Category: All categories\n\n" + table.to_csv(index_label=period)


def read_text(text, **options):
    return read(text.encode(), READERS, Options(**options))


def values(query="flu"):
    return WEEKLY.rows(name=query).value.round(6).tolist()


def counts(batch):
    return tuple(batch.report[name] for name in ("new", "changed", "unchanged"))


@pytest.mark.parametrize("top", ["Catégorie : Toutes\n\nSemaine", "類別：所有類別\n\n週", "Week"])
def test_any_language_is_read_by_its_dates(top):
    reading = read_text(f"{top},La Grippe: (France)\n2025-11-02,<\xa01\n2025-11-09,100")
    assert reading.dataset == "weekly-queries"
    assert reading.frame.astype({"date": str}).to_numpy().tolist() == [
        ["France", "2025-11-08", "la grippe", 0.5],
        ["France", "2025-11-15", "la grippe", 100],
    ]


def test_pytrends_is_asked_for_its_place_and_loses_its_partial_row():
    text = "date,ozone,isPartial\n2018-01-01,3,False\n2018-01-02,9,False\n2018-01-03,5,True"
    with pytest.raises(Question, match="doesn't name its place"):
        read_text(text)
    reading = read_text(text, place="New York")
    assert (reading.dataset, list(reading.frame.frequency)) == ("daily-queries", [3, 9])


@pytest.mark.parametrize(
    ("named", "given", "place"),
    [("Nederland", "NL", "NL"), ("Texas", "NL", "Texas"), ("New York NY", None, "New York NY")],
)
def test_a_given_place_replaces_only_a_name_that_we_dont_know(named, given, place):
    assert set(read_text(download(0, named, flu=[5, 9]), place=given).frame.location) == {place}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("月,風邪: (日本)\n2004-01,5\n2004-02,100", "monthly"),
        ("Month,flu,fever\n2010-09,5,100\n2010-10,7,44", "monthly"),
        ("Time,flu: (Texas)\n2024-01-01T05,5\n2024-01-01T06,9", "by the hour"),
        ("Region,flu: (1/1/24 - 2/1/24)\nTexas,100", "comparison of regions"),
        (download(0, step="D", flu=[50] * 400), "joins several"),
    ],
    ids=["monthly", "trimmed monthly", "hourly", "by region", "end to end"],
)
def test_other_downloads_are_refused_with_the_reason(text, reason):
    with pytest.raises(Refusal, match=reason):
        read_text(text)


def test_days_roll_up_to_whole_weeks_for_flu_places_only(load):
    days = [*range(10, 80, 10), 100, 100]
    load("location,week_ending,ili_percent\nUtrecht,2024-01-06,1")
    for place in ("New York", "Utrecht", "New York NY"):
        load(download(0, place, "D", flu=days))
    assert WEEKLY.rows().astype({"date": str})[
        ["location", "date", "value"]
    ].to_numpy().tolist() == [
        ["Utrecht", "2024-01-13", 40],
        ["NY", "2024-01-13", 40],
    ]
    assert DAILY.rows().groupby("location").size().to_dict() == {"New York": 9}


def test_a_later_download_is_rescaled_on_the_overlap_once_and_can_be_undone(load, people):
    first, second = download(0, flu=[40, 80, 100]), download(1, flu=[40, 50, 100])
    load(first)
    batch = load(second)
    assert values() == [40, 80, 100, 200]
    assert counts(load(second)) == counts(load(first)) == (0, 0, 3)
    actions.undo(batch, by=people["admin"])
    assert values() == [40, 80, 100]


@pytest.mark.parametrize(
    ("week", "later", "reason"),
    [
        (4, [40, 100], "share no date"),
        (1, [0, 0, 0, 100], "too few searches"),
        (1, [1, 1, 1, 100], "only to within"),
        (0, [100, 90, 2, 2, 50], "rise and fall differently"),
    ],
)
def test_a_download_whose_scale_is_unsure_is_refused(load, week, later, reason):
    load(download(0, flu=[10, 80, 100, 90]))
    batch = load(download(week, flu=later))
    assert (batch.status, reason in batch.error) == ("refused", True), batch.error
    assert values() == [10, 80, 100, 90]
    assert load(download(week, flu=later), source="apart").report["new"] == len(later)


def test_the_week_under_way_is_kept_out():
    today = pd.Timestamp(timezone.localdate())
    reading = read_text(
        download((today - SUNDAY).days // 7 - 2, flu=[40, 100, 7]),
        time_zone=timezone.get_current_timezone_name(),
    )
    assert list(reading.frame.frequency) == [40, 100]


def test_a_last_week_that_was_unfinished_is_replaced_and_doesnt_sway_the_scale(load):
    load(download(0, flu=[40, 80, 100, 30]))
    assert counts(load(download(1, flu=[40, 50, 60, 100]))) == (1, 1, 2)
    assert values() == [40, 80, 100, 120, 200]


def test_a_rare_query_follows_those_it_was_first_downloaded_with(load):
    load(download(0, flu=[40, 80, 100], rare=[1, 0, 0]))
    load(download(1, flu=[40, 50, 100], rare=[0, 0, 3]))
    assert values("rare") == [1, 0, 0, 6]


def test_queries_of_unrelated_scales_are_each_stitched_alone(load):
    load("location,week_ending,flu,cough,rare\nTX,2024-01-13,400,20,0\nTX,2024-01-20,800,40,0")
    batch = load(download(0, flu=[40, 80, 100], cough=[40, 80, 50], rare=[0, 0, 9], new=[1, 2, 3]))
    assert [values(query)[-1] for query in ("flu", "cough", "rare", "new")] == [1000, 25, 0, 3]
    assert batch.report["notes"][-1].startswith("Left out: “rare”")
    assert len(WEEKLY.sources()) == 1


def test_a_plain_file_never_continues_a_download_that_it_doesnt_overlap(load):
    load(download(0, flu=[40, 80, 100]))
    load("location,week_ending,flu\nTX,2024-02-03,7", "mine.csv")
    assert WEEKLY.sources() == ["google-trends-weekly", "mine-weekly"]


def test_downloads_in_one_file_are_stitched():
    text = download(1, flu=[40, 50, 100]) + download(0, flu=[40, 80, 100]).split("\n", 3)[3]
    assert list(read_text(text).frame.frequency) == [40, 80, 100, 200]


@given(st.integers(0, 10_000), st.floats(0.01, 1), st.floats(0.01, 1), st.integers(1, 60))
@settings(derandomize=True, max_examples=200, deadline=None)
def test_a_scale_that_is_given_is_within_three_errors_of_the_truth(seed, one, other, dates):
    random = np.random.default_rng(seed)
    truth = random.uniform(20, 100, dates)
    kept, fresh = (np.round(truth * size * random.normal(1, 0.03, dates)) for size in (one, other))
    with suppress(CannotStitch):
        scale = scale_onto(kept, fresh)
        assert scale.factor == pytest.approx(one / other, rel=3 * scale.error)
