"""Files of searches: our own formats, and one module for each publisher."""

from . import tidy, trends

READERS = [*tidy.READERS, *trends.READERS]
