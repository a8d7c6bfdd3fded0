"""The time that each page and list endpoint takes, through a real server."""

import re
import statistics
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


def time_pages(site: Site, client: httpx.Client) -> pd.Series:
    """Median milliseconds, and the web process's peak megabytes before and after the downloads."""
    ids = {name: site.one(query) for name, query in IDS.items()}
    fixed = [
        path for path in site.output("shell", "-v0", "-c", ROUTES).split() if "999" not in path
    ]
    figures = {}
    for page in [*fixed, *CHOSEN]:
        path = page.format(**ids)
        if client.get(path).status_code != httpx.codes.METHOD_NOT_ALLOWED:
            figures[page] = statistics.median(milliseconds(client, path) for _ in range(REPEATS))
    figures["peak MB, pages"] = web_peak(site)
    figures |= {path: milliseconds(client, path) for path in DOWNLOADS}
    return pd.Series(figures | {"peak MB, downloads too": web_peak(site)})


def web_peak(site: Site) -> float:
    status = Path(f"/proc/{site.processes[0].pid}/status").read_text()
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", status)
    return int(kilobytes) / 1000
