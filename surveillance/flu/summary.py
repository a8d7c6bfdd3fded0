"""A group of places in a sentence or two: the same on Today, the Flu page and the bulletin."""

from dataclasses import dataclass
from datetime import date, timedelta

from surveillance.flu.outlook import Outlook
from surveillance.sources.models import Place


@dataclass(frozen=True)
class Summary:
    pressing: list[Outlook]  # never empty; the highest level first, then the highest figure

    @property
    def first(self) -> Outlook:
        return self.pressing[0]

    @property
    def judged(self) -> int:
        """How many have enough past seasons for a level."""
        return sum(outlook.level is not None for outlook in self.pressing)

    @property
    def epidemic(self) -> int:
        return sum(bool(outlook.level) for outlook in self.pressing)

    @property
    def rising(self) -> int:
        return sum(outlook.trend == "rising" for outlook in self.pressing)

    @property
    def has_trends(self) -> bool:
        return any(outlook.trend for outlook in self.pressing)

    @property
    def models(self) -> set[str]:
        return {outlook.now["model"] for outlook in self.pressing if outlook.now["estimated"]}

    @property
    def is_quiet(self) -> bool:
        return self.judged == len(self.pressing) > 1 and not self.epidemic

    @property
    def silent_since(self) -> date | None:
        """The last week with any report, if several places have all stopped reporting."""
        if len(self.pressing) == 1 or not self.first.is_stale:
            return None
        return max((o.last_report["week"] for o in self.pressing if o.last_report), default=None)

    @property
    def last_heard(self) -> date | None:
        """A day on which that week's reports were fresh."""
        return self.silent_since and self.silent_since + timedelta(weeks=1)


def summarise(places: list[Outlook]) -> Summary | None:
    """The nation, or places that have stopped reporting, count only if they are all there is."""
    known = [outlook for outlook in places if outlook.now]
    known = [outlook for outlook in known if not outlook.is_stale] or known
    parts = [outlook for outlook in known if outlook.place.kind != Place.Kind.NATION] or known
    parts.sort(key=lambda outlook: (outlook.level or 0, outlook.now["value"]), reverse=True)
    return Summary(parts) if parts else None
