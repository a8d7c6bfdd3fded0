"""Places that the grid of US states can't show, on the boundaries that have been loaded."""

from typing import Any

from surveillance.flu.outlook import Outlook
from surveillance.sources import boundaries
from surveillance.sources.gazetteer import place_key
from surveillance.templatetags.figures import figure


def area_map(outlooks: list[Outlook], dated: str) -> dict[str, Any] | None:
    """On the set of boundaries that names most of the places, if any names one."""
    by_key = {place_key(outlook.place.code): outlook for outlook in outlooks}
    if not (set_name := boundaries.best_set(by_key.keys())):
        return None
    features = []
    for name, geometry in boundaries.sketches(set_name).items():
        outlook = by_key.pop(place_key(name), None)
        shown = described(outlook, dated) if outlook else {"label": f"{name}: no reports"}
        features.append({"type": "Feature", "geometry": geometry, "properties": shown})
    return {
        "features": features,
        "set": set_name,
        "left_out": [outlook.place for outlook in by_key.values()],
    }


def described(outlook: Outlook, dated: str) -> dict[str, Any]:
    words = "no recent report"
    if now := outlook.now:
        value = f"{'≈' * bool(now['estimated'])}{figure(now['value'])}{outlook.group.unit}"
        words = ", ".join(filter(None, [value, outlook.in_words]))
    url = outlook.url + dated
    return {"label": f"{outlook.place}: {words}", "level": outlook.level, "url": url}
