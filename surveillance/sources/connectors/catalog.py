"""What a job tells the feed machinery, in its `connectors` module."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any

import pandas as pd
from django import forms
from django.utils.module_loading import autodiscover_modules

from modeling.registry import Registry

if TYPE_CHECKING:
    from surveillance.sources.connectors.client import Client


class PullFailed(Exception):
    """The message tells an admin what went wrong, and holds no key."""


@dataclass(frozen=True)
class Order:
    """What one pull is to fetch."""

    options: Mapping[str, Any]
    since: date
    today: date
    is_first: bool  # nothing from before `since` is stored yet


@dataclass(frozen=True)
class Haul:
    """A service's replies, put together as one file for the readers."""

    content: bytes
    days: pd.Series  # each row's, by which the next pull knows where to go on and what to expect
    answers: Mapping[str, str] = field(default_factory=dict)  # to a reader's questions
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Key:
    """A service's secret, sent in a header, in a parameter, or else by the connector itself."""

    help_text: str
    label: str = "API key"
    required: bool = False
    header: str = ""
    parameter: str = ""


@dataclass(frozen=True, kw_only=True)
class Connector:
    name: str
    label: str
    summary: str
    datasets: tuple[str, ...]  # a reply that reads as anything else is refused
    sections: tuple[str, ...]  # the parts of the site that depend on it, the main one first
    options: type[forms.Form]
    fetch: Callable[["Client", Order], Haul]
    history: timedelta  # how far back a new feed goes
    overlap: timedelta  # how far before its newest data a pull starts, for late revisions
    stale_after: timedelta  # the age at which its newest data is overdue
    # By data set, a column that a model needs. A first reply without it waits for an admin.
    needs: Mapping[str, str] = field(default_factory=dict)
    every_hours: int = 24
    pause_seconds: float = 0  # between requests, to stay within the service's limit
    key: Key | None = None
    presets: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # options, by place


@dataclass(frozen=True)
class Plan:
    """A feed that a starter sets up."""

    connector: Connector
    values: Mapping[str, Any]  # for its form, where they differ from the defaults
    needed: bool = True  # no model can be trained without it


@dataclass(frozen=True)
class Starter:
    """A way from an empty site to a trained model."""

    name: str
    label: str
    summary: str
    job: str
    form: type[forms.Form]
    plans: Callable[[Mapping[str, Any]], Sequence[Plan]]


def discover() -> None:
    """Not at start-up: connectors bring an HTTP client, which most commands do without."""
    autodiscover_modules("connectors")


connectors = Registry[Connector](discover)
starters = Registry[Starter](discover)
