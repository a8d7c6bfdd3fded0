from collections.abc import Iterator

import numpy as np
import pandas as pd
from django.db.models import F, QuerySet

from modeling import frames
from modeling.flu.distribution import quantiles
from surveillance.flu.models import QUANTILES, Nowcast
from surveillance.flu.reports import SATURDAY, WEEK
from surveillance.sources.gazetteer import STATES

FLUSIGHT_LEVELS = [0.01, 0.025, *(step / 20 for step in range(1, 20)), 0.975, 0.99]
# The states' FIPS codes run in alphabetical order of name, skipping five unused numbers.
NUMBERS = [number for number in range(1, 57) if number not in (3, 7, 14, 43, 52)]
IN_ORDER = sorted(STATES.keys() - {"PR", "VI"}, key=lambda code: STATES[code].name)
FIPS = {code: f"{n:02}" for code, n in zip(IN_ORDER, NUMBERS, strict=True)} | {
    "PR": "72",
    "VI": "78",
}


def labelled(nowcasts: QuerySet, columns: list[str]) -> pd.DataFrame:
    rows = nowcasts.annotate(location=F("place__code"), as_of=F("run__as_of"))
    ordered = rows.order_by("indicator", "place", "week_ending", "id")
    return frames.select(ordered, ["location", "week_ending", *QUANTILES, *columns])


def nowcasts(source: str) -> Iterator[pd.DataFrame]:
    rows = labelled(
        Nowcast.objects.filter(current=True), ["indicator", "model", "as_of", "replayed"]
    )
    yield rows.assign(indicator=rows.indicator.replace("", "ILI"))


def hubverse(source: str) -> Iterator[pd.DataFrame]:
    """The latest round of issued nowcasts, as a hubverse model-output file of quantiles."""
    issued = Nowcast.objects.filter(replayed=False, current=True)
    rows = labelled(
        issued.filter(run__in=issued.order_by("-id").values("run")[:1]), ["indicator", "as_of"]
    )
    values = [quantiles(row, FLUSIGHT_LEVELS) for row in rows.to_dict("records")]
    rows = rows.merge(pd.DataFrame({"level": FLUSIGHT_LEVELS}), how="cross")
    reference = pd.to_datetime(rows.as_of.map(SATURDAY.rollforward))
    table = pd.DataFrame(
        {
            "reference_date": reference,
            "target": rows.indicator.replace("", "ili perc"),
            "horizon": (rows.week_ending - reference) // WEEK,
            "target_end_date": rows.week_ending,
            "location": rows.location.replace(FIPS),
            "output_type": "quantile",
            "output_type_id": rows.level,
            "value": np.ravel(values),
        }
    )
    yield table.sort_values(["target", "location", "horizon", "output_type_id"])
