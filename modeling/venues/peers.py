"""Factors from the routine inspections of other venues that are like this one."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from modeling.venues.factors import Factor, Story, counted
from modeling.venues.history import MEMORY, History, shrunk
from modeling.venues.measures import PLAIN_MEASURES
from modeling.venues.timeline import Timeline

# How to name each group, and how many inspections it takes for its record to count half.
GROUPS = {
    "chain": ("Other venues whose names begin “{}”", 5),
    "name_word": ("Other venues with “{}” in the name", 25),
    "cuisine": ("Other venues serving “{}”", 20),
    "local_cuisine": ("Other venues serving {}", 20),
    "permit_type": ("Other venues with a “{}” permit", 20),
    "risk_category": ("Other venues in category “{}”", 20),
    "building": ("Other venues at this address", 5),
    "postal_code": ("Other venues in postal code {}", 20),
}
# Inspectors tend to work one district for weeks. A postal code's last few weeks, or its mix of
# violations, would mostly tell who is inspecting there, so only its long-run failure rate is read.
FAILURES_ONLY = {"postal_code"}
COLUMNS = 1 + len(PLAIN_MEASURES)
WORD = re.compile(r"[^\W\d_]+")
APOSTROPHES = re.compile("['’.]")


def peer_factors(history: History) -> Iterator[Factor]:
    # Peers say most about the venues that have little history of their own.
    unfamiliarity = 1 / (1 + history.routine_sums[:, :1])
    for name, labels in _labels(history.records.venues).items():
        subject, imagined = GROUPS[name]
        group = PeerGroup(history, labels[labels != ""], imagined)
        record = group.record()[:, :1] if name in FAILURES_ONLY else group.record()
        inputs = np.column_stack([record, record * unfamiliarity])
        yield Factor(name, inputs, partial(group.story, subject), floor=-np.inf)


def _labels(venues: pd.DataFrame) -> dict[str, pd.Series]:
    """Each group's labels, indexed by venue. A venue may have several, or none."""
    words = [WORD.findall(APOSTROPHES.sub("", name).title()) for name in venues.name.tolist()]
    chain = pd.Series([" ".join(name[:2]) for name in words])
    word = pd.Series([list(dict.fromkeys(name)) for name in words]).explode()
    chains_using = chain[word.index].groupby(word.to_numpy()).nunique()
    local = (
        (venues.cuisine != "")
        & (venues.city != "")
        & (venues.city[venues.city != ""].nunique() > 1)
    )
    derived = {
        "chain": chain,
        # A word that only one chain uses would repeat that chain's record.
        "name_word": word[word.map(chains_using) > 1],
        "local_cuisine": ("“" + venues.cuisine + "” in " + venues.city)[local],
        "building": (venues.address.str.upper() + " " + venues.postal_code)[venues.address != ""],
    }
    return {name: derived[name] if name in derived else venues[name] for name in GROUPS}


class PeerGroup:
    def __init__(self, history: History, labels: pd.Series, imagined: float) -> None:
        self.history, self.imagined = history, imagined
        keys, self.names = pd.factorize(labels)
        members = pd.DataFrame({"venue": labels.index.to_numpy(dtype=int), "key": keys})
        self.routine = history.results.loc[history.is_routine, ["venue", "day", "failed"]]
        # One row for each label of each routine result, and of each question.
        self.events = self.routine.assign(row=np.flatnonzero(history.is_routine)).merge(members)
        questions = pd.DataFrame({"venue": history.asked.venue, "day": history.asked.day})
        self.asked = questions.reset_index(names="row").merge(members)

    def record(self) -> np.ndarray:
        """(question, measure): how the other venues with its labels have fared."""
        events, asked = self.events, self.asked
        timeline = Timeline(
            *events[["key", "day"]].to_numpy().T, *asked[["key", "day"]].to_numpy().T
        )
        sums = timeline.sums(self.history.values[events.row, :COLUMNS], MEMORY)
        means = shrunk(sums - self.history.routine_sums[asked.row, :COLUMNS], self.imagined)
        by_question = pd.DataFrame(means).groupby(asked.row)
        combined = by_question.sum().div(np.sqrt(by_question.size()), axis=0)
        return combined.reindex(range(len(self.history.asked.venue)), fill_value=0).to_numpy()

    def story(self, subject: str) -> Story:
        """Told through the venue's most telling label."""
        asked, usual = self.asked, self.routine.failed.mean()
        everyone = self.events.groupby("key").failed.agg(["sum", "count"])
        own = self.routine.groupby("venue").failed.agg(["sum", "count"])
        failures, count = (
            everyone.reindex(asked.key, fill_value=0).to_numpy()
            - own.reindex(asked.venue, fill_value=0).to_numpy()
        ).T
        lean = (failures - count * usual) / (count + self.imagined)
        # A difference that rounds away in the sentence would explain nothing.
        lean[np.abs(failures - count * usual) < 0.01 * count] = 0
        facts = (
            asked.assign(failures=failures, seen=count, lean=lean)
            .sort_values("lean", key=abs, kind="stable")
            .drop_duplicates("row", keep="last")
            .set_index("row")
            .reindex(range(len(self.history.asked.venue)), fill_value=0)
        )
        rows, names = facts[["key", "failures", "seen"]].to_numpy(dtype=int), self.names.tolist()

        def sentence(row: int) -> str:
            key, failed, seen = rows[row].tolist()
            inspections = counted(seen, "routine inspection")
            record = f"failed {failed / seen:.0%} of {inspections} (usual: {usual:.0%})"
            return f"{subject.format(names[key])} {record}"

        return Story(facts.lean.to_numpy(), sentence)
