"""Sick patrons, worked out afresh from the posts, so that the order of their arrival can't matter.

Posts soon lose their text and position. Evidence that rests on such a post stays as it was found.
"""

import hashlib
from datetime import UTC, timedelta

import pandas as pd
from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import TruncDate
from django.utils import timezone

from inspections.models import Credit, Gathering, Policy, SickPost, Venue, active
from modeling import frames
from surveillance.posts.models import ErasedAuthor, Post
from surveillance.posts.stores import POSTS
from surveillance.sources.models import Import

PLACES = ["venue_id", "name", "address", "city", "postal_code", "latitude", "longitude"]
POSTED = ["key", "author", "week_ending", "second", "latitude", "longitude"]
ENOUGH_TO_TELL_TRAFFIC = 200_000


def gather() -> None:
    """It reads every post, so it is skipped if only a complaint or a result has come since."""
    if (venues := venues_in_reach()).empty:
        return
    if not Gathering.objects.filter(inputs=(inputs := fingerprint(venues))).exists():
        store(find(venues), inputs)


def fingerprint(venues: pd.DataFrame) -> str:
    """Of everything that the evidence depends on."""
    has_posts = Q(dataset_name=POSTS.dataset) | Q(companion_names__icontains=POSTS.dataset)
    imports = Import.objects.filter(has_posts, status=Import.Status.PUBLISHED)
    inputs = [
        timezone.localdate(),
        (settings.VISIT_METRES, settings.FOLLOW_DAYS, settings.POST_TEXT_DAYS),
        pd.util.hash_pandas_object(venues, index=False).sum(),
        list(imports.values_list("pk", flat=True)),
        sorted(sick_posts().values_list("pk", flat=True)),
    ]
    return hashlib.sha256(repr(inputs).encode()).hexdigest()


def readable() -> QuerySet:
    return Post.objects.exclude(text="")


def sick_posts() -> QuerySet:
    wrong = SickPost.objects.filter(wrong=True).values("pk")
    return readable().filter(foodborne_labels=1).exclude(pk__in=wrong)


def read(posts: QuerySet, *more: str) -> pd.DataFrame:
    # Sorted here, as the database would go through its index of keys, which are in random order.
    rows = frames.select(posts, [*POSTED, *more]).sort_values("key", ignore_index=True)
    since_sunday = rows.pop("second").astype("timedelta64[s]")
    sunday = rows.pop("week_ending") - pd.Timedelta(days=6)
    return rows.assign(time=(sunday + since_sunday).astype("datetime64[s]"))


def venues_in_reach() -> pd.DataFrame:
    """With those just closed, whose sick patrons must not pass to their neighbours."""
    just_closed = Q(left_on__gte=timezone.localdate() - timedelta(settings.POST_TEXT_DAYS))
    return frames.select(Venue.objects.filter(active() | just_closed).order_by("pk"), PLACES)


def find(venues: pd.DataFrame) -> pd.DataFrame:
    """A row for each illness and venue, with the columns of SickPost and Credit."""
    from modeling.venues import matching, patrons  # scipy, which pages do without

    if (sick := read(sick_posts(), "text", "venue", "batch")).empty:
        return pd.DataFrame()
    placed = readable().exclude(latitude=None)
    visiting = read(placed.filter(author__in=sick_posts().values("author")), "batch")
    reviews = sick[sick.venue != ""].assign(venue_id=sick.venue, venue_name=sick.venue, address="")
    found = patrons.sick_patrons(
        sick[["key", "author", "time"]],
        patrons.visits(visiting, venues, settings.VISIT_METRES),
        matching.match(reviews, venues)[["place", "venue"]],
        pd.Timedelta(days=settings.FOLLOW_DAYS),
    )
    if found.empty:
        return pd.DataFrame()
    # Keys are hashes, so those below a bound are a fair sample, and always the same one.
    sampled = min(1.0, ENOUGH_TO_TELL_TRAFFIC / max(placed.count(), 1))
    sample = read(placed.filter(pk__lte=f"{int(sampled * (16**8 - 1)):08x}{'f' * 24}"))
    traffic = patrons.visits(sample, venues, settings.VISIT_METRES)
    expected = patrons.expected_sick(traffic, found.post[~found.is_review].nunique(), sampled)

    rows = found.join(sick[["key", "author", "time", "text", "batch"]], on="post")
    visit_batch = rows.place.map(visiting.batch).mask(rows.is_review, rows.batch)
    loaded = pd.concat([day_loaded(rows.batch), day_loaded(visit_batch)], axis=1).min(axis=1)
    return rows.assign(
        venue_id=rows.venue.map(venues.venue_id),
        posted_on=rows.time.dt.normalize(),
        loaded_on=loaded.groupby(rows.post).transform("min"),
        expected=rows.venue.map(expected).fillna(0),
    )


def day_loaded(batches: pd.Series) -> pd.Series:
    days = Import.objects.values_list("pk", TruncDate("published_at", tzinfo=UTC))
    return pd.to_datetime(batches.map(dict(days)))


@transaction.atomic
def store(found: pd.DataFrame, inputs: str) -> None:
    from modeling.venues.patrons import ONE_ILLNESS

    Policy.take_turn()
    Gathering.objects.update_or_create(pk=1, defaults={"inputs": inputs})
    # With a day to spare, as the retention runs by the hour and in another time zone.
    fading = timezone.localdate() - timedelta(settings.POST_TEXT_DAYS - 1)
    fixed = SickPost.objects.filter(Q(wrong=True) | Q(loaded_on__lte=fading))
    SickPost.objects.exclude(Exists(Post.objects.filter(pk=OuterRef("pk")))).delete()
    SickPost.objects.exclude(pk__in=fixed).delete()
    if found.empty:
        return
    kept = frames.select(fixed, ["key", "author", "posted_on", "wrong"])
    both = found.merge(kept[~kept.wrong], on="author", suffixes=("", "_kept"))
    known = both.key[(both.posted_on - both.posted_on_kept).abs() <= ONE_ILLNESS]
    erased = list(ErasedAuthor.objects.values_list("pk", flat=True))
    new = found[~found.key.isin([*known, *kept.key]) & ~found.author.isin(erased)]
    frames.insert(SickPost, new.drop_duplicates("key"))
    frames.insert(Credit, new.assign(post_id=new.key, day=new.posted_on, sure=new.is_review))
