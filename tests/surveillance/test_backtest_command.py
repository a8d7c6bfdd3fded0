"""No test here asks for the database, so one that touched it would fail."""

import pandas as pd
import pytest
from django.core.management import CommandError, call_command


@pytest.fixture
def backtest(tmp_path):
    def backtest(job, *arguments):
        call_command("backtest", job, *map(str, arguments), "--out", str(tmp_path / "out.csv"))
        return pd.read_csv(tmp_path / "out.csv")

    return backtest


def test_flu_gives_every_week_of_the_chosen_places_under_the_files_own_labels(
    backtest, simulated, tmp_path, capsys
):
    ili = tmp_path / "ili.csv"
    ili.write_text(simulated["ili"].read_text().replace("HHS", "Region "))
    rows = backtest(
        *("flu", "--ili", ili, "--queries", simulated["flu-queries"], "--model", "en"),
        *("--from", "2019-12-01", "--to", "2020-01-25", "--locations", "hhs4,US"),
    )
    assert list(rows) == [
        "location",
        "week_ending",
        "estimate",
        "lower_50",
        "upper_50",
        "lower_95",
        "upper_95",
    ]
    assert rows.location.value_counts().to_dict() == {"Region 4": 8, "US": 8}
    assert rows.notna().all(axis=None)
    printed = capsys.readouterr()
    assert "last-week" in printed.out
    assert "revised figures" in printed.err


def test_air_gives_every_day_in_every_city(backtest, simulated):
    rows = backtest(
        *("air", "--monitors", simulated["monitors"], "--weather", simulated["weather"]),
        *("--queries", simulated["air-queries"], "--pollutant", "pm2.5"),
        *("--from", "2020-01-01", "--to", "2020-01-10"),
    )
    assert (list(rows), len(rows)) == (["location", "date", "probability", "elevated"], 50)
    assert rows.probability.between(0, 1).all()


def test_venues_gives_every_inspection_in_the_window(backtest, simulated):
    rows = backtest(
        *("venues", "--venues", simulated["venues"], "--inspections", simulated["inspections"]),
        *("--from", "2019-10-01", "--to", "2019-12-31"),
    )
    inspections = pd.read_csv(simulated["inspections"])
    expected = inspections.inspection_id[inspections.date.between("2019-10-01", "2019-12-31")]
    assert set(rows.inspection_id) == set(expected)


def test_text_learns_from_the_training_file(backtest, tmp_path):
    sick = [f"{n},threw up all night after the {food},1" for n, food in enumerate("abcdefghij")]
    well = [f"w{n},lovely walk in the park with {who},0" for n, who in enumerate("abcdefghij")]
    (tmp_path / "train.csv").write_text("\n".join(["id,text,sick", *sick, *well]))
    (tmp_path / "test.csv").write_text("id,text\nx,threw up all night\ny,a lovely walk\n")
    rows = backtest(
        "text", "--train", tmp_path / "train.csv", "--test", tmp_path / "test.csv", "--model", "svm"
    )
    assert rows.set_index("id").sick.to_dict() == {"x": 1, "y": 0}


@pytest.mark.parametrize(
    ("file", "more", "message"),
    [
        ("ili", ["--locations", "Mars"], "no location 'Mars'"),
        ("ili", ["--from", "2021-01-01"], "--from is after --to"),
        ("ili", ["--from", "1999-01-01"], "no ILI report"),
        ("venues", [], "venues.csv: "),
    ],
)
def test_a_mistake_gets_a_message(backtest, simulated, file, more, message):
    with pytest.raises(CommandError, match=message):
        backtest(
            "flu", "--ili", simulated[file], "--from", "2019-12-01", "--to", "2020-01-01", *more
        )
