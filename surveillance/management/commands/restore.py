from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from surveillance.accounts.models import User
from surveillance.backups import restore
from surveillance.errors import Declined
from surveillance.home import sole_use
from surveillance.management.base import SiteCommand
from surveillance.sources.models import Import


class Command(SiteCommand):
    help = "Bring a backup back into the embedded database. The site must be stopped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="overwrite what is stored")

    def handle(self, **options: Any) -> None:
        if not options["replace"] and (User.objects.exists() or Import.objects.exists()):
            raise Declined(f"{settings.HOME} holds data. To overwrite it, add --replace.")
        with sole_use():
            restore(options["file"])
        self.stdout.write(f"Restored {options['file']}.")
