"""What the commands that start runs share."""

import time
from argparse import ArgumentParser
from typing import Any

from modeling import runs, supervision
from modeling.models import Pulse, Run
from surveillance.errors import Declined
from surveillance.management.base import progress_bar


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="an option; repeat the name to give a list",
    )


def options(given: dict[str, Any]) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    for name, _, value in (each.partition("=") for each in given["set"]):
        values.setdefault(name.strip().replace("-", "_"), []).append(value)
    return {name: "\n".join(lines) for name, lines in values.items()}


def follow(run: Run) -> None:
    """Show its progress until it has succeeded, doing the work here if no worker is running."""
    with progress_bar() as bar:

        def show() -> None:
            run.refresh_from_db()
            bar(run.progress, run.step or "Waiting its turn")

        while run.is_active:
            if run.queue not in Pulse.served_queues():
                runs.sweep()
                supervision.execute(run.pk, show)
            time.sleep(supervision.POLL_SECONDS)
            show()
    if run.status != Run.Status.SUCCEEDED:
        raise Declined(f"{run} {run.status}. {run.outcome}")
