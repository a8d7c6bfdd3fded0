"""Who wants to hear of what, and how."""

import secrets
from typing import Any

from django import forms
from django.db import transaction
from django.db.models import Q, QuerySet

from surveillance.accounts.models import User, audit
from surveillance.accounts.roles import roles_with
from surveillance.alerts.models import Episode, Subscription
from surveillance.alerts.rules import rules
from surveillance.sources.models import Place


class PlaceField(forms.ModelChoiceField):
    def label_from_instance(self, place: Any) -> str:
        return f"{place} ({place.get_kind_display().lower()})"


class SubscriptionForm(forms.ModelForm):
    rule_name = forms.ChoiceField(
        label="Kind of alert", choices=lambda: [(rule.name, rule.label) for rule in rules]
    )
    place = PlaceField(
        Place.objects.order_by("kind", "name"), empty_label="Everywhere", required=False
    )
    webhook = forms.URLField(
        label="Webhook address, or empty for email",
        help_text="A web address to which each alert is posted, for a chat room or another system.",
        max_length=500,
        required=False,
        assume_scheme="https",
    )

    class Meta:
        model = Subscription
        fields = ["rule_name", "place", "webhook"]

    def clean_webhook(self) -> str:
        from surveillance import outbound  # slow to import, and most commands do without

        if address := self.cleaned_data["webhook"]:
            try:
                outbound.permitted_addresses(outbound.parse(address))
            except outbound.Forbidden as error:
                raise forms.ValidationError(str(error)) from None
        return address


@transaction.atomic
def subscribe(subscription: Subscription, *, by: User) -> str:
    """Returns a webhook's signing secret, which all of a user's alerts to that address share."""
    same_way = by.subscriptions.filter(webhook=subscription.webhook)
    subscription.user = by
    if subscription.webhook:
        subscription.secret = getattr(same_way.first(), "secret", "") or secrets.token_hex(32)
    if not same_way.filter(rule_name=subscription.rule_name, place=subscription.place).exists():
        subscription.save()
        audit(by, "Subscribed", subscription)
    return subscription.secret


@transaction.atomic
def unsubscribe(subscription: Subscription) -> None:
    audit(subscription.user, "Unsubscribed", subscription)
    subscription.delete()


def subscribe_newcomer(instance: User, created: bool, **_: object) -> None:
    """To every urgent rule: the emails start if and when their role lets them see it."""
    if created:
        Subscription.objects.bulk_create(
            Subscription(user=instance, rule_name=rule.name) for rule in rules if rule.urgent
        )


def matching(episode: Episode) -> QuerySet:
    return Subscription.objects.select_related("user").filter(
        Q(place=None) | Q(place=episode.place_id),
        rule_name=episode.rule_name,
        user__is_active=True,
        user__role__in=roles_with(episode.rule.right),
    )
