from argparse import ArgumentParser
from typing import Any

from modeling import runs, supervision
from modeling.recipes import recipes
from surveillance.management.base import SiteCommand
from surveillance.training import actions, command_line


class Command(SiteCommand):
    help = "Start a training run and follow it. With no worker running, this command does the work."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job", choices=recipes.names())
        parser.add_argument("--model", default="", help="default: the live version's")
        parser.add_argument(
            "--publish", action="store_true", help="make it live and pin it, whatever its score"
        )
        command_line.add_options(parser)

    def handle(self, **options: Any) -> None:
        runs.sweep()  # a run that died with its worker must not block this one
        recipe, chosen = recipes[options["job"]], command_line.options(options)
        run = actions.retrain(recipe, by=None, model=options["model"], options=chosen)
        command_line.follow(run)
        self.stdout.write(f"{recipe.label}: {run.version}. {run.outcome}")
        if options["publish"] and run.version:
            actions.promote(run.version, by=None)
            self.stdout.write("It is now live, and pinned.")
        supervision.settle()
