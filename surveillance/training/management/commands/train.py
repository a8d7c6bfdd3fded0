import time
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from modeling import runs, supervision
from modeling.models import Pulse, Run
from modeling.recipes import recipes
from surveillance.management.base import ProgressBar, SiteCommand
from surveillance.training import actions


class Command(SiteCommand):
    help = "Start a training run and follow it. With no worker running, this command does the work."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job", choices=recipes.names())
        parser.add_argument("--model", default="", help="default: the live version's")

    def handle(self, **options: Any) -> None:
        runs.sweep()  # a run that died with its worker must not block this one
        run = actions.retrain(recipes[options["job"]], by=None, model=options["model"])
        with ProgressBar() as bar:

            def show() -> None:
                run.refresh_from_db()
                bar(run.progress, run.step or "Waiting for a worker")

            while run.is_active:
                if run.queue not in Pulse.served_queues():
                    runs.sweep()
                    supervision.execute(run.pk, show)
                time.sleep(supervision.POLL_SECONDS)
                show()
            bar(1, "Publishing estimates")
            supervision.settle()
        if run.status != Run.Status.SUCCEEDED:
            raise CommandError(f"{run} {run.status}. {run.outcome}")
        self.stdout.write(f"{run.recipe.label}: {run.version}. {run.outcome}")
