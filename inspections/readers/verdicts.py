"""Which of a city's inspections were failed, where its table has no column to say so."""

import operator
import re

import numpy as np
import pandas as pd

from surveillance.sources.reading import Column, Rows, Text, UnknownTable
from surveillance.sources.reading.columns import MISSING
from surveillance.sources.reading.outcomes import quote, quote_some

from .exports import plain

_WAYS = "a list of grades or results, such as “B, C”, or a limit, such as “score > 13” or “< 70”"
FAILS_IF = Column("fails_if", Text(), offered=False, shared=True, example=f"{_WAYS}.")

_PASSED = r"^(pass|satisfactory|compliant|in compliance|approved|acceptable)"
_FAILED = r"^(fail|unsatisfactory|non-? ?compliant|not in compliance|out of compliance)"
_COMPARISONS = {
    **dict.fromkeys([">=", "≥"], operator.ge),
    **dict.fromkeys(["<=", "≤"], operator.le),
    **dict.fromkeys([">", "above", "over"], operator.gt),
    **dict.fromkeys(["<", "below", "under"], operator.lt),
}
_LIMIT = re.compile(
    r"(score|(?:critical|major|other)[ _]violations)? ?"
    rf"({'|'.join(_COMPARISONS)}) ?(-?\d+(?:[.,]\d\d?)?)"
)
# Or "14 or more" and "B or worse" would be taken for grades that nobody got.
_OTHER_LIMIT = re.compile(r"[<>=≤≥]|^score|\b(or|and) (more|less|worse|higher|lower|above|below)$")


def judge(rows: Rows) -> None:
    frame = rows.frame
    if "result" in frame and "grade" not in frame:
        frame["grade"], rows.cells["grade"] = frame.result, rows.cells["result"]
    if "fails_if" in frame and len(frame):
        _by_rule(rows, " ".join(plain(frame.pop("fails_if")[:1]).iloc[0].split()))
    elif "result" in frame and "failed" not in frame:
        said = plain(frame.result)
        _settle(rows, "result", said.str.match(_FAILED), said.str.match(_PASSED))
    rows.frame = frame.drop(columns="result", errors="ignore")
    warn_if_unjudged(rows)


def warn_if_unjudged(rows: Rows) -> None:
    if "failed" not in rows.frame or rows.frame.failed.isna().all():
        rows.notes.append(
            "Nothing says which inspections were failed, so no model can learn from them. Map "
            "the columns and fill in “Fails if”, or add --as inspections --set fails_if=RULE."
        )


def _by_rule(rows: Rows, rule: str) -> None:
    frame = rows.frame
    if "failed" in frame:
        raise UnknownTable("A column says which inspections failed, and so does a rule. Keep one.")
    if limit := _LIMIT.fullmatch(rule):
        column = (limit[1] or "score").replace(" ", "_")
        if column not in frame:
            raise UnknownTable(f"The rule {quote(rule)} needs a column that is read as {column}.")
        fails = _COMPARISONS[limit[2]](frame[column], float(limit[3].replace(",", ".")))
        _settle(rows, column, fails, frame[column].notna())
        return
    columns = [name for name in ("grade", "result") if name in frame]
    if not columns or not rule or _OTHER_LIMIT.search(rule):
        raise UnknownTable(f"{quote(rule)} doesn't say which of these rows fail. Give {_WAYS}.")
    failing = [rule, *filter(None, re.split(" ?; ?" if ";" in rule else ",? or | ?, ?", rule))]
    listed = {name: plain(frame[name]).isin(failing) for name in columns}
    column = max(columns, key=lambda name: (listed[name].sum(), (frame[name] != "").sum()))
    known = ~plain(frame[column]).str.match(MISSING)
    if passing := sorted(frame[column][known & ~listed[column]].unique()):
        rows.notes.append(f"Taken as passes: {quote_some(passing, 20)}.")
    _settle(rows, column, listed[column], known)


def _settle(rows: Rows, column: str, fails: pd.Series, otherwise_passes: pd.Series) -> None:
    failed = np.select([fails, otherwise_passes], [1.0, 0.0], np.nan)
    rows.frame["failed"], rows.cells["failed"] = failed, rows.cells[column]
    rows.blanked["failed"] = rows.blanked[column]
    rows.notes.append(
        f"Rows that fail: {(failed == 1).sum():,}; that pass: {(failed == 0).sum():,}; "
        f"that say neither: {np.isnan(failed).sum():,}."
    )
