from typing import Any

from django.http import HttpRequest

from modeling.estimates import Provenance
from surveillance import clock
from surveillance.flu import reports


def setting(request: HttpRequest) -> dict[str, Any]:
    """What every flu page needs: its day, its group of places, and where estimates come from."""
    present, groups = reports.present(), reports.groups()
    as_of = clock.asked_for(request, present)
    return {
        "present": present,
        "as_of": as_of,
        "dated": "" if as_of == present else f"&as_of={as_of}",  # for links to other flu pages
        "provenance": Provenance.of("flu"),
        "groups": list(groups.values()),
        "group": groups.get(request.GET.get("group", "")) or next(iter(groups.values()), None),
    }
