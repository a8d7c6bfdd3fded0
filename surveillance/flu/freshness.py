"""How the searches behind some nowcasts stand, for the pages to say."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Max

from modeling.models import Deployment
from surveillance.flu.outlook import Outlook
from surveillance.searches import due, regions, stores
from surveillance.sources.models import Place, Series

DUE_AFTER = due.RHYTHMS[Series.Resolution.WEEK].due_after


@dataclass(frozen=True)
class Searches:
    stale: list[Place]  # their nowcasts rest on reports alone, as their searches have run out
    until: date | None  # the last week that any of those has
    rolled_up: bool  # some region's are the mean of its states'


def last_weeks(places: list[Place]) -> dict[str, date]:
    """By place, of the source that the live model reads: another's fresh weeks don't help it."""
    live = Deployment.objects.filter(job="flu").values_list("live__choices", flat=True).first()
    releases = stores.WEEKLY.releases(place__in=places).order_by()
    ends = releases.values_list("series__place__code", "series__source").annotate(Max("last_day"))
    return {code: end for code, source, end in ends if (live or {}).get(code) == source}


def searches_behind(outlooks: list[Outlook], as_of: date) -> Searches:
    unsearched = {
        o.place for o in outlooks if o.now.get("estimated") and not o.now["searches_used"]
    }
    # The rest have nothing to explain, and may have thousands of series each.
    asked = [o for o in outlooks if o.place in unsearched or o.place.kind in stores.WHOLES]
    shown = [outlook.place for outlook in asked]
    ends = last_weeks(shown)
    if states := stores.states_behind(shown, ends):
        ends |= last_weeks(states)
    stale, rolled_up = {}, False
    for outlook in asked:
        place, end = outlook.place, ends.get(outlook.place.code)
        if not end and place.kind in stores.WHOLES:
            parts = regions.parts_of(place.code).index.intersection(list(ends))
            end = min((ends[code] for code in parts), default=None)
            rolled_up |= bool(end) and outlook.now.get("searches_used") is True
        # A week that is still under way has no searches, and nobody is to blame.
        if end and place in unsearched and end + DUE_AFTER <= as_of:
            stale[place] = end
    return Searches(list(stale), max(stale.values(), default=None), rolled_up)
