"""The real thing: `serve` with its workers, and Chromium."""

import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

MANAGE = Path(__file__).parents[2] / "manage.py"
PATIENCE_SECONDS = 180
expect.set_options(timeout=PATIENCE_SECONDS * 1000)


class Site:
    def __init__(self, home):
        self.home, self.process = home, None
        self.environment = os.environ | {
            "BELLWETHER_HOME": str(home),
            "BELLWETHER_TILES": "",  # tests reach no other host
            "DJANGO_SETTINGS_MODULE": "surveillance.settings",
        }

    def command(self, *arguments):
        line = [sys.executable, MANAGE, *map(str, arguments)]
        return subprocess.run(line, env=self.environment, capture_output=True, text=True)

    def serve(self, *options):
        with socket.create_server(("127.0.0.1", 0)) as unused:
            port = unused.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        line = [sys.executable, MANAGE, "serve", "--port", str(port), *options]
        self.process = subprocess.Popen(
            line, env=self.environment, stdout=subprocess.PIPE, text=True
        )
        self.printed = "".join(self.process.stdout.readline() for _ in range(3))
        self.password = "".join(re.findall(r"Password: (\S+)", self.printed))

    def stop(self):
        if self.process:
            self.process.send_signal(signal.SIGINT)
            self.process.communicate(timeout=30)
            self.process = None

    def sql(self, statement):
        with closing(sqlite3.connect(self.home / "bellwether.sqlite3", timeout=30)) as db, db:
            return db.execute(statement).fetchall()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := condition()):
            assert time.monotonic() < deadline, "gave up waiting"
            time.sleep(0.1)
        return result


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path / "home")
    yield site
    site.stop()


@pytest.fixture
def sign_in(site):
    """Gives a page signed in to the site, and fails the test if any page logs an error."""
    errors = []
    with sync_playwright() as playwright:
        on_path = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
        browser = playwright.chromium.launch(executable_path=next(on_path, None))

        def sign_in(username, password, width=1280):
            page = browser.new_page(base_url=site.url, viewport={"width": width, "height": 850})
            page.on("pageerror", errors.append)
            page.on("console", lambda line: line.type == "error" and errors.append(line.text))
            page.on(
                "request", lambda r: r.url.startswith((site.url, "blob:")) or errors.append(r.url)
            )
            page.goto("/")
            page.get_by_label("Username").fill(username)
            page.get_by_label("Password").fill(password)
            page.get_by_role("button", name="Sign in").click()
            return page

        yield sign_in
    assert errors == []
