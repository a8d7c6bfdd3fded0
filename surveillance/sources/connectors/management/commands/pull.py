import time
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.db.models import Q

from modeling import supervision
from surveillance.management.base import SiteCommand, progress_bar
from surveillance.sources.connectors import actions, schedule
from surveillance.sources.connectors.models import Feed, Pull
from surveillance.sources.connectors.pulling import INTERRUPTED


class Command(SiteCommand):
    help = "Pull feeds now, with or without a worker. Exits 1 if any fails."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "source",
            nargs="?",
            metavar="SOURCE",
            help="a feed's or a connector's name; default: all that aren't paused",
        )
        parser.add_argument("--afresh", action="store_true", help="fetch from the first day")

    def handle(self, **options: Any) -> None:
        feeds, failed = chosen(options["source"]), 0
        for feed in feeds:
            pull = follow(actions.pull_now(feed, by=None, afresh=options["afresh"]))
            if pull.outcome == INTERRUPTED:  # it was left by a worker that has died
                pull = follow(actions.pull_now(feed, by=None))
            succeeded = pull.status == Pull.Status.SUCCEEDED
            (self.stdout if succeeded else self.stderr).write(f"{feed}: {pull.outcome}")
            failed += not succeeded
        supervision.settle()
        if failed:
            raise CommandError(f"{failed} of {len(feeds)} pulls failed.")


def chosen(source: str | None) -> list[Feed]:
    if not (names := ", ".join(Feed.objects.values_list("name", flat=True))):
        raise CommandError("No feed is set up. Add one on the Data page.")
    wanted = Q(paused=False)
    if source:
        wanted = Q(name=source.lower()) | wanted & Q(connector_name=source.lower())
    if not (feeds := list(Feed.objects.filter(wanted))):
        cause = f"There is no feed {source!r}" if source else "Every feed is paused"
        raise CommandError(f"{cause}. Name one of: {names}.")
    return feeds


def follow(pull: Pull) -> Pull:
    """Do it here or, if someone else has it already, wait for them."""
    with progress_bar() as bar:
        while True:
            schedule.run_here(pull, bar)
            if not (latest := Pull.objects.filter(pk=pull.pk).first()):
                raise CommandError("The feed was removed.")
            if not latest.is_active:
                return latest
            bar(latest.progress, latest.step)
            time.sleep(supervision.POLL_SECONDS)
            schedule.fail_interrupted()
