"""What a job tells the import machinery: how to read each kind of data, and how to keep it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol

import pandas as pd

from modeling.progress import Progress
from modeling.registry import Registry
from surveillance.accounts.roles import Right
from surveillance.sources.reading import Reader, Reading

if TYPE_CHECKING:
    from surveillance.accounts.models import User
    from surveillance.sources.models import Import


REVISIONS_SHOWN = 10


class Revision(NamedTuple):
    """A stored value that a file would change."""

    what: str
    stored: object
    incoming: object


@dataclass
class Changes:
    """What a file would do to what is stored, and the two steps that do it."""

    new: int
    changed: int
    unchanged: int
    stage: Callable[["Import", Progress], None]
    """Writes in short batches what stays invisible until the import is published."""
    apply: Callable[["Import"], None] = lambda batch: None
    """Writes the rest, in the transaction that publishes the import."""
    notes: list[str] = field(default_factory=list)
    revisions: Iterable[Revision] = ()  # of which a preview takes the first few


@dataclass(frozen=True)
class Holding:
    """A line of the Data page: what is stored, and how fresh it is."""

    source: str
    amount: str
    first_day: date | None
    last_day: date | None


class Store(Protocol):
    unit: ClassVar[str]  # what a preview counts

    @property
    def dataset(self) -> str:
        """The name that readers give to its kind of data."""

    def compare(self, reading: Reading, *, source: str, file_name: str) -> Changes: ...

    def restore(self, batch: "Import") -> None:
        """Take back what `apply` did, in the transaction that marks the import as undone."""

    def purge(self, batch: "Import") -> None:
        """Delete what an import staged, once it is no longer visible."""

    def holdings(self) -> list[Holding]: ...


@dataclass(frozen=True)
class Dataset:
    store: Store
    label: str
    readers: Sequence[Reader]
    export: str
    columns: str  # a hint for the Data page
    private: bool = False  # an import's report then keeps no value from the file

    @property
    def name(self) -> str:
        return self.store.dataset


@dataclass(frozen=True)
class Export:
    name: str
    right: Right
    frames: Callable[[str], Iterator[pd.DataFrame]]
    """Given a source's name or "", one frame after another, so that no export needs much memory."""
    estimated: bool = False  # it comes from runs, which may still be waiting for a worker
    seen_by: Callable[["User"], Iterator[pd.DataFrame]] | None = None
    """In place of `frames` on the site, where roles may see different rows."""


datasets = Registry[Dataset]()
exports = Registry[Export]()


def all_readers() -> list[Reader]:
    return [
        each for dataset in datasets for each in dataset.readers if each.dataset == dataset.name
    ]
