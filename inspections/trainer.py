from typing import Any

import pandas as pd
from django.db import transaction

from inspections import stores
from inspections.models import IssuedRanking, Rank, Venue
from modeling import frames
from modeling.errors import CannotFit, NoData
from modeling.models import Run
from modeling.progress import Progress
from modeling.recipes import Scores, Settings, Trainer
from modeling.venues import catalog
from modeling.venues.backtest import backtest, scores
from modeling.venues.data import VenueData
from modeling.venues.ranking import fit, rank

REPLAY = pd.Timedelta(days=183)


class VenueTrainer(Trainer):
    def __init__(self, choices: dict[str, Any]) -> None:
        self.as_of, self.choices = stores.present(), choices
        self.today = pd.Timestamp(self.as_of)
        venues, inspections = stores.VENUES.frame(), stores.INSPECTIONS.frame()
        if venues.empty:
            raise NoData("There are no venues yet. Load a venues file on the Data page.")
        self.last_inspected = inspections.groupby("venue_id")["date"].max()
        # Beside historical data, visits recorded on the site count as the latest thing known.
        inspections["date"] = inspections["date"].clip(upper=self.today)
        self.data = VenueData(venues, inspections, stores.COMPLAINTS.frame())

    def replay(self, settings: Settings, progress: Progress) -> pd.DataFrame:
        dates = self.data.inspections["date"]
        if dates.empty:
            raise CannotFit("There are no inspections to learn from. Load them on the Data page.")
        start = dates.max() - min(REPLAY, (dates.max() - dates.min()) / 4).floor("D")
        return backtest(self.data, catalog.Settings(**settings), start, dates.max(), progress)

    def score(self, replay: pd.DataFrame) -> Scores:
        return scores(replay, self.data.inspections)

    def fit(self, settings: Settings, progress: Progress) -> Any:
        return fit(self.data, catalog.Settings(**settings), self.today, progress)

    def publish(self, estimator: Any, replay: pd.DataFrame, run: Run) -> None:
        ranking = rank(estimator, self.data, self.today)
        closed = self.data.venues.venue_id[self.data.venues.status == Venue.Status.CLOSED]
        ranking = ranking[~ranking.venue_id.isin(closed)]
        ranks = ranking.assign(
            position=range(1, len(ranking) + 1),
            reasons=["\n".join(" ".join(r.split()) for r in each) for each in ranking.reasons],
            last_inspected=self.last_inspected.reindex(ranking.venue_id).to_numpy(),
        )
        issued = IssuedRanking(run=run, risks=frames.pack(ranking[["venue_id", "risk"]]))
        with transaction.atomic():
            Rank.objects.all().delete()
            frames.insert(Rank, ranks)
            IssuedRanking.objects.filter(run__as_of=run.as_of, run__version=run.version).delete()
            issued.save()

    @staticmethod
    def withdraw() -> None:
        Rank.objects.all().delete()
