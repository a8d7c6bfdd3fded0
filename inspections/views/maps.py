"""What `map.js` draws."""

from collections.abc import Iterable
from typing import Any

from django.urls import reverse

from inspections.models import Venue


def map_of(pins: Iterable[tuple[int | str, Venue]], dots: Any = (), **more: Any) -> dict[str, Any]:
    """Numbered pins for the rows on a page, and dots for others."""
    return {
        "link": reverse("venues"),
        "pins": [
            [venue.latitude, venue.longitude, number, str(venue), venue.pk]
            for number, venue in pins
            if venue.latitude is not None
        ],
        "dots": list(dots),
        **more,
    }
