from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from modeling.registry import Registry
from surveillance.accounts.models import User
from surveillance.accounts.roles import Right


@dataclass(frozen=True)
class Panel:
    """A job's share of the Today page."""

    name: str  # its template
    right: Right
    content: Callable[[User], dict[str, Any] | None]  # None when it has nothing to say
    order: int


panels = Registry[Panel]()
