"""What a whole process costs."""

import os
import subprocess
from typing import NamedTuple

from tests.sites import Site


class Cost(NamedTuple):
    seconds: float
    """Of CPU, with that of the processes that it started."""
    megabytes: float
    """The peak of the largest of them. It is never below its parent's size when it started."""

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


def cost(process: subprocess.Popen) -> Cost:
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, process.args
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)


def command_cost(site: Site, *arguments: object) -> Cost:
    return cost(site.start(*arguments, stdout=subprocess.DEVNULL))
