"""The contributor page's model, file format and feed, each registered as it says."""

import sys
from datetime import date
from types import ModuleType

import pandas as pd
import pytest
from django.core.management import call_command

from modeling.flu import catalog
from surveillance.flu import readers
from surveillance.sources.connectors.catalog import connectors
from tests.docs.manual import blocks
from tests.surveillance.loopback import resolver  # noqa: F401
from tests.surveillance.sources.connectors.conftest import (  # noqa: F401
    add_feed,
    pull,
    services,
    waits,
)

MODEL, REGISTRATION, READER, CONNECTOR = blocks("contributing.md", "python")
(COUNTS,) = blocks("contributing.md", "csv")


@pytest.fixture
def install(monkeypatch):
    def install(name, code):
        monkeypatch.setitem(sys.modules, name, module := ModuleType(name))
        exec(code, vars(module))
        return module

    return install


def test_the_model_backtests(install, monkeypatch, simulated, tmp_path):
    module = install("modeling.flu.models.last_year", MODEL)
    monkeypatch.setattr("modeling.flu.models.last_year", module, raising=False)
    monkeypatch.setitem(catalog.MODELS, *eval(f"{{{REGISTRATION}}}", vars(catalog)).popitem())
    call_command(
        *("backtest", "flu", "--ili", simulated["ili"], "--model", "last-year"),
        *("--from", "2019-11-01", "--to", "2019-12-31", "--out", tmp_path / "out.csv"),
    )
    rows = pd.read_csv(tmp_path / "out.csv")
    assert len(rows) == 11 * 9
    assert rows.estimate.between(rows.lower_95, rows.upper_95, inclusive="neither").all()


def test_the_feed_brings_the_new_format(install, request, add_feed, services, pull, exported):  # noqa: F811
    readers.READERS.append(install("clinics", READER).CLINICS)
    request.addfinalizer(readers.READERS.pop)
    connectors.register(install("feed", CONNECTOR).CLINICS)
    request.addfinalizer(lambda: connectors._entries.pop("clinics"))
    services.interfere = lambda _: COUNTS.encode()
    assert "1 new" in pull(add_feed("clinics", first_day=date(2024, 1, 1))).outcome
    assert exported("ili")[["location", "ili_percent"]].to_numpy().tolist() == [["Kent", 3]]
