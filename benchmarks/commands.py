"""What each command that trains nothing costs, as a whole process."""

import pandas as pd

from benchmarks.processes import command_cost
from tests.sites import Site

REPORT = "location,week_ending,ili_percent\nElsewhere,2015-01-03,2.5\n"
TABLES = ("ili", "queries", "nowcasts", "monitors", "venues", "inspections", "ranking", "alerts")


def time_commands(site: Site) -> pd.DataFrame:
    report = site.folder / "report.csv"
    report.write_text(REPORT)
    commands = {
        "help": ["help"],
        "adduser": ["adduser", "someone", "--role", "inspector"],
        **{f"export {table}": ["export", table] for table in TABLES},
        "backup": ["backup", site.folder / "copy.backup"],
        "load --dry-run, of one row": ["load", "--dry-run", report],
        "load, of one row": ["load", report],
    }
    costs = [command_cost(site, *arguments) for arguments in commands.values()]
    return pd.DataFrame(costs, commands)
