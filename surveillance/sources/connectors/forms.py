"""A feed's settings: those that all have, and its connector's."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.utils import timezone

from surveillance import outbound
from surveillance.sources.connectors.catalog import Connector
from surveillance.sources.connectors.models import Feed

SCHEDULES = {1: "Hour", 3: "3 hours", 6: "6 hours", 12: "12 hours", 24: "Day", 168: "Week"}
EARLIEST = date(1990, 1, 1)


def tucked(field: forms.Field) -> forms.Field:
    """Shown under “More settings”, since few people change it."""
    field.tucked = True  # type: ignore[attr-defined]
    return field


class Address(forms.CharField):
    """Where a service is. A feed's key is sent to these addresses alone."""

    def __init__(self, initial: str | None = None, **kwargs: Any) -> None:
        super().__init__(initial=initial, max_length=300, **kwargs)
        self.tucked = bool(initial)

    def clean(self, value: Any) -> str:
        if not (text := super().clean(value).rstrip("/")):
            return text
        text = text if "://" in text else f"https://{text}"
        try:
            url = outbound.parse(text)
        except outbound.Forbidden as error:
            raise forms.ValidationError(str(error)) from None
        if url.userinfo or "?" in text or "#" in text:  # they would show on pages
            raise forms.ValidationError("Give it with no password, key or other parameter.")
        return text


class Secret(forms.CharField):
    # It is never sent back, so htmx keeps what was typed when the form returns with an error.
    widget = forms.PasswordInput({"autocomplete": "new-password", "hx-preserve": True})

    def __init__(self, **kwargs: Any) -> None:
        whole = RegexValidator(r"^[!-~]{8,}\Z", "Paste the whole key, with no spaces.")
        super().__init__(max_length=500, validators=[whole], **kwargs)


def address_of(connector: Connector, option: str = "address", label: str = "") -> Address:
    """For a starter, so that it can be pointed at a mirror too."""
    usual = connector.options.base_fields[option].initial
    return Address(usual, label=label or f"Address of {connector.label}")


def addresses(connector: Connector, options: Mapping[str, Any]) -> list[str]:
    fields = connector.options.base_fields
    return [options[name] for name, field in fields.items() if isinstance(field, Address)]


def origins(connector: Connector, options: Mapping[str, Any]) -> set[tuple[str, str, int]]:
    return {outbound.origin(outbound.parse(each)) for each in addresses(connector, options)}


def free_name(connector: Connector) -> str:
    taken = set(Feed.objects.values_list("name", flat=True))
    names = (connector.name, *(f"{connector.name}-{n}" for n in range(2, len(taken) + 2)))
    return next(name for name in names if name not in taken)


class FeedForm(forms.Form):
    """Checks what is given for a feed, new or stored, whether by page, API or starter."""

    def __init__(self, feed: Feed, data: Mapping[str, Any] | None = None, **initial: Any) -> None:
        self.feed, connector, today = feed, feed.connector, timezone.localdate()
        stored = {name: getattr(feed, name) for name in ("name", "first_day", "every_hours")}
        super().__init__(data, initial=stored | feed.options if feed.pk else initial)
        self.fields.update(connector.options().fields)
        if key := connector.key:
            kept = " One is stored: leave this empty to keep it." * bool(feed.sealed_key)
            self.fields["key"] = Secret(
                label=key.label if key.required else f"{key.label} (optional)",
                help_text=key.help_text + kept,
                required=key.required and not feed.sealed_key,
            )
            if feed.sealed_key and not key.required:
                self.fields["forget_key"] = forms.BooleanField(
                    label="Remove the stored key", required=False
                )
        self.fields["first_day"] = forms.DateField(
            label="Fetch from",
            initial=today - connector.history,
            widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
            validators=[MinValueValidator(EARLIEST), MaxValueValidator(today)],
        )
        self.fields["every_hours"] = forms.TypedChoiceField(
            label="Pull every", choices=SCHEDULES, coerce=int, initial=connector.every_hours
        )
        self.fields["name"] = forms.SlugField(
            max_length=60, initial=free_name(connector), help_text="As in: bellwether pull NAME"
        )

    def clean_name(self) -> str:
        name = self.cleaned_data["name"].lower()
        if Feed.objects.filter(name=name).exclude(pk=self.feed.pk).exists():
            raise forms.ValidationError("Another feed has this name.")
        return name

    def clean(self) -> None:
        values, feed = self.cleaned_data, self.feed
        if self.errors:
            return
        keeps_key = feed.sealed_key and not (values.get("key") or values.get("forget_key"))
        if keeps_key and origins(feed.connector, values) - origins(feed.connector, feed.options):
            self.add_error("key", "A key is never sent to a new address. Enter it again.")
        elif keeps_key or values.get("key"):
            urls = map(outbound.parse, addresses(feed.connector, values))
            if any(url.scheme == "http" and not outbound.is_listed(url) for url in urls):
                self.add_error("key", "A key needs an address that starts with https://.")
