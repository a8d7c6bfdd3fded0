"""Times every page, endpoint and command: on the demo, at city scale, and at ten times that.

    python -m benchmarks.sizes DATA CITY [TENFOLD]

CITY and TENFOLD are backups that benchmarks.city makes. This also reports how soon the demo is
ready, and how soon a complaint moves the ranking.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import pandas as pd

from benchmarks.city import restored
from benchmarks.commands import time_commands
from benchmarks.pages import IDS, time_pages
from tests.servers import until
from tests.sites import Site, site_on

UNFINISHED = "SELECT 1 FROM modeling_run WHERE finished_at IS NULL"
LIVE = "SELECT count(live_id) FROM modeling_deployment"
PATIENCE_SECONDS = 3600


@contextmanager
def demo() -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as folder, site_on("sqlite", Path(folder)) as site:
        start = time.perf_counter()
        httpx.get(f"{site.serve_demo()}/sign-in/", trust_env=False).raise_for_status()
        print(f"The demo's sign-in page: {time.perf_counter() - start:.1f} s")
        until(lambda: site.one(LIVE) == 3 and not site.one(UNFINISHED), PATIENCE_SECONDS)
        print(f"Every page filled, from trained models: {time.perf_counter() - start:.0f} s")
        yield site


@contextmanager
def city(data: Path, backup: Path, times: int = 1) -> Iterator[Site]:
    with restored(data, backup, times=times) as site:
        site.serve()
        finish_runs(site)
        yield site


def finish_runs(site: Site) -> None:
    until(lambda: not site.one(UNFINISHED), PATIENCE_SECONDS)


def complaint_seconds(site: Site, client: httpx.Client) -> float:
    """From a complaint about the last venue on the list to its higher risk."""
    venue = site.one(f"{IDS['venue']} DESC")
    risk = f"SELECT risk FROM inspections_rank WHERE venue_id = '{venue}'"
    before, start = site.one(risk), time.perf_counter()
    client.post("/api/v1/complaints/", json={"eaten_at": [venue]}).raise_for_status()
    until(lambda: site.one(risk) > before, PATIENCE_SECONDS)
    return time.perf_counter() - start


def measure(sites: dict[str, Site]) -> tuple[pd.DataFrame, pd.DataFrame]:
    clients, commands = {}, {}
    for size, site in sites.items():
        site.accounts("inspector", 40)
        clients[size] = site.client(*site.accounts("admin"))
    pages = time_pages(sites, clients)
    for size, site in sites.items():
        seconds = complaint_seconds(site, clients[size])
        pages.loc["from a complaint to the ranking", size] = 1000 * seconds
        finish_runs(site)
        site.stop()
        commands[size] = time_commands(site)
    return pages, pd.concat(commands, axis=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("city", type=Path)
    parser.add_argument("tenfold", type=Path, nargs="?")
    options = parser.parse_args()
    wanted = {"demo": demo(), "city": city(options.data, options.city)}
    if options.tenfold:
        wanted["tenfold"] = city(options.data, options.tenfold, times=10)
    with ExitStack() as held:
        table, commands = measure({size: held.enter_context(site) for size, site in wanted.items()})
    ratios = (table / table.shift(axis=1)).iloc[:, 1:].add_suffix(" ÷ the size before")
    print("Milliseconds", table.round().join(ratios.round(1)).to_string(), sep="\n")
    print("CPU time and peak memory", commands.round(1).to_string(), sep="\n")


if __name__ == "__main__":
    main()
