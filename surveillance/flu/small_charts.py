"""The overview's map and small multiples, drawn by the template, so that it needs no script."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from surveillance.flu.outlook import Outlook
from surveillance.sources.gazetteer import STATES
from surveillance.sources.models import Place

SPARK_WIDTH, SPARK_HEIGHT, SPARK_WEEKS = 200, 56, 53


@dataclass(frozen=True)
class Sparkline:
    reported: str  # an SVG path
    estimated: str
    threshold: float | None


def sparkline(outlook: Outlook) -> Sparkline:
    best, epidemic = outlook.columns["best"], outlook.thresholds["epidemic"]
    top = np.nanmax(np.append(best, [epidemic, 1e-9])) * 1.08
    x = np.linspace(2, SPARK_WIDTH - 5, len(best))
    y = SPARK_HEIGHT * (1 - best / top)

    def path(shown: np.ndarray) -> str:
        joined = np.append(False, shown[:-1])
        points = zip(x[shown].tolist(), y[shown].tolist(), joined[shown].tolist(), strict=True)
        return "".join(f"{'L' if join else 'M'}{a:.1f} {b:.1f}" for a, b, join in points)

    reported = ~np.isnan(outlook.columns["reported"])
    estimated = ~np.isnan(best) & ~reported
    return Sparkline(
        path(reported),
        path(estimated | (np.append(estimated[1:], False) & reported)),
        None if np.isnan(epidemic) else round(SPARK_HEIGHT * (1 - epidemic / top), 1),
    )


def tiles(outlooks: list[Outlook]) -> list[dict[str, Any]]:
    """The US as a grid of states, each with its own outlook or its region's."""
    by_code = {o.place.code: o for o in outlooks if o.place.kind != Place.Kind.AREA}
    grid = [
        {
            "code": code,
            "name": state.name,
            "row": state.tile[0] + 1,
            "column": state.tile[1] + 1,
            "region": state.region.removeprefix("HHS") if state.region in by_code else "",
            "outlook": by_code.get(code) or by_code.get(state.region),
        }
        for code, state in STATES.items()
        if state.tile and state.region
    ]
    return grid if any(tile["outlook"] for tile in grid) else []
