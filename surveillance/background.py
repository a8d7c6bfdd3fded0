"""A part of the site that `serve` starts, and that exits whenever `serve` does."""

import sys

from modeling.lifeline import exit_with_parent
from modeling.startup import set_up_django

if __name__ == "__main__":
    exit_with_parent()
    set_up_django()

    if sys.argv[1] == "demo":
        from surveillance.demo.setup import fill_demo

        fill_demo()
    else:
        from surveillance.processes import become

        become(sys.argv[1])
