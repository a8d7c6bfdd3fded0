"""The real thing, in real processes: for the end-to-end tests and the fault and load scripts."""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import httpx
import psutil
import psycopg

from tests.servers import PATIENCE_SECONDS, free_port, running

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
STACKS = ("sqlite", "postgresql")
SETTINGS = ("BELLWETHER_", "DATABASE_URL", "BROKER_URL", "EMAIL_URL")


class Site:
    """On SQLite or, given their addresses, on PostgreSQL and Redis with no folder in common."""

    def __init__(self, folder, postgres_url=None, redis_url=None):
        self.folder, self.home, self.processes = folder, folder / "home", []
        self.database_url = self.log = self.postgres = self.redis = None
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(SETTINGS)} | {
            "BELLWETHER_TILES": "",  # tests reach no other host
            "BELLWETHER_ENCODER": "",
            "BELLWETHER_TIME_ZONE": "America/New_York",
            "DJANGO_SETTINGS_MODULE": "surveillance.settings",
        }
        if postgres_url:
            name = f"site_{uuid4().hex}"
            with psycopg.connect(postgres_url, autocommit=True) as server:
                server.execute(f"CREATE DATABASE {name}")
            self.database_url = f"{postgres_url.rpartition('/')[0]}/{name}"
            self.environment |= {
                "DATABASE_URL": self.database_url,
                "BROKER_URL": redis_url,
                "BELLWETHER_SECRET_KEY": uuid4().hex * 2,
            }

    @property
    def is_demo(self):
        return "BELLWETHER_DEMO" in self.environment

    def start(self, *arguments, **streams):
        home = self.folder / uuid4().hex if self.database_url else self.home
        process = subprocess.Popen(
            [*MANAGE, *map(str, arguments)],
            env=self.environment | {"BELLWETHER_HOME": str(home)},
            text=True,
            **{"stdout": subprocess.PIPE, "stderr": self.log, **streams},
        )
        self.processes.append(process)
        return process

    def command(self, *arguments):
        process = self.start(*arguments, stderr=subprocess.PIPE)
        printed = process.communicate()
        self.processes.remove(process)
        return subprocess.CompletedProcess(arguments, process.returncode, *printed)

    def output(self, *arguments):
        done = self.command(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def serve(self, *options):
        """Returns its address, which `url` holds too."""
        self.url = f"http://127.0.0.1:{(port := free_port())}"
        process = self.start("serve", "--port", port, *options)
        printed = "".join(process.stdout.readline() for _ in range(3))
        assert self.url in printed
        if password := re.findall(r"Password: (\S+)", printed):
            (self.password,) = password
        return self.url

    def serve_demo(self):
        """The demo lives apart, and later commands go to it too."""
        self.serve("--demo")
        self.environment["BELLWETHER_DEMO"] = "true"
        return self.url

    def serve_everything(self):
        if not self.database_url:
            return self.serve()
        for part in (("worker", "quick"), ("worker", "training"), ("scheduler",)):
            self.start(*part)
        return self.serve("--web-only")

    def accounts(self, role, count=1):
        """New people's API tokens and session cookies. Hashing passwords would take too long."""
        lines = self.output("shell", "-v0", "-c", ACCOUNTS.format(role=role, count=count))
        return [dict(zip(ACCOUNT, line.split(), strict=True)) for line in lines.splitlines()]

    def client(self, account, url=None):
        return httpx.Client(
            base_url=url or self.url,
            headers={"Authorization": f"Token {account['token']}"},
            cookies={"bellwether-demo" if self.is_demo else "bellwether": account["session"]},
            timeout=PATIENCE_SECONDS,
            trust_env=False,
        )

    def family(self, containing=""):
        """Our processes and their descendants, or those whose command line has this in it."""
        found = []
        for process in self.processes:
            with suppress(psutil.Error):
                if process.poll() is None:
                    parent = psutil.Process(process.pid)
                    found += [parent, *parent.children(recursive=True)]
        return [each for each in alive(found) if containing in command_of(each)]

    def workers(self, queue):
        return [each for each in self.family() if command_of(each).endswith(f" {queue}")]

    def stop(self):
        for process in self.processes:
            process.terminate()
        while self.processes:
            self.processes.pop().communicate(timeout=60)

    def sql(self, statement):
        if self.database_url:
            database = psycopg.connect(self.database_url)
        else:
            home = self.home / "demo" if self.is_demo else self.home
            database = sqlite3.connect(home / "bellwether.sqlite3", timeout=30)
        with closing(database), database:
            rows = database.execute(statement)
            return rows.fetchall() if rows.description else []

    def one(self, query):
        rows = self.sql(query)
        return rows[0][0] if rows else None


@contextmanager
def site_on(stack, folder):
    """With servers of its own in the folder, as its `postgres` and `redis`, if it needs them."""
    with ExitStack() as held:
        folder.chmod(0o711)  # PostgreSQL may run as another user
        servers = held.enter_context(running(within=folder)) if stack == "postgresql" else ()
        site = Site(folder, *(server.url for server in servers))
        site.postgres, site.redis = servers or (None, None)
        held.callback(site.stop)
        yield site


ACCOUNT = ("id", "username", "token", "session")
ACCOUNTS = """
from uuid import uuid4
from django.test import Client
from surveillance.accounts.models import User
from surveillance.accounts.tokens import issue_token
for _ in range({count}):
    user, client = User.objects.create(username=uuid4().hex[:8], role="{role}"), Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    print(user.pk, user.username, issue_token(user=user, label="ours"), client.session.session_key)
"""


def command_of(process):
    try:
        return " ".join(process.cmdline())
    except psutil.Error:  # it has just ended
        return ""


def alive(processes):
    return [process for process in processes if command_of(process)]
