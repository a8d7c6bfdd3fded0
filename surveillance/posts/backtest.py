import sys
from argparse import ArgumentParser
from pathlib import Path

import pandas as pd
from django.conf import settings as site

from modeling.progress import Progress
from modeling.text import catalog
from surveillance.backtests import Arguments, Backtest, Result, read_file
from surveillance.posts.texts import TEXTS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--train", type=Path, action="append", default=[], metavar="FILE")
    parser.add_argument("--test", type=Path, required=True, metavar="FILE")
    parser.add_argument("--task", choices=catalog.TASKS, default="foodborne")
    parser.add_argument("--model", choices=catalog.MODELS, default=catalog.DEFAULT)
    parser.add_argument(
        "--encoder", default=site.TEXT_ENCODER, help="a Hugging Face name or a folder"
    )


def run(given: Arguments, progress: Progress) -> Result:
    from modeling.text.backtest import backtest, scores

    test, *train = (
        read_file(path, [TEXTS], "texts", given) for path in [given["test"], *given["train"]]
    )
    examples = pd.concat(train, ignore_index=True) if train else pd.DataFrame({"text": []})
    settings = catalog.Settings(
        **{name: given[name] for name in ("task", "model", "encoder", "seed")}
    )
    rows, notes = backtest(examples, test[["id", "text"]], settings, progress)
    for note in notes:
        print(note, file=sys.stderr)
    figures = scores(rows, test)
    return rows, {settings.model: figures} if figures else {}


TEXT = Backtest("text", "Whether each text reports an illness or symptoms.", add_arguments, run)
