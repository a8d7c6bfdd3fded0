from typing import Any

import pandas as pd
from django.db import transaction

from inspections import stores
from inspections.evidence import complaints, gathering, matches, patrons
from inspections.fieldwork import official, team
from inspections.models import Credit, IssuedRanking, Listing, Policy, Rank, Venue
from modeling import frames
from modeling.errors import CannotFit, NoData
from modeling.models import Run
from modeling.progress import Progress
from modeling.recipes import Scores, Settings, Trainer
from modeling.venues import catalog, matching, names
from modeling.venues.backtest import backtest, discoveries, scores
from modeling.venues.data import ROUTINE, VenueData
from modeling.venues.ranking import fit, rank

REPLAY = pd.Timedelta(days=183)
SEARCHED_CHARACTERS = 600  # an entry in a PostgreSQL index holds 2,704 bytes


class VenueTrainer(Trainer):
    @staticmethod
    def catch_up() -> None:
        complaints.open_cases(stores.present())
        official.merge()
        gathering.gather()

    def __init__(self, choices: dict[str, Any]) -> None:
        self.as_of, self.choices = stores.present(), choices
        self.today = pd.Timestamp(self.as_of)
        self.replays: dict[str, pd.DataFrame] = {}
        venues, self.inspections = stores.VENUES.frame(), stores.INSPECTIONS.frame()
        if venues.empty:
            raise NoData("There are no venues yet. Load a venues file on the Data page.")
        self.data = VenueData(
            venues,
            # Beside historical data, visits recorded on the site count as the latest thing known.
            self.inspections.assign(date=self.inspections["date"].clip(upper=self.today)),
            matches.counted(self.as_of),
            patrons.counted(self.as_of),
        )

    def replay(self, settings: Settings, progress: Progress) -> pd.DataFrame:
        dates = self.data.inspections["date"]
        if dates.empty:
            raise CannotFit("There are no inspections to learn from. Load them on the Data page.")
        start = dates.max() - min(REPLAY, (dates.max() - dates.min()) / 4).floor("D")
        risks = backtest(self.data, catalog.Settings(**settings), start, dates.max(), progress)
        self.replays.setdefault(settings["model"], risks)
        return risks

    def score(self, replay: pd.DataFrame) -> Scores:
        return scores(replay, self.data)

    def fit(self, settings: Settings, progress: Progress) -> Any:
        return fit(self.data, catalog.Settings(**settings), self.today, progress)

    def describe(self, estimator: Any, settings: Settings, progress: Progress) -> dict[str, Any]:
        found = discoveries(self.replays[settings["model"]], self.data)
        return {"discoveries": found.astype({"date": "str"}).to_dict("list")}

    def publish(self, estimator: Any, replay: pd.DataFrame, run: Run) -> None:
        trading = self.data.venues[self.data.venues.status != Venue.Status.CLOSED]
        ranking = rank(estimator, self.data, self.today).merge(
            particulars(trading, self.inspections)
        )
        ranks = ranking.assign(
            position=range(1, len(ranking) + 1),
            reasons=["\n".join(" ".join(r.split()) for r in each) for each in ranking.reasons],
        )
        issued = IssuedRanking(run=run, risks=frames.pack(ranking[["venue_id", "risk"]]))
        with transaction.atomic():
            Rank.objects.all().delete()
            frames.insert(Rank, ranks)
            stores.drop_departed()  # any that closed while this was worked out
            IssuedRanking.objects.filter(run__as_of=run.as_of, run__version=run.version).delete()
            issued.save()
        matches.store(self.data, self.as_of)
        flag_listings(trading)

    @staticmethod
    def withdraw() -> None:
        Rank.objects.all().delete()
        Credit.objects.filter(post=None).delete()
        Listing.objects.update(unmatched=False)


def particulars(venues: pd.DataFrame, inspections: pd.DataFrame) -> pd.DataFrame:
    """What the list shows and filters by, beside the risk."""
    visits = inspections.sort_values(["date", "failed"])
    routine = visits[visits.kind.isin([ROUTINE, ""])].groupby("venue_id")
    venues = venues.set_index("venue_id", drop=False)
    days = venues.risk_category.map(Policy.current().days_between_visits).astype(int)
    areas = venues[venues.postal_code != ""].groupby("postal_code")
    found_by = venues.name.str.cat(venues[["address", "postal_code", "venue_id"]], sep="\n")
    rows = venues[["venue_id", "city", "cuisine"]].assign(
        last_inspected=visits.groupby("venue_id")["date"].max(),
        last_failed=routine.failed.last(),
        required_by=routine["date"].max().reindex(venues.index) + pd.to_timedelta(days, "D"),
        district=team.districts_of(venues),
        stop=names.stops_of(venues),
        area_latitude=areas.latitude.transform("mean"),
        area_longitude=areas.longitude.transform("mean"),
        search_text=found_by.map(names.folded).astype("str").str[:SEARCHED_CHARACTERS],
    )
    return rows.reset_index(drop=True)


def flag_listings(venues: pd.DataFrame) -> None:
    listings = frames.select(Listing.objects.all(), [*stores.LISTINGS.columns, "unmatched"])
    if len(listings):
        unmatched = matching.without_permit(listings, venues)
        changes = listings[["listing_id"]].assign(unmatched=unmatched)
        with transaction.atomic():
            frames.update(Listing, changes[unmatched != listings.unmatched])
