"""Runs every speed benchmark, one after another: python -m benchmarks DATA [NAME...]

It takes over an hour, and needs an otherwise idle machine.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

COMMANDS = {
    "city": "city {data} {city}",
    "tenfold": "city {data} {tenfold} --times=10",
    "sizes": "sizes {data} {city} {tenfold}",
    "users": "users {data} {city}",
    "air_lstm": "air_lstm {data}/air/us10",
    **{
        name: f"{name} {{data}}"
        for name in ("load", "snapping", "workers", "models", "flu_mtgp", "flu_mten", "text_stream")
    },
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(COMMANDS))
    options, failed = parser.parse_args(), False
    if unknown := {*options.names} - {*COMMANDS}:
        parser.error(f"There is no benchmark {min(unknown)}.")
    with tempfile.TemporaryDirectory() as folder:
        paths = {"data": options.data, **{n: Path(folder, n) for n in ("city", "tenfold")}}
        for name in options.names or COMMANDS:
            print(f"\n== {name}", flush=True)
            module, *arguments = [argument.format(**paths) for argument in COMMANDS[name].split()]
            failed |= (
                subprocess.call([sys.executable, "-m", f"benchmarks.{module}", *arguments]) != 0
            )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
