from celery import shared_task

from surveillance.sources import actions, pipeline
from surveillance.sources.models import Import


@shared_task
def process_import(import_id: int) -> None:
    batch = Import.objects.get(pk=import_id)
    if batch.status == Import.Status.UPLOADED:
        pipeline.check(batch)
    elif batch.status == Import.Status.QUEUED:
        pipeline.publish(batch)


@shared_task
def sweep_imports() -> None:
    actions.sweep()
