"""A run's own process: `python -m modeling.child RUN_ID`."""

import os
import sys

import django

from modeling.lifeline import exit_with_parent

if __name__ == "__main__":
    exit_with_parent()
    os.nice(5)  # pages come first
    django.setup()
    from modeling.work import perform

    perform(int(sys.argv[1]))
