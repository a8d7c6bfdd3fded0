from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from surveillance.backups import restore
from surveillance.home import sole_use
from surveillance.management.base import SiteCommand


class Command(SiteCommand):
    help = "Bring a backup back as the embedded database. The site must be stopped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="set aside what is stored")

    def handle(self, **options: Any) -> None:
        with sole_use():
            set_aside = restore(options["file"], replace=options["replace"])
        self.stdout.write(f"Restored {options['file']}.")
        if set_aside:
            self.stdout.write(f"What was there before is in {set_aside}.")
