"""Posts that mention symptoms, from Bluesky's search."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import pandas as pd
from django import forms

from surveillance.forms import Lines
from surveillance.sources.connectors import replies
from surveillance.sources.connectors.catalog import (
    Connector,
    Haul,
    Key,
    Order,
    PullFailed,
    connectors,
)
from surveillance.sources.connectors.client import Client
from surveillance.sources.connectors.forms import Address

PAGE = 100
FIELDS = ["uri", "author.did", "record.text", "record.createdAt", "indexedAt", "record.langs"]
TERMS = [
    *('"food poisoning"', '"stomach bug"', '"have the flu"', '"got the flu"', '"have a fever"'),
    *('"have a cold"', '"runny nose"', '"stop coughing"', '"hay fever"'),
]


class Options(forms.Form):
    terms = Lines(
        label="Search for", initial=TERMS, help_text="One on each line, with phrases in quotes."
    )
    language = forms.RegexField(
        r"^[a-z]{2,3}\Z", initial="en", required=False, help_text="Its code, or empty for any."
    )
    place = forms.CharField(
        required=False,
        max_length=100,
        help_text="Posts carry no location. Name a place only if every search is about it.",
    )
    handle = forms.CharField(max_length=200, help_text="Bluesky lets only accounts search.")
    address = Address("https://bsky.social")


def search(client: Client, address: str, asked: dict[str, Any]) -> Iterator[pd.DataFrame]:
    """Newest first. A cursor gives out in a long list, which then goes on from its oldest post."""
    cursors: set[str] = set()
    paging: dict[str, str] = {}
    while True:
        reply = client.get_json(address, asked | paging)
        yield (page := replies.flat(replies.records(reply, "posts"), FIELDS))
        if page.empty:
            return
        if cursor := reply.get("cursor"):
            if str(cursor) in cursors:
                raise PullFailed("Bluesky sends the same page again, so posts would be missed.")
            cursors.add(str(cursor))
            paging = {"cursor": str(cursor)}
        elif asked.get("until") == (oldest := sorted_at(page).min().isoformat()):
            return
        else:
            asked, paging, cursors = asked | {"until": oldest}, {}, set()


def sorted_at(posts: pd.DataFrame) -> pd.Series:
    """What Bluesky orders and filters by: the earlier of a post's two times."""
    created, indexed = (
        pd.to_datetime(posts[name], utc=True, format="ISO8601", errors="coerce")
        for name in ("record.createdAt", "indexedAt")
    )
    return created.where(created < indexed, indexed)


def fetch(client: Client, order: Order) -> Haul:
    options, pages = order.options, []
    account = {"identifier": options["handle"].lstrip("@"), "password": client.key}
    match client.post_json(f"{options['address']}/xrpc/com.atproto.server.createSession", account):
        case {"accessJwt": str(token)} if token:
            client.sign_in(token)
        case _:
            raise PullFailed("The reply to signing in is not Bluesky's. Check the address.")
    asked = {"sort": "latest", "limit": PAGE, "since": f"{order.since}T00:00:00Z"}
    asked |= {"lang": options["language"]} if options["language"] else {}
    address = f"{options['address']}/xrpc/app.bsky.feed.searchPosts"
    for done, term in enumerate(options["terms"]):
        for page in search(client, address, asked | {"q": term}):
            client.report(done / len(options["terms"]), f"Searching for {term}")
            pages.append(page)
    table = pd.concat(pages, ignore_index=True).drop_duplicates("uri")
    days = sorted_at(table).dt.tz_localize(None).dt.normalize()
    return replies.haul(table, days, place=options["place"])


BLUESKY = Connector(
    name="bluesky",
    label="Bluesky search",
    summary="Public posts that mention symptoms.",
    datasets=("posts",),
    sections=("posts",),
    options=Options,
    fetch=fetch,
    history=timedelta(days=14),
    overlap=timedelta(days=1),
    stale_after=timedelta(days=7),
    every_hours=6,
    pause_seconds=0.2,
    key=Key("Make one in Bluesky's settings.", label="App password", required=True),
)

connectors.register(BLUESKY)
