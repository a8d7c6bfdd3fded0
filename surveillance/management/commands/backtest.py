from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from surveillance.backtests import backtests
from surveillance.errors import Declined
from surveillance.management.base import SiteCommand, output_file, progress_bar
from surveillance.sources.command_line import add_answer_options
from surveillance.sources.reading import write_csv
from surveillance.templatetags.figures import score


class Command(SiteCommand):
    help = "Replay a model on files, with only what was known at each date. Prints its scores."

    def add_arguments(self, parser: ArgumentParser) -> None:
        jobs = parser.add_subparsers(dest="job", required=True)
        for backtest in backtests:
            job = jobs.add_parser(backtest.name, help=backtest.help, description=backtest.help)
            backtest.add_arguments(job)
            job.add_argument("--out", type=Path, required=True, metavar="FILE")
            job.add_argument("--seed", type=int, default=0)
            add_answer_options(job)

    def handle(self, **options: Any) -> None:
        if "start" in options and options["start"] > options["end"]:
            raise Declined("--from is after --to.")
        if not options["out"].parent.is_dir():
            raise Declined(f"There is no folder {options['out'].parent} to write to.")
        with progress_bar() as bar:
            rows, scores = backtests[options["job"]].run(options, bar)
        with output_file(options["out"]) as file:
            file.write(write_csv(rows))
        self.stdout.write(f"Wrote {len(rows):,} rows to {options['out']}.")
        if scores:
            self.print_table(
                ["", *scores],
                [
                    [figure, *(score(line[figure]) for line in scores.values())]
                    for figure in next(iter(scores.values()))
                ],
            )
