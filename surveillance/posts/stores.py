from datetime import date

import numpy as np
import pandas as pd

from modeling.text.catalog import language_code
from surveillance import clock
from surveillance.posts import privacy
from surveillance.posts.models import ErasedAuthor, Post
from surveillance.sources.gazetteer import identify
from surveillance.sources.records import RecordStore

HASHED_AT_A_TIME = 50_000  # since Python's strings take several times the memory of a frame's


def place_code(label: str) -> str:
    return known.code if (known := identify(label)) else label.title()


def place_name(code: str) -> str:
    return known.name if (known := identify(code)) else code


def hashes(posts: pd.DataFrame) -> pd.DataFrame:
    codes, names = pd.factorize(posts.author)
    authors = np.array(privacy.author_hashes(names.tolist()), dtype=object)[codes]
    columns = {
        "key": privacy.hashed(posts["id"].tolist()),
        "author": authors,
        "fingerprint": privacy.post_fingerprints(authors, posts.text.tolist()),
    }
    return pd.DataFrame(columns, posts.index, dtype="str")


def from_tidy(posts: pd.DataFrame) -> pd.DataFrame:
    sunday = posts.time.dt.to_period("W-SAT").dt.start_time.astype("datetime64[s]")
    starts = range(0, max(len(posts), 1), HASHED_AT_A_TIME)
    hidden = pd.concat(hashes(posts.iloc[start : start + HASHED_AT_A_TIME]) for start in starts)
    rows = posts.drop(columns=["id", "time"]).assign(
        **hidden,
        week_ending=sunday + pd.Timedelta(days=6).as_unit("s"),
        second=(posts.time - sunday).dt.total_seconds().astype(int),
    )
    rows = rows[~rows.author.isin(list(ErasedAuthor.objects.values_list("pk", flat=True)))]
    for name, code in (("place", place_code), ("language", language_code)):
        if name in rows:
            rows[name] = rows[name].astype("category").map(code).astype("str")
    return rows


POSTS = RecordStore(
    "posts",
    Post,
    ("key",),
    date_column="week_ending",
    from_tidy=from_tidy,
    # A post stays as it first came, so that loading it again never brings back forgotten text.
    revisable=False,
)


def present() -> date:
    return clock.as_of(clock.newest(Post.objects.all(), "week_ending"))
