from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from modeling.registry import Registry
from surveillance.accounts.models import User
from surveillance.accounts.roles import Right
from surveillance.today.health import what_has_stopped


@dataclass(frozen=True)
class Section:
    name: str  # of its first page's URL, which is also the start of its other pages' paths
    label: str
    right: Right
    order: int


sections = Registry[Section]()
sections.register(Section("today", "Today", Right.USE_SITE, order=0))


def site(request: HttpRequest) -> dict[str, Any]:
    """What the frame around every page needs."""
    user = getattr(request, "user", None)
    if not isinstance(user, User):
        return {"demo": settings.DEMO}
    allowed = sorted((s for s in sections if user.can(s.right)), key=lambda s: s.order)
    links = [(reverse(section.name), section.label) for section in allowed]
    return {
        "demo": settings.DEMO,
        "can": {right.value: user.can(right) for right in Right},
        "links": links,
        "here": max((url for url, _ in links if request.path.startswith(url)), key=len, default=""),
        "tiles_url": settings.TILES_URL,
        "stopped": what_has_stopped,
    }
