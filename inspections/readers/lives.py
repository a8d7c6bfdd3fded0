"""LIVES feeds, zipped or a file at a time. Their businesses.csv is an ordinary file of venues."""

from dataclasses import replace

import numpy as np
import pandas as pd

from surveillance.sources.reading import (
    Choice,
    Column,
    Day,
    Flag,
    Identifier,
    Number,
    Published,
    Reading,
    Refusal,
    Rows,
    Text,
)

from .exports import kinds, tidy_inspections, visit_ids

ID_PREFIX = "lives-"

_VISIT = [Column("business_id", Identifier(), required=True), Column("date", Day(), required=True)]
_SCORE = Number(0, 100)
_KINDS = {"reinspection": "follow|re-?insp", "routine": "routine", "complaint": "complaint"}
_VERDICTS = Choice(
    {
        "passed": ["pass", "A", "excellent", "good", "adequate", "satisfactory", "acceptable"],
        "failed": ["fail", "B", "C", "D", "F", "poor", "needs improvement", "unsatisfactory"],
    }
)
_COUNTS = ["critical_violations", "other_violations"]
_UNJUDGED = (
    "A LIVES score doesn't say whether a venue passed, so that is unknown until the feed's "
    "legend.csv is loaded."
)


def is_legend(frame: pd.DataFrame) -> bool:
    return "minimum_score" in frame


def graded(inspections: pd.DataFrame, legend: pd.DataFrame) -> pd.DataFrame:
    """With the grade and verdict of each score's band, where the feed gave no result."""
    scores = inspections.reindex(columns=["score"]).score
    # Bands are in whole points, so 70.5 belongs with 70.
    band = np.searchsorted(legend.minimum_score, scores, side="right") - 1
    bands = legend.iloc[band].set_axis(inspections.index)
    given = inspections.reindex(columns=["grade", "failed"])
    grades = given.grade.astype("str").fillna("")
    applies = (band >= 0) & (scores < bands.maximum_score + 1)
    return inspections.assign(
        grade=grades.mask(applies & (grades == ""), bands.description),
        failed=given.failed.fillna(bands.failed.where(applies)),
    )


def _failed(words: pd.Series) -> pd.Series:
    return words.map(_VERDICTS.find).map({"passed": 0.0, "failed": 1.0}).astype(float)


def _identified(frame: pd.DataFrame) -> pd.DataFrame:
    ids = ID_PREFIX + visit_ids(frame.business_id, frame.date)
    return frame.assign(inspection_id=ids, venue_id=frame.business_id)


def _inspections(reading: Reading, rows: Rows) -> Reading:
    frame = _identified(reading.frame)
    if "type" in frame:
        frame["kind"] = kinds(frame.type, _KINDS)
        # Violations name only a day, so they go to its routine inspection, under the plain id.
        frame = frame.sort_values("type").sort_values(
            "kind", key=lambda kind: kind != "routine", kind="stable"
        )
        further = frame.inspection_id.duplicated()
        frame["inspection_id"] += ("-" + frame.type.str.lower()).where(further, "")
    if "result" in frame and (frame.result != "").any():
        frame = frame.assign(grade=frame.result, failed=_failed(frame.result))
    if "failed" not in frame or frame.failed.isna().all():
        reading.notes.append(_UNJUDGED)
    return replace(reading, frame=tidy_inspections(frame))


def _violations(reading: Reading, rows: Rows) -> Reading:
    frame = _identified(reading.frame)
    visits = frame.groupby("inspection_id")
    frame["other_violations"] = visits.date.transform("size").astype(float)
    if "critical" in frame:
        frame["critical_violations"] = visits.critical.transform("sum")
        frame["other_violations"] -= frame.critical_violations
    else:
        reading.notes.append("The feed doesn't mark critical violations, so all count as other.")
    return replace(reading, frame=tidy_inspections(frame.drop_duplicates("inspection_id")))


def _legend(reading: Reading, rows: Rows) -> Reading:
    legend = reading.frame.sort_values("minimum_score")
    failed = _failed(legend.description)
    if failed.notna().all() and failed.is_monotonic_decreasing and failed.nunique() == 2:
        lowest = legend.minimum_score[failed == 0].min()
        names = ", ".join(legend.description[failed == 1])
        reading.notes.append(f"By the legend, a score below {lowest:g} counts as failed ({names}).")
    else:
        failed = np.nan
        reading.notes.append("The legend doesn't show which scores fail, so that stays unknown.")
    return replace(reading, frame=legend.assign(failed=failed), blanked={})


def _join(readings: list[Reading]) -> list[Reading]:
    pieces = [each for each in readings if each.dataset == "inspections"]
    legends = [each.frame for each in pieces if is_legend(each.frame)]
    counts = [each.frame for each in pieces if _COUNTS[-1] in each.frame]
    visits = [
        each for each in pieces if not is_legend(each.frame) and _COUNTS[-1] not in each.frame
    ]
    if len(visits) != 1 or len(legends) > 1 or len(counts) > 1:
        raise Refusal(
            "A LIVES feed needs one inspections.csv, with business_id, date, and score or result."
        )
    frame, notes = visits[0].frame, [note for each in pieces for note in each.notes]
    for legend in legends:
        frame = graded(frame, legend)
        notes = [note for note in notes if note != _UNJUDGED]
    for found in counts:
        by_visit = found.set_index("inspection_id").filter(_COUNTS)
        frame = frame.join(by_visit, on="inspection_id").fillna(dict.fromkeys(by_visit, 0))
        unlisted = found[~found.inspection_id.isin(frame.inspection_id)]
        if len(unlisted):
            notes.append(f"Inspections known only from their violations: {len(unlisted):,}.")
            words = dict.fromkeys(frame.filter(["kind", "grade"]), "")
            # They have no line in inspections.csv, so they are numbered on from its last.
            lines = frame.index.max() + unlisted.index
            frame = pd.concat([frame, unlisted.assign(**words).set_axis(lines)])
    others = [
        replace(each, frame=each.frame.assign(described_on=frame.date.max()))
        if each.dataset == "venues"
        else each
        for each in readings
        if each.dataset != "inspections"
    ]
    return [*others, replace(visits[0], frame=tidy_inspections(frame), notes=notes)]


READERS = [
    Published(
        dataset="inspections",
        label="the inspections of a LIVES feed",
        columns=[
            *_VISIT,
            Column("type", Text()),
            Column("score", _SCORE),
            Column("result", Text()),
        ],
        key=["business_id", "date", "type"],
        foreign=["inspection_id"],
        digest=_inspections,
        join=_join,
    ),
    Published(
        dataset="inspections",
        label="the violations of a LIVES feed",
        columns=[
            *_VISIT,
            Column("code", Text()),
            Column("description", Text()),
            Column("critical", Flag()),
        ],
        expects=["description"],
        key=["business_id", "date", "code", "description", "critical"],
        foreign=["inspection_id", "score", "result"],
        digest=_violations,
        join=_join,
    ),
    Published(
        dataset="inspections",
        label="the legend of a LIVES feed",
        columns=[
            Column("minimum_score", _SCORE, required=True),
            Column("maximum_score", _SCORE, required=True),
            Column("description", Text(), required=True),
        ],
        key=["minimum_score"],
        digest=_legend,
        join=_join,
    ),
]
