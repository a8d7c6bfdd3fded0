import gzip
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.core.management.base import BaseCommand, CommandError

from modeling.errors import CannotFit
from modeling.heartbeat import OUTAGES
from modeling.progress import Progress, silent
from surveillance.errors import Declined


class SiteCommand(BaseCommand):
    """Reports what a user can put right as a message, not a traceback."""

    requires_system_checks: list[str] = []  # they import every page, which doubles the start-up

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except (Declined, CannotFit) as error:
            raise CommandError(error) from error
        except OUTAGES as error:
            raise CommandError(f"Can't use the database ({error}).") from error
        except BrokenPipeError:
            return None  # as in `export ... | head`
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise CommandError(f"{where}{error.strerror or error}") from error
        except KeyboardInterrupt:
            raise CommandError("Stopped.", returncode=130) from None

    def print_table(self, headings: list[str], rows: Iterable[list[str]]) -> None:
        from rich.box import SIMPLE_HEAD
        from rich.console import Console
        from rich.table import Table

        table = Table(box=SIMPLE_HEAD)
        for at, heading in enumerate(headings):
            table.add_column(heading, justify="right" if at else "left", overflow="fold")
        for row in rows:
            table.add_row(*row)
        console = Console(markup=False, width=None if self.stdout.isatty() else 1000)
        with console.capture() as drawn:
            console.print(table)
        self.stdout.write(drawn.get())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Draws on a terminal, and stays silent elsewhere."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import console, progress

    with progress.Progress(
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=console.Console(stderr=True),
        transient=True,
    ) as display:
        task = display.add_task("Starting", total=1)
        yield lambda share, step: display.update(task, completed=share, description=step)


def output_file(path: Path) -> IO[bytes] | gzip.GzipFile:
    return gzip.open(path, "wb", compresslevel=3) if path.suffix == ".gz" else path.open("wb")
