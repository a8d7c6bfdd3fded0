"""`celery`, for `serve` to start: it exits when `serve` does, however that happens."""

import sys

from celery.bin.celery import celery

from modeling.lifeline import exit_with_parent

if __name__ == "__main__":
    exit_with_parent()
    celery(["--app=surveillance", *sys.argv[1:]])
