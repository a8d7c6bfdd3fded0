from argparse import ArgumentParser
from typing import Any

from surveillance.accounts.people import NewPersonForm, add_person
from surveillance.accounts.roles import Role
from surveillance.forms import cleaned
from surveillance.management.base import SiteCommand


class Command(SiteCommand):
    help = "Add an account and print its first password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--role", required=True, choices=Role.values)
        parser.add_argument("--name", default="", help="full name")
        parser.add_argument("--email", default="")

    def handle(self, **options: Any) -> None:
        form = NewPersonForm(options)
        cleaned(form)
        self.stdout.write(
            f"Password for {options['username']}: {add_person(form.instance, by=None)}"
        )
