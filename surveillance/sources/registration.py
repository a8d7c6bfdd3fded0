from typing import Any

from surveillance.accounts.models import User
from surveillance.accounts.roles import Right
from surveillance.sources.boundaries.readers import READERS
from surveillance.sources.boundaries.store import BOUNDARIES
from surveillance.sources.datasets import Dataset, Export, datasets, exports
from surveillance.sources.models import Import
from surveillance.today.navigation import Section, sections
from surveillance.today.panels import Panel, panels


def imports_needing_attention(user: User) -> dict[str, Any] | None:
    empty = not Import.objects.filter(status=Import.Status.PUBLISHED).exists()
    waiting = list(Import.waiting_for_an_admin()[:5])
    return {"empty": empty, "waiting": waiting} if empty or waiting else None


datasets.register(
    Dataset(
        BOUNDARIES,
        "Boundaries",
        READERS,
        export="boundaries",
        columns="GeoJSON with a name for each area; or set, name, geometry",
    )
)
exports.register(Export("boundaries", Right.USE_SITE, BOUNDARIES.tidy))
sections.register(Section("data", "Data", Right.LOAD_DATA, order=80))
panels.register(Panel("sources/panel.html", Right.LOAD_DATA, imports_needing_attention, order=0))
