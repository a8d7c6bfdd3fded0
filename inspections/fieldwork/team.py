"""Who inspects, in which district, and when they are away."""

from datetime import date

import pandas as pd
from django.db import transaction
from django.db.models import Count, OuterRef, Q, QuerySet

from inspections.models import Absence, Dispatch, District, Venue
from modeling import runs
from surveillance.accounts.models import User, audit
from surveillance.accounts.roles import Role
from surveillance.sources.boundaries import containing
from surveillance.sources.boundaries.models import Boundary


def inspectors() -> QuerySet:
    """Those who can be sent. Supervisors make visits too."""
    people = User.objects.filter(is_active=True, role__in=[Role.INSPECTOR, Role.SUPERVISOR])
    return people.order_by("role", "name", "username")


def with_workload(people: QuerySet) -> QuerySet:
    return people.annotate(workload=Count("visits", filter=Q(visits__status=Dispatch.Status.OPEN)))


def absences_on(day: date | OuterRef) -> QuerySet:
    return Absence.objects.filter(first_day__lte=day, last_day__gte=day)


def at_work_on(day: date) -> QuerySet:
    return inspectors().exclude(pk__in=absences_on(day).values("inspector"))


def districts_of(venues: pd.DataFrame) -> pd.Series:
    districts = list(District.objects.all())
    by_code = {code: each.name for each in districts for code in each.postal_codes}
    found = venues.postal_code.map(plain_code).map(by_code).astype("str").fillna("")
    for boundary_set in sorted({each.boundary_set for each in districts} - {""}):
        names = [each.name for each in districts if each.boundary_set == boundary_set]
        inside = pd.Series(containing(boundary_set, venues.latitude, venues.longitude), found.index)
        found = found.mask(inside.isin(names), inside)
    return found


def plain_code(postal_code: str) -> str:
    """A ZIP+4 lies in its ZIP code's district."""
    code = postal_code.upper().replace(" ", "")
    return code[:5] if len(code) == 10 and code[5] == "-" else code


@transaction.atomic
def add_districts(boundary_set: str, *, by: User) -> None:
    """One for each boundary of a set or, given none, for each postal code that has no district."""
    if boundary_set:
        names = Boundary.objects.filter(set_name=boundary_set).values_list("name", flat=True)
        for name in names:
            District.objects.update_or_create(name=name, defaults={"boundary_set": boundary_set})
    else:
        taken = {code for each in District.objects.all() for code in each.postal_codes}
        codes = Venue.objects.exclude(postal_code="").values_list("postal_code", flat=True)
        free = {*map(plain_code, codes.distinct())} - taken
        new = [District(name=code, postal_codes=[code]) for code in free]
        District.objects.bulk_create(new, ignore_conflicts=True)
    redraw(f"Added those of {boundary_set or 'the postal codes'}", by=by)


def redraw(change: str, *, by: User) -> None:
    audit(by, "Changed the districts", change)
    runs.start_refresh("venues", "The districts changed")
