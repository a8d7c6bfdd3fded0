from django.conf import settings
from django.contrib import messages
from django.db.models import F, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.roles import Right
from surveillance.accounts.views import show_secret
from surveillance.alerts import delivery, episodes, subscriptions
from surveillance.alerts.filters import EpisodeFilter
from surveillance.alerts.models import Delivery, Episode
from surveillance.alerts.rules import choices_for, rules
from surveillance.middleware import go_back
from surveillance.paging import page_of

FAILURES_SHOWN = 5


@requires(Right.SEE_ALERTS)
def overview(request: SignedInRequest) -> HttpResponse:
    visible = Episode.objects.visible_to(request.user)
    chosen = EpisodeFilter(request.GET, visible.select_related("acknowledged_by"), request=request)
    mild = Q(rule_name__in=[rule.name for rule in rules if not rule.urgent])
    newest_first = chosen.qs.alias(mild=mild).order_by(
        F("ended_on").desc(nulls_first=True), "mild", "-started_on", "-id"
    )
    failing = (
        Delivery.objects.failing(request.user)
        .select_related("user", "event__episode")
        .order_by("-id")
    )
    context = {
        "form": chosen.form,
        "page": page_of(request, newest_first),
        "open_count": visible.open().urgent().count(),
        "mild_count": visible.open().filter(mild).count(),
        "tunable": [r for r in rules if r.sensitivity_page and request.user.can(r.right)],
        "failing": failing[:FAILURES_SHOWN],
        "failing_count": failing.count(),
    }
    return render(request, "alerts/overview.html", context)


@requires(Right.SEE_ALERTS)
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    episode = get_object_or_404(Episode.objects.visible_to(request.user), pk=pk)
    deliveries = Delivery.objects.filter(event__episode=episode).select_related("user", "event")
    return render(request, "alerts/episode.html", {"episode": episode, "deliveries": deliveries})


@requires(Right.SEE_ALERTS)
@require_POST
def acknowledge(request: SignedInRequest, pk: int) -> HttpResponse:
    episode = get_object_or_404(Episode.objects.visible_to(request.user), pk=pk)
    episodes.acknowledge(episode, by=request.user)
    return go_back(request)


@requires(Right.SEE_ALERTS)
@require_POST
def retry(request: SignedInRequest) -> HttpResponse:
    if delivery.retry(Delivery.objects.failing(request.user), by=request.user):
        messages.success(request, "They are being tried again. Any that fail come back here.")
    return redirect("alerts")


@requires(Right.SEE_ALERTS)
@never_cache
def subscribe(request: SignedInRequest) -> HttpResponse:
    form = subscriptions.SubscriptionForm(request.POST or None)
    form.fields["rule_name"].choices = kinds = choices_for(request.user)  # type: ignore[attr-defined]
    if form.is_valid():
        if secret := subscriptions.subscribe(form.instance, by=request.user):
            return show_secret(request, "The webhook’s signing secret", secret, "subscriptions")
        return redirect("subscriptions")
    context = {
        "form": form,
        "subscriptions": request.user.subscriptions.filter(
            rule_name__in=dict(kinds)
        ).select_related("place"),
        "email_works": bool(settings.EMAIL_URL),
    }
    return render(request, "alerts/subscriptions.html", context)


@requires(Right.SEE_ALERTS)
@require_POST
def unsubscribe(request: SignedInRequest, pk: int) -> HttpResponse:
    subscriptions.unsubscribe(get_object_or_404(request.user.subscriptions, pk=pk))
    return redirect("subscriptions")
