"""The `bellwether` command, which is also `python manage.py`."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from modeling.startup import set_up_django

USAGE = """\
bellwether COMMAND [--help]

  serve           Run the site; with --demo, on simulated data
  load            Import files
  pull            Fetch from the feeds now
  train           Train a model
  study           Compare models on the stored data
  export          Write a table as CSV
  backtest        Score a model on files
  adduser         Add an account
  changepassword  Set a password
  backup          Copy everything to one file
  restore         Bring a backup back
  worker          Run one worker alone
  scheduler       Run the scheduler alone
  rekey           Accept a new secret key

`bellwether help --commands` lists Django's too."""
USES_DATABASE = {
    *("serve", "worker", "scheduler", "load", "pull", "train", "study", "export", "backup"),
    *("adduser", "changepassword", "migrate", "shell", "axes_reset", "check", "sendtestemail"),
}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "surveillance.settings")
    command, *options = sys.argv[1:] or ["help"]
    if command in ("help", "--help", "-h") and not options:
        print(USAGE)
        return
    # Arrow's own allocator holds on to what it has freed, and to more for each thread.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if command == "serve":
        share_one_heap()
    if command == "serve" and "--demo" in options:
        os.environ["BELLWETHER_DEMO"] = "true"  # read by the settings, here and in the workers
    try:
        set_up_django()
        from surveillance.home import prepare_home
        from surveillance.settings.core import DEMO, env

        for stray in [] if DEMO else env.strays():  # the demo leaves some settings unread
            print(stray, file=sys.stderr)
        if command in USES_DATABASE and not {"-h", "--help"} & {*options}:
            prepare_home()
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(str(error))


def share_one_heap() -> None:
    """glibc keeps a heap for each thread, as large as its largest page, unless told at start-up."""
    if "MALLOC_ARENA_MAX" not in os.environ:
        os.execve(sys.executable, sys.orig_argv, os.environ | {"MALLOC_ARENA_MAX": "1"})
