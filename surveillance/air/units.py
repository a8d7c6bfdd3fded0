"""The one place where units of air and weather data are converted."""

import numpy as np

PPB, PPM, MICROGRAMS = "ppb", "ppm", "µg/m³"

CANONICAL_UNITS = {"O3": PPB, "NO2": PPB, "PM2.5": MICROGRAMS}
COLDEST_C, HOTTEST_C = -90, 60

_LITRES_PER_MOLE = 24.45  # at 25 °C and one atmosphere, the EPA's reference conditions
_GRAMS_PER_MOLE = {"O3": 48.00, "NO2": 46.01}


def units_of(pollutant: str) -> tuple[str, ...]:
    """The units that a pollutant can be given in."""
    return (PPB, PPM, MICROGRAMS) if pollutant in _GRAMS_PER_MOLE else (MICROGRAMS,)


def to_canonical(values: np.ndarray, pollutant: str, unit: str) -> np.ndarray:
    if unit not in units_of(pollutant):
        raise ValueError(f"{pollutant} is not measured in {unit}")
    if unit == CANONICAL_UNITS[pollutant]:
        return values
    if unit == PPM:
        # The AQI truncates, so 70.99999999999999 would fall in the band below 71.
        return np.round(values * 1000, 9)
    return np.round(values * _LITRES_PER_MOLE / _GRAMS_PER_MOLE[pollutant], 2)


def to_celsius(degrees: np.ndarray, scale: str) -> np.ndarray:
    """From "C", "F" or "tenths" of a degree Celsius."""
    if scale == "C":
        return degrees
    return np.round((degrees - 32) * 5 / 9 if scale == "F" else degrees / 10, 2)


def is_unearthly(celsius: np.ndarray) -> np.ndarray:
    return (celsius < COLDEST_C) | (celsius > HOTTEST_C)
