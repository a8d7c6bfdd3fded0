from datetime import date, timedelta

from django import forms
from django.conf import settings
from django.core.validators import MinValueValidator
from django.http import HttpRequest
from django.utils import timezone

from surveillance.forms import cleaned


def as_of(*last_days: date | None) -> date:
    """A job's present: today or, when its data is historical, the last day of that data."""
    today = timezone.localdate()
    last = max(filter(None, last_days), default=today)
    return last if today - last > timedelta(days=settings.HISTORICAL_AFTER_DAYS) else today


class AsOfForm(forms.Form):
    as_of = forms.DateField(required=False, validators=[MinValueValidator(date(1900, 1, 1))])


def asked_for(request: HttpRequest, present: date) -> date:
    """The day that a page is set on: an earlier one if the address names it."""
    return min(cleaned(AsOfForm(request.GET))["as_of"] or present, present)
