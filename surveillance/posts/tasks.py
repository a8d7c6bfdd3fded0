from celery import shared_task

from surveillance.posts import privacy


@shared_task
def forget_old_text() -> None:
    privacy.forget_old_text()
