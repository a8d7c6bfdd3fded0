"""Emails each inspector their list of visits whenever it changes, until the server has taken it."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from inspections.fieldwork import team
from inspections.fieldwork.rounds import rounds_of
from inspections.models import Notice
from surveillance.accounts.models import User

logger = logging.getLogger(__name__)

RETRY = timedelta(minutes=5)


def owe(*inspectors: User) -> None:
    """The scheduler sends it within a minute, so a batch of changes makes one email."""
    for inspector in inspectors:
        if settings.EMAIL_URL and inspector.email:
            Notice.objects.update_or_create(
                inspector=inspector, defaults={"due_at": timezone.now()}
            )


def send_due() -> None:
    now = timezone.now()
    # Since a list was owed, its inspector may have left, or email have been turned off.
    Notice.objects.exclude(inspector__in=team.inspectors() if settings.EMAIL_URL else []).delete()
    for notice in Notice.objects.filter(due_at__lte=now).select_related("inspector"):
        # Claiming it sets the next try, so a worker that dies mid-send loses nothing.
        this = Notice.objects.filter(pk=notice.pk)
        if this.filter(due_at=notice.due_at).update(due_at=now + RETRY):
            try:
                send(notice.inspector)
            except OSError as error:
                logger.warning("An inspector's list wasn't emailed (%s)", type(error).__name__)
            else:
                this.filter(due_at=now + RETRY).delete()  # unless it has changed again


def send(inspector: User) -> None:
    link = settings.PUBLIC_URL and settings.PUBLIC_URL + reverse("my-visits")
    body = render_to_string("visits/email.txt", {"rounds": rounds_of(inspector), "link": link})
    send_mail("Your visits have changed", body, None, [inspector.email])
