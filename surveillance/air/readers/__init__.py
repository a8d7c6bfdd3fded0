"""Files of air and weather: our own formats, and one module for each publisher."""

from . import epa, noaa, open_meteo, tidy

READERS = [*tidy.READERS, *epa.READERS, *noaa.READERS, *open_meteo.READERS]
