"""When two spellings mean the same venue or the same address."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

import pandas as pd

FILLERS = {"the", "and", "inc", "llc", "corp", "co", "ltd", "restaurant"}
# Words that many names have, so that sharing them alone means nothing.
TRADES = {"bar", "cafe", "grill", "pizza", "kitchen", "deli", "bakery", "coffee", "diner", "food"}
SHORT_FORMS = {
    "street": "st",
    "avenue": "ave",
    "av": "ave",
    "road": "rd",
    "boulevard": "blvd",
    "drive": "dr",
    "lane": "ln",
    "place": "pl",
    "court": "ct",
    "parkway": "pkwy",
    "highway": "hwy",
    "square": "sq",
    "terrace": "ter",
    "circle": "cir",
    "north": "n",
    "south": "s",
    "east": "e",
    "west": "w",
}
UNIT = re.compile(r"\s(#|(suite|ste|unit|apt|floor|fl|space|spc|stall|bldg)\b).*", re.IGNORECASE)
ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th)$")
ALIKE = 0.85
REMEMBERED = 4096  # most reports name no venue, or a chain


def folded(text: str) -> str:
    """Without case, accents or apostrophes, which people type as they please."""
    plain = unicodedata.normalize("NFKD", text.casefold())
    return re.sub(r"['’`\u0300-\u036f]", "", plain)


def words(text: str) -> list[str]:
    return re.findall(r"\w+", folded(text))


@lru_cache(REMEMBERED)
def plain_name(name: str) -> str:
    return " ".join(word for word in words(re.sub(r"#\s*\d+", "", name)) if word not in FILLERS)


def names_agree(one: str, other: str) -> bool:
    """For plain names: one is part of the other, or they differ by a slip."""
    shorter, longer = sorted((set(one.split()), set(other.split())), key=len)
    if shorter <= longer and shorter - TRADES:
        return True
    squeezed = one.replace(" ", ""), other.replace(" ", "")
    return all(squeezed) and SequenceMatcher(None, *squeezed).ratio() >= ALIKE


def plain_address(address: str) -> str:
    """The building: without the unit, and without the town that may follow a comma."""
    street = UNIT.sub("", address.partition(",")[0])
    return " ".join(ORDINAL.sub("", SHORT_FORMS.get(word, word)) for word in words(street))


def town_agrees(address: str, city: str, postal_code: str) -> bool:
    """Whether an address names this town or postal code, or none at all."""
    parts = [part for part in address.split(",")[1:] if not UNIT.match(f" {part.strip()}")]
    town = " ".join(words(" ".join(parts)))
    known = [" ".join(words(each)) for each in (city, postal_code) if each]
    return not town or any(f" {each} " in f" {town} " for each in known)


def stop_of(venue_id: str, address: str, postal_code: str, city: str) -> str:
    if street := plain_address(address):
        return f"{street}, {postal_code.partition('-')[0] or folded(city)}"
    return venue_id


def stops_of(venues: pd.DataFrame) -> list[str]:
    where = (venues[name].tolist() for name in ("venue_id", "address", "postal_code", "city"))
    return list(map(stop_of, *where))
