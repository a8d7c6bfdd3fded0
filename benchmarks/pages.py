"""The time that each page and list endpoint takes, through a real server."""

import re
import time
from pathlib import Path

import httpx
import pandas as pd

from tests.sites import Site

CHOSEN = [
    *("/flu/?group=states", "/flu/?group=areas", "/flu/{region}/", "/air/{city}/"),
    *("/alerts/{alert}/", "/posts/symptoms/", "/venues/{venue}/", "/venues/?q=pizza"),
    *("/venues/?due=overdue", "/venues/?dispatched=false&page=20", "/evidence/places/?q=pizza"),
    *("/api/v1/inspections/?page=50", "/api/v1/inspections/?failed=true&since=2015-01-01"),
]
"""Beside every route that needs no id."""
IDS = {
    "region": "SELECT id FROM sources_place WHERE kind = 'region' ORDER BY code DESC",
    "city": "SELECT DISTINCT place_id FROM air_prediction",
    "alert": "SELECT id FROM alerts_episode",
    "venue": "SELECT venue_id FROM inspections_rank ORDER BY position",
}
ROUTES = "from tests.surveillance.routes import GUARDED; print(*GUARDED)"
DOWNLOADS = [f"/export/{table}.csv" for table in ("queries", "monitors", "inspections", "ranking")]
REPEATS = 11


def milliseconds(client: httpx.Client, path: str) -> float:
    start = time.perf_counter()
    with client.stream("GET", path, follow_redirects=True) as reply:
        sum(map(len, reply.raise_for_status().iter_raw()))
    return 1000 * (time.perf_counter() - start)


def time_pages(sites: dict[str, Site], clients: dict[str, httpx.Client]) -> pd.DataFrame:
    """Median milliseconds, and the web process's peak megabytes before and after the downloads.

    The sites take turns at each request, so that the machine's ups and downs fall on all alike.
    """
    ids = {size: {name: site.one(sql) for name, sql in IDS.items()} for size, site in sites.items()}

    def one_round(page: str) -> dict[str, float]:
        return {size: milliseconds(clients[size], page.format(**ids[size])) for size in sites}

    def peaks() -> dict[str, float]:
        return {size: web_peak(site) for size, site in sites.items()}

    routes = sites["demo"].output("shell", "-v0", "-c", ROUTES).split()
    fixed = [
        path
        for path in routes
        if "999" not in path
        and clients["demo"].get(path).status_code != httpx.codes.METHOD_NOT_ALLOWED
    ]
    figures = {
        page: pd.DataFrame(one_round(page) for _ in range(REPEATS)).median().to_dict()
        for page in [*fixed, *CHOSEN]
    }
    figures["peak MB, pages"] = peaks()
    figures |= {path: one_round(path) for path in DOWNLOADS}
    return pd.DataFrame(figures | {"peak MB, downloads too": peaks()}).T


def web_peak(site: Site) -> float:
    status = Path(f"/proc/{site.processes[0].pid}/status").read_text()
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", status)
    return int(kilobytes) / 1000
