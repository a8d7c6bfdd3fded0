from contextlib import ExitStack
from typing import Any

from celery import shared_task, signals
from django.utils import timezone

from modeling import runs, supervision
from modeling.heartbeat import beating
from modeling.models import Pulse

while_worker_runs = ExitStack()


@shared_task
def execute_run(run_id: int) -> None:
    supervision.execute(run_id)


@shared_task
def sweep_runs() -> None:
    runs.sweep()


@shared_task
def start_due_runs() -> None:
    runs.start_due()


@signals.worker_ready.connect
def start_pulse(sender: Any, **_: object) -> None:
    queues = [queue.name for queue in sender.task_consumer.queues]

    def pulse() -> None:
        for queue in queues:
            Pulse(queue, seen_at=timezone.now()).save()

    pulse()
    while_worker_runs.callback(Pulse.objects.filter(queue__in=queues).delete)
    while_worker_runs.enter_context(beating(pulse))


@signals.worker_shutdown.connect
def stop_pulse(**_: object) -> None:
    while_worker_runs.close()
