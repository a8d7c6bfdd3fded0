"""One name for a US metropolitan area, however its publisher strings its cities together."""

import re

from surveillance.sources.gazetteer import STATES

# A city's name alone means these. Any other keeps its state, since many have namesakes.
_LARGEST = """\
Albuquerque NM, Atlanta GA, Austin TX, Baltimore MD, Birmingham AL, Boston MA, Buffalo NY, \
Charlotte NC, Chicago IL, Cincinnati OH, Cleveland OH, Columbus OH, Dallas TX, Denver CO, \
Detroit MI, El Paso TX, Fresno CA, Grand Rapids MI, Hartford CT, Houston TX, Indianapolis IN, \
Jacksonville FL, Kansas City MO, Las Vegas NV, Los Angeles CA, Louisville KY, Memphis TN, \
Miami FL, Milwaukee WI, Minneapolis MN, Nashville TN, New Orleans LA, New York NY, \
Oklahoma City OK, Omaha NE, Orlando FL, Philadelphia PA, Phoenix AZ, Pittsburgh PA, Portland OR, \
Providence RI, Raleigh NC, Richmond VA, Riverside CA, Sacramento CA, Salt Lake City UT, \
San Antonio TX, San Diego CA, San Francisco CA, San Jose CA, Seattle WA, St. Louis MO, Tampa FL, \
Tucson AZ, Tulsa OK, Virginia Beach VA, Washington DC""".split(", ")  # noqa: SIM905
_METRO = re.compile(
    rf"(?P<city>Winston-Salem|[^-/,]+?)(?:[-/][^,]*?)??,? (?P<state>{'|'.join(STATES)})\b.*"
)


def metro_city(label: str) -> str | None:
    """Dallas for EPA's "Dallas-Fort Worth-Arlington, TX" and Google's "Dallas-Ft. Worth TX"."""
    if not (found := _METRO.fullmatch(label)):
        return None
    city, state = found["city"], found["state"]
    return city if f"{city} {state}" in _LARGEST else f"{city}, {state}"
