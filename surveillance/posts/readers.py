"""Files of posts."""

from surveillance.sources.reading import Column, Identifier, Label, Moment, Rows, Text
from surveillance.sources.reading.clocks import LogReader
from surveillance.sources.reading.positions import POSITION, settle_position

AUTHOR = Column("author", Identifier(), ["author_id", "user", "user_id"], required=True)


def _drop_reposts(rows: Rows) -> None:
    """A repost says nothing about the person who passed it on."""
    repost = rows.frame["text"].str.contains(r"^\s*[Rr][Tt] @\w")
    if "repost_of" in rows.frame:
        repost |= rows.frame.pop("repost_of") != ""
    rows.skip(repost, "reposts")


READERS = [
    LogReader(
        dataset="posts",
        label="posts",
        columns=[
            Column("id", Identifier(), ["post_id", "tweet_id"], required=True),
            AUTHOR,
            Column("time", Moment(), ["posted_at", "created_at", "date"], required=True),
            Column("text", Text(), ["post", "tweet", "message", "content"], required=True),
            *POSITION,
            Column("place", Label(), ["location"]),
            Column("language", Label(lower=True), ["lang"]),
            Column("venue", Identifier(nullable=True), ["venue_id"]),
            Column("repost_of", Identifier(nullable=True)),
        ],
        key=["id"],
        steps=[_drop_reposts, settle_position],
    )
]
