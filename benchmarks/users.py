"""Holds 50 signed-in users on a site at city scale, while it trains without a break.

    python -m benchmarks.users DATA CITY [--stack postgresql] [--seconds 120] [--think 10]

CITY is a backup file. If there is none, it is made from DATA first, which takes some minutes.
Exits 1 on any error, or unless 95% of pages take under a second.
"""

import argparse
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import httpx
import numpy as np
import pandas as pd

from benchmarks.city import restored
from benchmarks.pages import IDS
from tests.servers import until
from tests.sites import STACKS, Site

USERS = {"epidemiologist": 15, "supervisor": 10, "inspector": 22, "admin": 3}
SIGNALS = ["/flu/", "/flu/?group=states", "/flu/{region}/", "/air/", "/air/{city}/", "/alerts/"]
FOOD = ["/venues/", "/venues/?q=pizza", "/venues/?page=20", "/venues/{venue}/", "/dispatch/"]
PAGES = {
    "epidemiologist": ["/", *SIGNALS, "/flu/correlations/", "/posts/symptoms/"],
    "supervisor": ["/", *FOOD],
    "inspector": ["/", "/visits/", "/venues/{venue}/"],
    "admin": ["/", *SIGNALS, *FOOD, "/models/", "/data/"],
}
TRAINING = "SELECT count(*) FROM modeling_run WHERE kind = 'train' AND status = 'running'"


def browse(client: httpx.Client, pages: list[str], ids: dict, think: float, end: float) -> list:
    chance, visits = random.Random(client.cookies["bellwether"]), []
    time.sleep(chance.uniform(0, think))
    while (start := time.monotonic()) < end:
        page = chance.choice(pages)
        try:
            path = page.format(**{name: chance.choice(known) for name, known in ids.items()})
            failed = client.get(path).status_code != 200
        except httpx.TransportError:
            failed = True
        visits.append((page, 1000 * (time.monotonic() - start), failed))
        time.sleep(think * chance.uniform(0.5, 1.5))
    return visits


def hold(site: Site, seconds: int, think: float) -> pd.DataFrame:
    people = [(role, each) for role, count in USERS.items() for each in site.accounts(role, count)]
    ids = {name: [id for (id,) in site.sql(query)] for name, query in IDS.items()}
    urls = [site.serve_everything(), *([site.serve("--web-only")] if site.database_url else [])]
    admin, jobs = site.client(people[-1][1]), cycle(("flu", "air", "venues"))

    def keep_training() -> None:
        admin.post("/api/v1/runs/", json={"job": next(jobs)}).raise_for_status()

    keep_training()
    until(lambda: site.one(TRAINING))
    end, busy = time.monotonic() + seconds, []
    with ThreadPoolExecutor(len(people)) as pool:
        users = [
            pool.submit(browse, site.client(account, url), PAGES[role], ids, think, end)
            for (role, account), url in zip(people, cycle(urls))
        ]
        while time.monotonic() < end:
            keep_training()
            time.sleep(2)
            busy.append(site.one(TRAINING) > 0)
    print(
        f"{len(people)} users, {len(urls)} web processes, training {np.mean(busy):.0%} of the time"
    )
    visits = [visit for user in users for visit in user.result()]
    return pd.DataFrame(visits, columns=["page", "ms", "failed"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("city", type=Path)
    parser.add_argument("--stack", choices=STACKS, default="sqlite")
    parser.add_argument("--seconds", type=int, default=120)
    parser.add_argument(
        "--think", type=float, default=10, help="mean seconds between a user's pages"
    )
    options = parser.parse_args()
    with restored(options.data, options.city, options.stack) as site:
        visits = hold(site, options.seconds, options.think)
    figures = {"pages": ("ms", "size"), "median": ("ms", "median"), "slowest": ("ms", "max")}
    print(visits.groupby("page").agg(**figures, errors=("failed", "sum")).round().to_string())
    slow, errors = visits.ms.quantile(0.95), visits.failed.sum()
    print(
        f"{len(visits)} pages, {errors} errors; median {visits.ms.median():.0f} ms, "
        f"95% within {slow:.0f} ms"
    )
    return 0 if slow < 1000 and not errors else 1


if __name__ == "__main__":
    sys.exit(main())
