"""Patrons who posted that they were ill: counting, judging and erasing them, and whom to follow."""

from datetime import date, datetime, timedelta

import pandas as pd
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from inspections import stores
from inspections.evidence.gathering import read, sick_posts, venues_in_reach
from inspections.models import Credit, Policy, SickPost, Venue
from modeling import frames, runs
from surveillance.accounts.models import User, audit
from surveillance.posts import labelling, privacy
from surveillance.posts.models import Post


def counted(as_of: date) -> pd.DataFrame:
    """As the models read them."""
    credits = Credit.objects.filter(post__wrong=False)
    rows = frames.select(credits, ["post", "venue_id", "day", "share", "expected"])
    return rows.assign(day=stores.on_calendar(rows.day, as_of))


def follow_up(job: str, **_: object) -> None:
    """New posts reach the ranking once they have been read for illness."""
    if job != "text" or not Venue.objects.exists():
        return
    if SickPost.objects.exists() or sick_posts().exists():
        runs.start_refresh("venues", "Posts were read")


@transaction.atomic
def judge(post: SickPost, *, wrong: bool, by: User) -> None:
    """Say whether a post tells of an illness. The ranking and the classifier both listen."""
    Policy.take_turn()
    SickPost.objects.filter(pk=post.pk).update(wrong=wrong)
    if post.text:
        labels = [] if wrong else ["sick"]
        labelling.overrule(
            "foodborne", text=post.text, author=post.author, post_key=post.pk, labels=labels, by=by
        )
    audit(by, "Marked evidence as wrong" if wrong else "Restored evidence", post)
    runs.start_refresh("venues", "Evidence was judged")


def erase(author: str, **_: object) -> None:
    if SickPost.objects.filter(author=author).delete()[0]:
        runs.start_refresh("venues", "A person was erased")


def followed_until(authors: list[str]) -> dict[str, datetime]:
    """Those of a feeder's authors who were at a venue lately. We hold only their hashes."""
    from modeling.venues.patrons import visits

    names = dict(zip(privacy.author_hashes(authors), authors, strict=True))
    followed = timedelta(settings.FOLLOW_DAYS)
    since = timezone.make_naive(timezone.now()) - followed
    theirs = Post.objects.filter(week_ending__gte=since.date(), author__in=names)
    posts = read(theirs.exclude(latitude=None))
    if (posts := posts[posts.time > since]).empty:
        return {}
    last = visits(posts, venues_in_reach(), settings.VISIT_METRES).groupby("author").time.max()
    return {
        names[author]: timezone.make_aware(moment.to_pydatetime() + followed)
        for author, moment in last.items()
    }
