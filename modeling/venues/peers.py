"""Factors from the routine inspections of other venues that are like this one."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from modeling.venues.factors import Factor, Story, counted
from modeling.venues.history import MEMORY, History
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
WORD = re.compile(r"[^\W\d_]+")
APOSTROPHES = re.compile("['’.]")


def peer_factors(history: History) -> Iterator[Factor]:
    # Peers say most about the venues that have little history of their own.
    unfamiliarity = history.unfamiliarity()
    for name, labels in history.records.of_venues(_labels).items():
        subject, imagined = GROUPS[name]
        group = PeerGroup(history, labels, imagined)
        record = group.record(1 if name in FAILURES_ONLY else len(PLAIN_MEASURES))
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
    labels = {name: derived[name] if name in derived else venues[name] for name in GROUPS}
    given = {name: each[each != ""] for name, each in labels.items()}
    return {name: each.astype("category") for name, each in given.items() if len(each)}


class PeerGroup:
    def __init__(self, history: History, labels: pd.Series, imagined: float) -> None:
        self.history, self.imagined, self.names = history, imagined, labels.cat.categories
        cells = (labels.index.to_numpy(int), labels.cat.codes.to_numpy(int))
        shape = (len(history.records.venues), len(self.names))
        self.members = csr_array((np.ones(len(labels)), cells), shape=shape)
        self.events = self._by_label(history.routine)
        self.asked = self._by_label(
            pd.DataFrame({"venue": history.asked.venue, "day": history.asked.day})
        )

    def _by_label(self, visits: pd.DataFrame) -> pd.DataFrame:
        """Each `row` of the visits, once for each label (`key`) that its venue has."""
        row, key = self.members[visits.venue.to_numpy()].nonzero()
        repeated = {name: column.to_numpy()[row] for name, column in visits.items()}
        return pd.DataFrame(repeated | {"row": row, "key": key.astype(int)}, copy=False)

    def record(self, measures: int) -> np.ndarray:
        """(question, measure): how the other venues with its labels have fared."""
        events, asked, history = self.events, self.asked, self.history
        timeline = Timeline(
            events.key.to_numpy(), events.day.to_numpy(), asked.key.to_numpy(), asked.day.to_numpy()
        )

        def of_others(column: int) -> np.ndarray:
            everyones = timeline.sums(history.routine_values[events.row, column, None], MEMORY)
            return everyones[:, 0] - history.routine_sums[asked.row, column]

        seen = of_others(0) + self.imagined
        labels = np.bincount(asked.row, minlength=len(history.asked.venue))
        totals = [
            np.bincount(asked.row, of_others(1 + measure) / seen, len(labels))
            for measure in range(measures)
        ]
        # Several labels say more than one, but less than so many independent ones would.
        return (np.array(totals) / np.sqrt(labels.clip(min=1))).T

    def story(self, subject: str) -> Story:
        """Told through the venue's most telling label."""
        asked, routine = self.asked, self.history.routine
        usual = routine.failed.mean()
        everyone = self.events.groupby("key").failed.agg(["sum", "count"])
        own = routine.groupby("venue").failed.agg(["sum", "count"])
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
