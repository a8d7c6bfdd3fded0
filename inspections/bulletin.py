"""Counts only: a bulletin is passed around, and a venue's rank is no finding against it."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db.models import Count

from inspections import stores
from inspections.models import Complaint, Inspection, Venue
from surveillance.accounts.models import User
from surveillance.accounts.roles import Right
from surveillance.today.panels import Panel, chapters

WEEKS = 5


@dataclass
class Week:
    last: date
    inspections: int = 0
    judged: int = 0
    failures: int = 0
    complaints: int = 0

    @property
    def share(self) -> float | None:
        return self.failures / self.judged if self.judged else None


def food_this_week(user: User) -> dict[str, Any] | None:
    if not Venue.objects.exists():
        return None
    as_of = stores.present()
    first, last = as_of - timedelta(weeks=WEEKS), as_of - timedelta(days=1)
    weeks = [Week(last - timedelta(weeks=back)) for back in range(WEEKS)]
    made = Inspection.objects.filter(date__range=(first, last)).values_list("date", "failed")
    for day, failed, count in made.annotate(Count("pk")):
        week = weeks[(last - day).days // 7]
        week.inspections += count
        week.judged += count * (failed is not None)
        week.failures += count * bool(failed)
    received = Complaint.objects.filter(received_on__range=(first, last)).values_list("received_on")
    for day, count in received.annotate(Count("pk")):
        weeks[(last - day).days // 7].complaints += count
    return {"as_of": as_of, "weeks": weeks}


chapters.register(Panel("bulletin/food.html", Right.SEE_VENUES, food_this_week, order=40))
