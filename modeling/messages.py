from celery import current_app
from django.db import transaction


def send_after_commit(task: str, *ids: int, queue: str = "quick") -> None:
    """Nudge a worker about rows that are being saved. If the broker is down, a sweep does later."""
    transaction.on_commit(lambda: current_app.send_task(task, ids, queue=queue), robust=True)
