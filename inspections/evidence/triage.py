"""What a supervisor has to look at each morning."""

from datetime import date

from django.db.models import Count, F, Max, Q, QuerySet, Sum

from inspections import ranking, stores
from inspections.evidence import complaints

COLUMNS = ["venue_id", "name", "position", "posts", "complaints", "credit", "newest"]


def reported(as_of: date) -> QuerySet:
    """The ranks of venues with recent reports of illness, those with the most first."""
    recent = stores.lately("venue__credits__day", as_of)
    standing = Q(venue__credits__post=None) | Q(venue__credits__post__wrong=False)
    totals = (
        ranking.ranked()
        .filter(recent, standing)
        .annotate(
            name=F("venue__name"),
            posts=Count("venue__credits__post"),
            complaints=Count("venue__credits__complaint"),
            credit=Sum("venue__credits__share"),
            newest=Max("venue__credits__day"),
        )
    )
    return totals.order_by("-credit", "position")


def to_review() -> QuerySet:
    return complaints.listed().filter(complaints.awaiting()["review"])


def complaints_waiting() -> dict[str, int]:
    counts = {name: Count("pk", filter=which) for name, which in complaints.awaiting().items()}
    return complaints.listed().filter(complaints.OPEN).aggregate(**counts)
