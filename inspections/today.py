"""The food job's panels on the Today page."""

from typing import Any

from inspections import ranking, stores
from inspections.evidence import triage
from inspections.fieldwork import planning, rounds
from inspections.models import Dispatch, Rank
from surveillance.accounts.models import User
from surveillance.accounts.roles import Right

SHOWN = 5


def my_visits(user: User) -> dict[str, Any] | None:
    mine = rounds.summary(user)
    return mine if mine["rounds"] or not user.can(Right.DISPATCH) else None


def evidence(user: User) -> dict[str, Any] | None:
    reported = triage.with_ranks(triage.by_venue(triage.unanswered(stores.present()))[:SHOWN])
    waiting = triage.complaints_waiting()
    return {"reported": reported, "waiting": waiting} if reported or waiting["open"] else None


def venues(user: User) -> dict[str, Any]:
    as_of = stores.present()
    return {
        "as_of": as_of,
        "top": list(planning.worth_visiting(as_of)[:SHOWN]),
        "open": Dispatch.objects.open().count(),
        "overdue": Dispatch.objects.overdue().count(),
        "owed": Rank.objects.filter(ranking.overdue(as_of)).count(),
    }
