"""The Celery workers and the scheduler, as children that live and die with `serve`."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from modeling.models import QUEUES, Pulse
from modeling.supervision import child_environment
from surveillance.celery import app

logger = logging.getLogger(__name__)

RESTART_SECONDS = 3


def commands() -> dict[str, list[str]]:
    # Threads, not forks: heavy work goes to a spawned process, and the thread only watches it.
    worker = ["worker", "--pool=threads", "--without-mingle", "--without-gossip"]
    return {
        "quick worker": [*worker, "--queues=quick", "--hostname=quick@%h", "--concurrency=8"],
        "training worker": [
            *worker,
            *("--queues=training", "--hostname=training@%h"),
            *("--concurrency=1", "--prefetch-multiplier=1"),
        ],
        "scheduler": ["beat", "--scheduler=celery.beat:Scheduler"],  # which keeps no file
    }


def start(arguments: list[str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "surveillance.background", "--quiet", *arguments],
        env=child_environment(),
        stdin=subprocess.PIPE,
        start_new_session=True,
    )


@contextmanager
def background() -> Iterator[None]:
    """Keep them running for as long as the block does."""
    if settings.BROKER_FILE:  # made here, since workers that start together race to make it
        with app.connection_for_write() as broker:
            for queue in QUEUES:
                broker.default_channel.queue_declare(queue)
    children = {name: start(arguments) for name, arguments in commands().items()}
    stopping = threading.Event()

    def restart_the_dead() -> None:
        while not stopping.wait(RESTART_SECONDS):
            for name, child in children.items():
                if child.poll() is not None:
                    logger.error(
                        "The %s stopped (exit code %s); restarting", name, child.returncode
                    )
                    children[name] = start(commands()[name])

    watcher = threading.Thread(target=restart_the_dead, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        for child in children.values():
            child.communicate()  # closes its input, on which it exits
        if settings.BROKER_FILE:  # these were the only workers
            Pulse.objects.all().delete()
