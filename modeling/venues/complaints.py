"""Sharing each complaint among the venues that it may be about."""

import pandas as pd

from modeling.venues.matching import match
from modeling.venues.timeline import Timeline

LONG_CLOSED_DAYS = 365


def link_complaints(
    complaints: pd.DataFrame, venues: pd.DataFrame, visits: pd.DataFrame
) -> pd.DataFrame:
    """A row for each complaint (`place`) and `venue`, with its `share`.

    Also its `complaint_id` and `day`, the `people` ill, whether it `named` the venue, and whether
    the match is `sure`. Nothing in a row depends on what happened after its day.
    """
    links = match(complaints, venues)
    links = links.join(complaints[["complaint_id", "number", "day", "people"]], on="place")
    venue, day = links.venue.to_numpy(), links.day.to_numpy()
    seen = Timeline(visits.venue.to_numpy(), visits.day.to_numpy(), venue, day)
    last_seen = seen.latest(visits[["day"]].to_numpy())[:, 0]
    gone = venues.closed.to_numpy()[venue] & (last_seen < day - LONG_CLOSED_DAYS)
    by_id = complaints.venue_id[links.place].to_numpy() == venues.venue_id.to_numpy()[venue]
    links = links[~gone | by_id]
    links = links.assign(
        sure=links.placed & ~links.place.duplicated(keep=False), place=links.number
    )
    share = 1 / links.groupby("place").venue.transform("size")
    return links.assign(share=share).sort_values(["place", "venue"])
