"""Times each page and list endpoint through a real server, at city scale beside the demo.

    python benchmarks/pages.py DATA

Also reports how soon the demo is ready, how long each job takes to train, and the peak memory.
"""

import argparse
import http.cookiejar
import json
import os
import re
import socket
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
CITY_SCALE = [
    *("flu/us_regions", "flu/us_states", "air/us10"),
    *(f"food/nyc/{name}.csv.gz" for name in ("venues", "inspections", "complaints")),
]
PAGES = [
    *("/", "/flu/", "/flu/?group=states", "/flu/{region}/", "/flu/correlations/"),
    *("/air/", "/air/{city}/", "/alerts/"),
    *("/venues/", "/venues/?q=pizza", "/venues/?dispatched=false&page=20", "/venues/{venue}/"),
    *("/dispatch/", "/models/", "/data/"),
    *(
        f"/api/v1/{name}/"
        for name in (
            *("flu/nowcasts", "flu/reports", "air/predictions", "air/readings"),
            *("alerts", "ranking", "venues", "inspections"),
        )
    ),
]
REPEATS = 9


def environment(home: Path) -> dict[str, str]:
    return os.environ | {"BELLWETHER_HOME": str(home)}


def ask(home: Path, query: str) -> object:
    with closing(sqlite3.connect(home / "bellwether.sqlite3")) as database:
        return database.execute(query).fetchone()[0]


class Browser:
    def __init__(self, url: str, password: str) -> None:
        cookies = urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
        self.url, self.opener = url, urllib.request.build_opener(cookies)
        self.password = password

    def get(self, path: str, form: dict[str, str] | None = None) -> str:
        body = urllib.parse.urlencode(form).encode() if form else None
        return self.opener.open(self.url + path, body).read().decode()

    def sign_in(self) -> None:
        (token,) = re.findall(r'csrfmiddlewaretoken" value="(\w+)', self.get("/sign-in/"))
        form = {"username": "admin", "password": self.password, "csrfmiddlewaretoken": token}
        self.get("/sign-in/", form)

    def milliseconds(self, path: str) -> float:
        times = []
        for _ in range(REPEATS):
            start = time.perf_counter()
            self.get(path)
            times.append(time.perf_counter() - start)
        return 1000 * statistics.median(times)


@contextmanager
def serving(home: Path, *options: str) -> Iterator[Browser]:
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    command = [*MANAGE, "serve", "--port", str(port), *options]
    with subprocess.Popen(command, env=environment(home), stdout=subprocess.PIPE) as server:
        try:
            password = (server.stdout.readline() + server.stdout.readline()).split()[-1].decode()
            yield Browser(f"http://127.0.0.1:{port}", password)
            peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())
            print(f"  web process peak: {int(peak[0]) / 1000:.0f} MB")
        finally:
            server.terminate()


def time_pages(browser: Browser, home: Path) -> list[float]:
    ids = {
        "region": ask(home, "SELECT id FROM sources_place WHERE code = 'HHS4'"),
        "city": ask(home, "SELECT id FROM sources_place WHERE kind = 'city'"),
        "venue": ask(home, "SELECT venue_id FROM inspections_rank ORDER BY position"),
    }
    for table in ("queries", "monitors", "inspections", "ranking"):  # they count towards memory
        start = time.perf_counter()
        size = len(browser.get(f"/export/{table}.csv"))
        print(f"  export of {table}: {size / 1e6:.0f} MB in {time.perf_counter() - start:.1f} s")
    return [browser.milliseconds(page.format(**ids)) for page in PAGES]


def time_demo(home: Path) -> list[float]:
    print("The demo")
    start = time.perf_counter()
    with serving(home, "--demo") as browser:
        browser.get("/sign-in/")
        print(f"  sign-in page after {time.perf_counter() - start:.1f} s")
        browser.sign_in()
        while True:
            runs = json.loads(browser.get("/api/v1/runs/?kind=refresh&status=succeeded"))
            if len({run["job"] for run in runs["results"] if run["version"]}) == 3:
                break
            time.sleep(0.5)
        print(
            f"  every page filled, from trained models, after {time.perf_counter() - start:.0f} s"
        )
        return time_pages(browser, home / "demo")


def time_city(home: Path, data: Path) -> list[float]:
    print("City scale")
    steps = [["load", *(str(data / part) for part in CITY_SCALE)], ["export", "ranking"]]
    for step in [*steps, *(["train", job] for job in ("flu", "air", "venues"))]:
        start = time.perf_counter()
        command = subprocess.Popen(
            [*MANAGE, *step], env=environment(home), stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(command.pid, 0)
        assert status == 0, step
        name = "load" if step[0] == "load" else " ".join(step)
        print(f"  {name}: {time.perf_counter() - start:.0f} s, {usage.ru_maxrss / 1000:.0f} MB")
    with serving(home) as browser:
        browser.sign_in()
        return time_pages(browser, home)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as scratch:
        demo, city = time_demo(Path(scratch, "small")), time_city(Path(scratch, "large"), data)
    print(f"\n{'Median ms':<38}{'demo':>6}{'city':>6}{'ratio':>7}")
    for page, small, large in zip(PAGES, demo, city, strict=True):
        print(f"{page:<38}{small:6.0f}{large:6.0f}{large / small:7.1f}")


if __name__ == "__main__":
    main()
