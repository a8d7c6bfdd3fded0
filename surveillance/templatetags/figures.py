"""How numbers and dates are written, everywhere."""

import math
from datetime import date
from numbers import Integral

from django import template

register = template.Library()

MISSING = "–"


def absent(value: object) -> bool:
    return value is None or value == "" or (isinstance(value, float) and math.isnan(value))


@register.filter
def figure(value: float | None, digits: int = 2) -> str:
    """With at least this many significant digits and one decimal: 12.3, 3.1, 0.042."""
    if value is None or absent(value):
        return MISSING
    magnitude = math.floor(math.log10(abs(value))) if value else 0
    return f"{value:,.{max(1, digits - 1 - magnitude)}f}"


@register.filter
def precise(value: float | None) -> str:
    """For tables: 12.3, 3.14, 0.63, 0.042."""
    return figure(value, 3 if value and not absent(value) and abs(value) >= 1 else 2)


@register.filter
def signed(value: float | None) -> str:
    if not value or absent(value):
        return MISSING
    return ("+" if value > 0 else "−") + figure(abs(value))


@register.filter
def whole(value: float | None) -> str:
    return MISSING if absent(value) else f"{value:,.0f}"


@register.filter
def percent(share: float | None) -> str:
    """A chance is never rounded to a certainty."""
    if share is None or absent(share):
        return MISSING
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return "<1%" if share < 0.5 else ">99%"
    return f"{share:.0%}"


@register.filter
def chance(share: float | None) -> str:
    """A percentage that is marked as an estimate."""
    written = percent(share)
    return f"≈{written}" if written[0].isdigit() else written


def written(day: date) -> str:
    """As the pages write a date, for sentences that are made in Python."""
    return f"{day.day} {day:%b %Y}"


@register.filter
def listed(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


@register.filter
def score(value: float | None) -> str:
    if value is None or absent(value):
        return MISSING
    if isinstance(value, Integral):
        return f"{value:,}"
    return f"{value:,.1f}" if abs(value) >= 10 else f"{value:.3f}"


@register.filter
def p_value(chance: float) -> str:
    return "p < 0.001" if chance < 0.001 else f"p = {chance:.3f}"
