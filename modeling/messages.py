from django.conf import settings
from django.db import transaction
from django.utils.module_loading import import_string


def send_after_commit(task: str, *ids: int, queue: str = "quick") -> None:
    """Nudge a worker about rows that are being saved. If the broker is down, a sweep does later."""
    transaction.on_commit(lambda: send_now(task, *ids, queue=queue), robust=True)


def send_now(task: str, *ids: int, queue: str) -> None:
    # Named by a setting, as Celery is slow to import and most commands send nothing.
    import_string(settings.TASK_APP).send_task(task, ids, queue=queue)
