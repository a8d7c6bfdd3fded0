from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.template.defaultfilters import pluralize

from surveillance.management.base import SiteCommand, progress_bar
from surveillance.sources import actions, command_line, examining, mappings
from surveillance.sources.models import Import
from surveillance.sources.reading import Question, Refusal


class Command(SiteCommand):
    help = "Recognise each file by what it holds, and import it. Exits 1 if any is refused."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="or a folder")
        parser.add_argument("--dry-run", action="store_true", help="preview, and store nothing")
        parser.add_argument("--source", help="the source of searches, or the set of boundaries")
        command_line.add_answer_options(parser)
        command_line.add_mapping_options(parser, list(mappings.kinds()))

    def handle(self, **options: Any) -> None:
        answers = command_line.answers(options) | command_line.mapping(options)
        if options["source"]:
            answers["source"] = options["source"][:100]
        paths = [file for path in options["files"] for file in files_in(path)]
        refused = 0
        for path in paths:
            try:
                report = self.take(path, answers, dry_run=options["dry_run"])
            except (Refusal, OSError) as error:
                refused += 1
                cause = (
                    command_line.explain(error) if isinstance(error, Refusal) else error.strerror
                )
                self.stderr.write(f"{path}: {cause}")
            else:
                self.tell(path, report)
        if options["dry_run"]:
            self.stdout.write("This was a preview: nothing was stored.")
        if refused:
            raise CommandError(f"{refused} of {len(paths)} files refused.")

    def take(self, path: Path, answers: dict[str, Any], dry_run: bool) -> dict[str, Any]:
        content = command_line.file_content(path)
        if dry_run:
            return examining.preview(content, path.name, answers)
        with progress_bar() as bar:
            batch = actions.load(content, path.name, answers, bar)
        if batch.status != Import.Status.PUBLISHED:
            raise (
                Question(batch.error, **batch.question) if batch.question else Refusal(batch.error)
            )
        return batch.report

    def tell(self, path: Path, report: dict[str, Any]) -> None:
        rejected = report["rejected"]
        counts = ". ".join(counted(part) for part in report["parts"])
        self.stdout.write(f"{path}: {counts}; {rejected:,} row{pluralize(rejected)} rejected.")
        if covers := report["parts"][-1]["covers"]:
            self.stdout.write(f"  It covers {covers}.")
        for note in report["notes"]:
            self.stdout.write(f"  {note}")
        for line in command_line.problem_lines(report["problems"], report["problem_count"]):
            self.stdout.write(line)


def counted(part: dict[str, Any]) -> str:
    unit = part["unit"].removesuffix("s") + pluralize(part["new"])
    return "{label}. {new:,} new {0}, {changed:,} changed, {unchanged:,} unchanged".format(
        unit, **part
    )


def files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [file for file in sorted(path.iterdir()) if file.is_file() and file.name[0] != "."]
    if not files:
        raise CommandError(f"{path} holds no files.")
    return files
