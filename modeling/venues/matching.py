"""Which venues a complaint or review is about, and which listed places have no permit."""

import numpy as np
import pandas as pd

from modeling.venues.globe import POSITION, metres_between
from modeling.venues.names import names_agree, plain_address, plain_name, town_agrees
from modeling.venues.nearby import nearest_metres, pairs_within

NEAR_METRES = 50
SAME_NAME_METRES = 250  # a geocoder may put an address at the far end of its block or mall
COVERED_METRES = 1000  # a place with no permit this near is probably in another jurisdiction
GIVEN = ["venue_id", "venue_name", "address"]
FOUND = {"place": int, "venue": int, "named": bool, "placed": bool}


def match(reports: pd.DataFrame, venues: pd.DataFrame) -> pd.DataFrame:
    """Index labels as `place` and `venue`, and whether the report `named` or `placed` the venue.

    A report has a position and the GIVEN columns, any of them empty. What it says of the place
    outweighs the name, so a complaint from the next county never lands on a namesake in town.
    """
    if reports.empty:
        return pd.DataFrame(columns=list(FOUND)).astype(FOUND)
    by_id = _equal(reports.venue_id, venues.venue_id)
    rest = reports.drop(index=by_id.place)
    names = rest.venue_name.map(plain_name)
    located = pd.concat(
        [
            _same_address(rest, venues).assign(at_address=True),
            pairs_within(rest[names == ""], venues, NEAR_METRES).assign(at_address=False),
            pairs_within(rest[names != ""], venues, SAME_NAME_METRES).assign(at_address=False),
        ]
    ).drop_duplicates(["place", "venue"], ignore_index=True)
    located = located[_may_be_named(located, names, venues)]
    located = located[located.at_address == located.groupby("place").at_address.transform("max")]
    located = located.assign(
        named=(names != "")[located.place].to_numpy(bool),
        placed=True,
    )
    nowhere = (rest.address == "") & rest.latitude.isna()
    by_name = _equal(names[nowhere], venues.name.map(plain_name) if nowhere.any() else names[:0])
    by_name = by_name.drop_duplicates("place", keep=False)  # of a chain, it could be any branch
    found = [
        by_id.assign(named=True, placed=True),
        located.drop(columns="at_address"),
        by_name.assign(named=True, placed=False),
    ]
    return pd.concat(found, ignore_index=True).astype(FOUND)


def without_permit(listings: pd.DataFrame, venues: pd.DataFrame) -> pd.Series:
    """Whether each listed place lies among the permits and matches none of them."""
    reports = listings.assign(venue_id="", venue_name=listings.name)
    # A permit with no position and another spelling of the address may still be this place's.
    unplaced = set(venues.name[venues.latitude.isna()].map(plain_name)) - {""}
    return (
        ~listings.index.isin(match(reports, venues).place)
        & ~listings.name.map(plain_name).isin(unplaced)
        & (nearest_metres(listings, venues) <= COVERED_METRES)
    )


def _equal(reported: pd.Series, listed: pd.Series) -> pd.DataFrame:
    left = reported[reported != ""].astype("str").rename("key").rename_axis("place").reset_index()
    right = listed.astype("str").rename("key").rename_axis("venue").reset_index()
    return left.merge(right).drop(columns="key")


def _same_address(reports: pd.DataFrame, venues: pd.DataFrame) -> pd.DataFrame:
    """Many towns have a 12 Main St, so the positions or else the towns must agree too."""
    given = reports.address[reports.address != ""]
    listed = venues.address if len(given) else given
    pairs = _equal(given.map(plain_address), listed.map(plain_address))
    here, there = reports.loc[pairs.place], venues.loc[pairs.venue]
    apart = metres_between(here[POSITION].to_numpy(), there[POSITION].to_numpy())
    same_town = np.fromiter(map(town_agrees, here.address, there.city, there.postal_code), bool)
    in_town = ~(nearest_metres(here, venues) > COVERED_METRES).to_numpy()
    return pairs[np.where(np.isnan(apart), same_town & in_town, apart <= COVERED_METRES)]


def _may_be_named(pairs: pd.DataFrame, names: pd.Series, venues: pd.DataFrame) -> pd.Series:
    given = names[pairs.place].set_axis(pairs.index)
    named = pairs[given != ""]
    listed = venues.name[named.venue.unique()].map(plain_name)[named.venue]
    agree = np.fromiter(map(names_agree, given[named.index], listed), bool)
    return pd.Series(agree, named.index).reindex(pairs.index, fill_value=True)
