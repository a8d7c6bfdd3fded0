"""Complaints about food from a city's Open311 endpoint (GeoReport v2)."""

import re
from datetime import UTC, datetime, time, timedelta
from itertools import count
from typing import Any

from django import forms

from surveillance.forms import Lines
from surveillance.sources.connectors import replies
from surveillance.sources.connectors.catalog import Connector, Haul, Key, Order, PullFailed
from surveillance.sources.connectors.client import Client
from surveillance.sources.connectors.forms import Address, tucked

from .socrata import SECTIONS

LONGEST_DAYS = 89  # a query may span 90
SMALLEST_CAP = 20  # a reply with fewer is taken to be whole
MOST_UNPAGED = 1000
SHORTEST = timedelta(hours=1)
FOOD = re.compile(r"(?i)\b(food|restaurant)")
# A request's description can hold personal details, so it is never kept.
FIELDS = ["service_request_id", "requested_datetime", "service_name", "address", "lat", "long"]

Requests = list[dict[str, Any]]


class Options(forms.Form):
    address = Address(label="Endpoint", help_text="What comes before /requests.json.")
    service_codes = tucked(
        Lines(required=False, help_text="One on each line. If empty, the services about food.")
    )
    jurisdiction = tucked(
        forms.CharField(required=False, max_length=200, help_text="If the endpoint serves several.")
    )


def ask(client: Client, order: Order, resource: str, **asked: Any) -> Requests:
    if jurisdiction := order.options["jurisdiction"]:
        asked["jurisdiction_id"] = jurisdiction
    return replies.records(client.get_json(f"{order.options['address']}/{resource}.json", asked))


def food_services(client: Client, order: Order) -> list[str]:
    services = replies.flat(ask(client, order, "services"), ["service_code", "service_name"])
    if not (codes := services.service_code[services.service_name.map(FOOD.search).notna()]).size:
        raise PullFailed("None of the endpoint's services is about food.")
    return codes.tolist()


def between(client: Client, order: Order, code: str, start: datetime, end: datetime) -> Requests:
    """Paging is an extension. A server without it cuts a reply short, and doesn't say so."""
    period = {"start_date": f"{start:%Y-%m-%dT%H:%M:%SZ}", "end_date": f"{end:%Y-%m-%dT%H:%M:%SZ}"}
    found: Requests = []
    for number in count(1):
        page = ask(client, order, "requests", service_code=code, page=number, **period)
        if not page:
            return found
        if page[0] in found:
            break
        found += page
    if len(found) >= SMALLEST_CAP and end - start > SHORTEST:
        middle = start + (end - start) / 2
        halves = ((start, middle), (middle, end))
        return [each for half in halves for each in between(client, order, code, *half)]
    if len(found) >= MOST_UNPAGED:
        raise PullFailed("One hour has more requests than the endpoint will list.")
    return found


def fetch(client: Client, order: Order) -> Haul:
    codes = order.options["service_codes"] or food_services(client, order)
    # A day more at each end, since the city's days are not those of UTC.
    day = timedelta(days=1)
    stretches = replies.windows(order.since - day, order.today + day, LONGEST_DAYS)
    queries, found = [(code, stretch) for stretch in stretches for code in codes], []
    for done, (code, stretch) in enumerate(queries):
        client.report(done / len(queries), f"Fetching from {stretch[0]:%B %Y}")
        start, end = (datetime.combine(each, time(), UTC) for each in stretch)
        found += between(client, order, code, start, end)
    table = replies.flat(found, FIELDS).drop_duplicates("service_request_id", keep="last")
    table = table[table.service_request_id != ""]  # it gets one when the city has taken it in
    return replies.haul(table, replies.days_of(table.requested_datetime))


OPEN311 = Connector(
    name="open311",
    label="Open311",
    summary="Complaints about food, from a city's 311 system.",
    datasets=("complaints",),
    sections=SECTIONS,
    options=Options,
    fetch=fetch,
    history=timedelta(days=2 * 365),
    overlap=timedelta(days=7),
    stale_after=timedelta(days=60),  # a small city can go weeks without a complaint
    every_hours=3,
    pause_seconds=1,
    key=Key("Few endpoints need one for reading.", parameter="api_key"),
)
