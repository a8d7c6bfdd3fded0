from collections.abc import Callable, Iterator
from functools import cache
from typing import Generic, Protocol, TypeVar


class Named(Protocol):
    @property
    def name(self) -> str: ...


Entry = TypeVar("Entry", bound=Named)


class Registry(Generic[Entry]):
    """How a shared mechanism learns of the jobs without importing them. Keeps their order."""

    def __init__(self, discover: Callable[[], object] = lambda: None) -> None:
        """`discover` imports the modules that register, if that can wait for the first look."""
        self._entries: dict[str, Entry] = {}
        self._discover = cache(discover)

    def register(self, *entries: Entry) -> None:
        self._entries.update({entry.name: entry for entry in entries})

    def names(self) -> list[str]:
        return list(self._all())

    def __getitem__(self, name: str) -> Entry:
        return self._all()[name]

    def __contains__(self, name: object) -> bool:
        return name in self._all()

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._all().values())

    def _all(self) -> dict[str, Entry]:
        self._discover()
        return self._entries
