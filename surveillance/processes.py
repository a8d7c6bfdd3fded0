"""The Celery workers and the scheduler: alone, or as children that live and die with `serve`."""

import logging
import subprocess
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from celery.exceptions import SecurityWarning
from django.conf import settings
from filelock import FileLock
from kombu.exceptions import OperationalError

from modeling.heartbeat import bearing_outage
from modeling.models import QUEUES, Pulse
from modeling.supervision import child_environment
from surveillance.celery import app

logger = logging.getLogger(__name__)

RESTART_SECONDS = 3
# Threads, not forks: heavy work goes to a spawned process, and the thread only watches it.
WORKER = ["worker", "--pool=threads", "--without-mingle", "--without-gossip", "--without-heartbeat"]
PARTS = {
    "quick": [*WORKER, "--queues=quick", "--hostname=quick@%h", "--concurrency=12"],
    "training": [
        *(*WORKER, "--queues=training", "--hostname=training@%h"),
        *("--concurrency=1", "--prefetch-multiplier=1"),
    ],
    "scheduler": ["beat", "--scheduler=celery.beat:Scheduler"],  # which keeps no file
}


def become(part: str) -> None:
    warnings.simplefilter("ignore", SecurityWarning)  # `serve` warns about root, once
    app.start(["--quiet", *PARTS[part]])


def prepare_broker() -> None:
    if settings.DATABASE_URL and settings.BROKER_FILE:
        logger.warning("With no BROKER_URL, only workers that share BELLWETHER_HOME get any work.")
    try:
        # Under a lock, since processes that start together race to make the embedded one.
        with FileLock(settings.HOME / "setup.lock"), app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            for queue in QUEUES:
                broker.default_channel.queue_declare(queue)
    except OperationalError as error:
        logger.warning("Can't use the broker at BROKER_URL (%s). Work waits until we can.", error)


def start(part: str) -> subprocess.Popen[bytes]:
    """It ends when its input is closed, as at the end of a `with` block."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "surveillance.background", part],
        env=child_environment(),
        stdin=subprocess.PIPE,
        start_new_session=True,
    )


@contextmanager
def background() -> Iterator[None]:
    """Keep all the parts running for as long as the block does."""
    children = {part: start(part) for part in PARTS}
    stopping = threading.Event()

    def restart_the_dead() -> None:
        while not stopping.wait(RESTART_SECONDS):
            for name, child in children.items():
                if child.poll() is not None:
                    logger.error(
                        "The %s process stopped (exit code %s); restarting", name, child.returncode
                    )
                    children[name] = start(name)

    watcher = threading.Thread(target=restart_the_dead, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        for child in children.values():
            child.communicate()  # closes its input, on which it exits
        ended = [Pulse.process_name(child.pid) for child in children.values()]
        with bearing_outage():
            Pulse.objects.filter(process__in=ended).delete()
