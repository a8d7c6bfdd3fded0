from argparse import ArgumentParser
from typing import Any

from modeling.studies import studies
from surveillance.management.base import SiteCommand
from surveillance.training import actions, command_line, findings


class Command(SiteCommand):
    help = "Run a study on the stored data and print its findings, which the site shows too."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study", choices=studies.names())
        command_line.add_options(parser)

    def handle(self, **options: Any) -> None:
        chosen = command_line.options(options)
        run = actions.run_study(studies[options["study"]], by=None, options=chosen)
        command_line.follow(run)
        self.stdout.write(run.outcome)
        for table in run.findings["tables"]:
            self.stdout.write(f"\n{table['title']}")
            if rows := findings.written(table):
                self.print_table(table["columns"], rows)
            if len(rows) < len(table["data"]):
                self.stdout.write(f"The page of run {run.pk} has all of it, with a CSV.")
