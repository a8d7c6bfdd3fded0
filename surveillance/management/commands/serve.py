import os
import signal
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from waitress import create_server

from surveillance.accounts.models import User
from surveillance.accounts.people import add_person
from surveillance.accounts.roles import Role
from surveillance.demo.accounts import demo_accounts
from surveillance.errors import Declined
from surveillance.home import setting_up
from surveillance.management.base import SiteCommand
from surveillance.processes import background, prepare_broker, start
from surveillance.sources.reading import MAX_FILE_BYTES

EVERY_ADDRESS = ("0.0.0.0", "::")


class Command(SiteCommand):
    help = "Run the site with its workers and scheduler. Ctrl-C stops them all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="simulated data, kept apart")
        parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--web-only", action="store_true", help="leave `worker` and `scheduler` to you"
        )

    def handle(self, **options: Any) -> None:
        host, port = options["host"], options["port"]
        shown = f"[{host}]" if ":" in host else host
        if host not in EVERY_ADDRESS:
            settings.ALLOWED_HOSTS.append(shown)
        elif not settings.PUBLIC_URL:
            settings.ALLOWED_HOSTS.append("*")  # we can't know the names that lead here
        try:
            server = create_server(
                get_wsgi_application(),
                listen=f"{shown}:{port}",
                threads=4,
                outbuf_high_watermark=2**20,  # a long export waits for its reader
                max_request_body_size=2 * MAX_FILE_BYTES,
                **settings.PROXY_OPTIONS,
            )
        except (OSError, ValueError) as error:
            raise Declined(
                f"Can't listen on {shown}:{port} ({error}). Try another --port."
            ) from None
        if not settings.DEMO and os.geteuid() == 0:
            self.stderr.write("This is running as root. Give a real site an account of its own.")
        for stop in (signal.SIGINT, signal.SIGTERM):  # a shell's `&` leaves the first ignored
            signal.signal(stop, signal.default_int_handler)
        prepare_broker()
        with nullcontext() if options["web_only"] else background():
            reverse("today")  # loads every page now, not during the first request
            self.stdout.write(
                f"Bellwether is at {settings.PUBLIC_URL or f'http://{shown}:{port}'}/"
            )
            with setting_up():
                self.stdout.write(how_to_sign_in())
            self.stdout.write(f"Its data is in {settings.HOME}. Ctrl-C stops it.")
            self.stdout.flush()
            with start("demo") if settings.DEMO else nullcontext():
                server.run()


def how_to_sign_in() -> str:
    if settings.DEMO:
        return f"Sign in as {', '.join(Role.values)}. Password: {demo_accounts()}"
    if User.objects.filter(role=Role.ADMIN).exists() or User.objects.filter(username="admin"):
        return "Forgotten a password? Run: bellwether changepassword USERNAME"
    password = add_person(User(username="admin", role=Role.ADMIN), by=None)
    return f"Sign in as admin. This is shown only once. Password: {password}"
