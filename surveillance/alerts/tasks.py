from celery import shared_task

from surveillance.alerts import delivery


@shared_task
def deliver_due() -> None:
    delivery.deliver_due()
