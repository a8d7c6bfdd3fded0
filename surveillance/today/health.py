"""Which parts of the site are running."""

import logging

from django.db import DatabaseError

from modeling.models import Pulse

logger = logging.getLogger(__name__)

# By the name of its pulse: its name in the health check, and what the banner says without it.
PULSES = {
    "quick": (
        "quick_worker",
        "No worker is running, so new data, estimates and alerts are waiting.",
    ),
    "scheduler": (
        "scheduler",
        "The scheduler is not running, so feeds, retries and retention are waiting.",
    ),
    "training": ("training_worker", "No training worker is running, so training is waiting."),
}


def parts_answering() -> dict[str, bool]:
    try:
        database, beating = True, Pulse.served_queues()
    except DatabaseError:
        database, beating = False, set()
    others = {name: pulse in beating for pulse, (name, _) in PULSES.items()}
    return {"database": database, "broker": broker_answers(), **others}


def broker_answers() -> bool:
    from surveillance.celery import app  # slow to import, and most commands do without

    try:
        with app.connection_for_write(connect_timeout=2) as broker:
            broker.ensure_connection(max_retries=0)
            broker.default_channel.queue_declare("quick")
    except Exception:  # each transport has errors of its own
        logger.exception("The broker doesn't answer")
        return False
    return True


def what_has_stopped() -> str:
    """The gravest stoppage, in a sentence; empty when all is well."""
    beating = Pulse.served_queues()
    return next((words for pulse, (_, words) in PULSES.items() if pulse not in beating), "")
