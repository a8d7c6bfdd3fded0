"""Published estimates, which are kept as they were issued."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import ClassVar

import pandas as pd
from django.db import models, transaction
from django.db.models import Case, Min, Q, When

from modeling import frames
from modeling.models import Run, Version
from modeling.recipes import recipes


class Estimate(models.Model):
    """One estimate of one thing. A newer one supersedes it, but never overwrites it."""

    KEY: ClassVar[list[str]]  # the fields that say what is estimated, with the date last

    run = models.ForeignKey(Run, models.PROTECT, related_name="+")
    current = models.BooleanField(default=True)
    replayed = models.BooleanField(
        default=False,
        help_text="Not issued at the time: what the live model says in a backtest of that date.",
    )

    objects: ClassVar[models.Manager] = models.Manager()

    class Meta:
        abstract = True

    @classmethod
    def known_on(cls, as_of: date, columns: list[str], **selection: object) -> pd.DataFrame:
        """The last estimate of each thing that had been issued by a day, or else its replay.

        A replay has read its whole period, so it counts only once that is over.
        """
        replayed = Q(replayed=True, **{f"{cls.KEY[-1]}__lte": as_of})
        issued = Q(replayed=False, run__as_of__lte=as_of)
        known = cls.objects.filter(replayed | issued, **selection)
        frame = frames.select(known.order_by("id"), [*cls.KEY, *columns, "replayed"])
        return frame.drop_duplicates(cls.KEY, keep="last")

    @classmethod
    def next_made(cls, after: date, **selection: object) -> date | None:
        """The first later day on which an estimate was issued, or for which one is replayed."""
        made = Case(When(replayed=True, then=cls.KEY[-1]), default="run__as_of")
        later = cls.objects.alias(made=made).filter(made__gt=after, **selection)
        return later.aggregate(first=Min(made))["first"]

    @classmethod
    def withdraw(cls) -> None:
        """Take all estimates out of use, and drop the replay."""
        cls.objects.filter(current=True, replayed=False).update(current=False)
        cls.objects.filter(replayed=True).delete()

    @classmethod
    def publish(
        cls, run: Run, issued: pd.DataFrame, replay: pd.DataFrame, place_ids: dict[str, int]
    ) -> None:
        """Issue estimates, and let the replay fill the dates for which none was ever issued."""
        issued, replay = (
            rows[rows.location.isin(place_ids)].assign(place_id=lambda r: r.location.map(place_ids))
            for rows in (issued, issued[:0] if replay.empty else replay)
        )
        standing = frames.select(cls.objects.filter(current=True, replayed=False), ["id", *cls.KEY])
        *subject, day = cls.KEY
        newest = standing.join(issued.groupby(subject)[day].max().rename("last"), on=subject)[
            "last"
        ]

        def keys(frame: pd.DataFrame) -> pd.MultiIndex:
            return pd.MultiIndex.from_frame(frame[cls.KEY])

        # What lies beyond the new estimates rested on data that has been undone.
        stays = (standing[day] <= newest) & ~keys(standing).isin(keys(issued))
        replay = replay[
            ~keys(replay).isin(keys(standing[stays])) & ~keys(replay).isin(keys(issued))
        ]
        # A version's replay never changes, so what is stored of it can stay.
        replayed = cls.objects.filter(replayed=True)
        same_version = Q(run__version=run.version, run__version__isnull=False)
        stored = frames.select(replayed.filter(same_version), ["id", *cls.KEY])
        unwanted = stored.id[~keys(stored).isin(keys(replay))]
        replay = replay[~keys(replay).isin(keys(stored))]
        with transaction.atomic():
            frames.update(cls, standing.loc[~stays, ["id"]].assign(current=False))
            replayed.filter(~same_version | Q(pk__in=unwanted.tolist())).delete()
            frames.insert(cls, issued.assign(run_id=run.pk))
            frames.insert(cls, replay.assign(run_id=run.pk, replayed=True))


@dataclass(frozen=True)
class Provenance:
    """Where a job's current estimates come from, for the line that each page carries."""

    job: str
    baseline: str
    version: Version | None = None
    made_at: datetime | None = None
    updating: bool = False
    failure: str = ""

    @classmethod
    def of(cls, job: str) -> "Provenance":
        refreshes = Run.objects.filter(job=job, kind=Run.Kind.REFRESH)
        newest = refreshes.first()
        done = refreshes.filter(status=Run.Status.SUCCEEDED).select_related("version").first()
        return cls(
            job=job,
            baseline=recipes[job].baseline,
            version=done.version if done else None,
            made_at=done.finished_at if done else None,
            updating=bool(newest and newest.is_active),
            failure=newest.outcome if newest and newest.status == Run.Status.FAILED else "",
        )
