"""What a supervisor has to look at each morning."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet, Sum
from django.utils import timezone
from django_filters import rest_framework as filters

from inspections import ranking, stores
from inspections.evidence.complaints import OPEN, handlers
from inspections.models import Complaint, Credit, Rank


def recent(as_of: date) -> QuerySet:
    """The last days' credits, of the venues that are ranked."""
    is_ranked = Exists(Rank.objects.filter(venue=OuterRef("venue")))
    return Credit.objects.filter(stores.lately("day", as_of), is_ranked).exclude(post__wrong=True)


def unanswered(as_of: date) -> QuerySet:
    """Those for which nobody has been sent, and that no inspection has followed."""
    waiting = ranking.unsent(Rank.objects.filter(venue=OuterRef("venue")))
    return recent(as_of).filter(Exists(waiting.exclude(last_inspected__gte=OuterRef("day"))))


def by_venue(credits: QuerySet) -> QuerySet:
    totals = credits.values("venue_id").annotate(
        posts=Count("post"), complaints=Count("complaint"), credit=Sum("share"), newest=Max("day")
    )
    return totals.order_by("-credit", "-newest", "venue_id")


def with_ranks(totals: Iterable[dict[str, Any]]) -> list[tuple[Rank, dict[str, Any]]]:
    by_id = {row["venue_id"]: row for row in totals}
    ranks = ranking.ranked().in_bulk(by_id)
    return [(ranks[pk], row) for pk, row in by_id.items() if pk in ranks]


def listed() -> QuerySet:
    is_sure = Exists(Credit.objects.filter(complaint=OuterRef("pk"), sure=True))
    is_named = Exists(Complaint.eaten_at.through.objects.filter(complaint=OuterRef("pk")))
    newest_first = Complaint.objects.order_by("-received_on", "-received_second", "pk")
    return newest_first.annotate(matched=is_sure | is_named).select_related("owner")


def awaiting() -> dict[str, Q]:
    """The ways in which a complaint of `listed` can need attention."""
    return {
        "open": OPEN,
        "review": OPEN & Q(matched=False),
        "overdue": OPEN & Q(due_on__lt=timezone.localdate()),
    }


class ComplaintFilter(filters.FilterSet):
    show = filters.ChoiceFilter(
        choices=[
            ("open", "Open"),
            ("review", "Open, with a doubtful match"),
            ("overdue", "Open, past the deadline"),
        ],
        empty_label="All",
        method="narrow",
    )
    owner = filters.ModelChoiceFilter(
        queryset=handlers(), to_field_name="username", empty_label="Anyone"
    )

    def narrow(self, complaints: QuerySet, name: str, show: str) -> QuerySet:
        return complaints.filter(awaiting()[show])


def next_to_review(complaint: Complaint) -> Complaint | None:
    """Down the list, so that one which can't be settled yet doesn't come up again."""
    day, second = complaint.received_on, complaint.received_second
    further_down = (
        Q(received_on__lt=day)
        | Q(received_on=day, received_second__lt=second)
        | Q(received_on=day, received_second=second, pk__gt=complaint.pk)
    )
    return listed().filter(awaiting()["review"], further_down).first()


def complaints_waiting() -> dict[str, int]:
    counts = {name: Count("pk", filter=which) for name, which in awaiting().items()}
    return listed().filter(OPEN).aggregate(**counts)
