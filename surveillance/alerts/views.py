from django.conf import settings
from django.contrib import messages
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.roles import Right
from surveillance.alerts import delivery, episodes
from surveillance.alerts.filters import EpisodeFilter
from surveillance.alerts.models import Delivery, Episode
from surveillance.middleware import go_back
from surveillance.paging import page_of


@requires(Right.SEE_SIGNALS)
def overview(request: SignedInRequest) -> HttpResponse:
    visible = Episode.objects.visible_to(request.user)
    chosen = EpisodeFilter(request.GET, visible.select_related("acknowledged_by"))
    newest_first = chosen.qs.order_by(F("ended_on").desc(nulls_first=True), "-started_on", "-id")
    context = {
        "form": chosen.form,
        "page": page_of(request, newest_first),
        "open_count": visible.open().count(),
        "subscriptions": delivery.subscriptions(request.user).items(),
        "email_works": bool(settings.EMAIL_URL),
    }
    return render(request, "alerts/overview.html", context)


@requires(Right.SEE_SIGNALS)
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    episode = get_object_or_404(Episode.objects.visible_to(request.user), pk=pk)
    emails = Delivery.objects.filter(event__episode=episode).select_related("user", "event")
    return render(request, "alerts/episode.html", {"episode": episode, "emails": emails})


@requires(Right.SEE_SIGNALS)
@require_POST
def acknowledge(request: SignedInRequest, pk: int) -> HttpResponse:
    episode = get_object_or_404(Episode.objects.visible_to(request.user), pk=pk)
    episodes.acknowledge(episode, by=request.user)
    return go_back(request)


@requires(Right.SEE_SIGNALS)
@require_POST
def subscribe(request: SignedInRequest) -> HttpResponse:
    delivery.subscribe(request.user, request.POST.getlist("rule"))
    messages.success(request, "Your choice of emails is saved.")
    return go_back(request)
