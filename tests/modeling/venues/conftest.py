import pandas as pd
import pytest

from modeling.venues.catalog import Settings
from modeling.venues.data import VenueData
from modeling.venues.ranking import fit
from surveillance.demo.simulation import write_files


@pytest.fixture(scope="session")
def today():
    return pd.Timestamp("2026-06-10")


@pytest.fixture(scope="session")
def city(today, tmp_path_factory):
    """The demo's simulated city. Shared between tests, so never change it in place."""
    folder = tmp_path_factory.mktemp("city")
    write_files(folder, today.date(), venues=500)
    return VenueData(
        pd.read_csv(folder / "venues.csv", dtype={"postal_code": str}),
        pd.read_csv(folder / "inspections.csv", parse_dates=["date"]).fillna({"grade": ""}),
        pd.read_csv(folder / "complaints.csv", parse_dates=["received_at"]),
    )


@pytest.fixture(scope="session")
def blend(city, today):
    return fit(city, Settings(), today)
