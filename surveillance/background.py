"""`celery`, for `serve` to start: it exits when `serve` does, however that happens."""

import sys
import warnings

from celery.bin.celery import celery
from celery.exceptions import SecurityWarning

from modeling.lifeline import exit_with_parent

if __name__ == "__main__":
    exit_with_parent()
    warnings.simplefilter("ignore", SecurityWarning)  # `serve` warns about root, once
    celery(["--app=surveillance", *sys.argv[1:]])
