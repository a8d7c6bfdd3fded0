import atexit
import os
from contextlib import ExitStack
from typing import Any

from celery import shared_task, signals
from django.utils import timezone

from modeling import runs, supervision
from modeling.heartbeat import bearing_outage, beating
from modeling.models import Pulse

while_process_runs = ExitStack()


# Acknowledged late, or a busy worker would reserve the next run while another stood idle.
@shared_task(acks_late=True)
def execute_run(run_id: int) -> None:
    supervision.execute(run_id)


@shared_task(acks_late=True)
def help_with_study(run_id: int) -> None:
    supervision.assist(run_id)


@shared_task
def sweep_runs() -> None:
    runs.sweep()


@shared_task
def start_due_runs() -> None:
    runs.start_due()


@signals.worker_ready.connect
def start_worker_pulse(sender: Any, **_: object) -> None:
    start_pulse(queues := [queue.name for queue in sender.task_consumer.queues])
    with bearing_outage():
        runs.send_queued(queues)


@signals.beat_init.connect
def start_scheduler_pulse(**_: object) -> None:
    start_pulse(["scheduler"])
    atexit.register(while_process_runs.close)


def start_pulse(queues: list[str]) -> None:
    process = Pulse.process_name(os.getpid())

    def pulse() -> None:
        for queue in queues:
            now = {"seen_at": timezone.now()}
            Pulse.objects.update_or_create(queue=queue, process=process, defaults=now)

    with bearing_outage():
        pulse()
    while_process_runs.enter_context(bearing_outage())
    while_process_runs.callback(Pulse.objects.filter(process=process).delete)
    while_process_runs.enter_context(beating(pulse))


@signals.worker_shutting_down.connect
def stop_at_once(**_: object) -> None:
    """Celery would wait for a run, which can take hours. Whatever is cut short is tried again."""
    while_process_runs.close()
    os._exit(0)
