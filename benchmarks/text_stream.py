"""Times the default model on a stream of posts, beside its own encoder reading every post.

    python -m benchmarks.text_stream DATA

The stream is the Chicago test tweets mixed into the background posts, so 1% of it reports
an illness. Times are CPU seconds, with the networks already loaded.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import pandas as pd

from modeling.text.blend import Blend
from modeling.text.catalog import Settings
from modeling.text.classify import Classifier, fit, predict


def timed(estimator: Classifier, texts: pd.Series) -> tuple[pd.Series, float]:
    """Which texts are flagged, and the seconds that it took."""
    predict(estimator, ["food poisoning", "食中毒"])  # one for each encoder
    start = time.process_time()
    flagged = predict(estimator, texts)["sick"] == 1
    return flagged, time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data / "text"
    tweets = pd.read_csv(folder / "chicago/test.csv")
    stream = pd.concat([tweets, pd.read_csv(folder / "background.csv.gz")], ignore_index=True)
    reports, ordinary = stream["sick"] == 1, stream.index >= len(tweets)

    default = fit(pd.read_csv(folder / "chicago/train.csv"), Settings())
    blend = default.model
    if not isinstance(blend, Blend) or blend.encoder_ is None:
        raise SystemExit(" ".join(default.notes_))
    results = {
        "encoder on every post": timed(replace(default, model=blend.encoder_), stream["text"]),
        "default": timed(default, stream["text"]),
    }

    print(f"{len(stream):,} posts, of which {reports.sum()} report an illness")
    print(f"{'':<22}{'seconds':>9}{'posts/s':>9}{'reports found':>15}{'ordinary flagged':>18}")
    for name, (flagged, seconds) in results.items():
        print(
            f"{name:<22}{seconds:9.2f}{len(stream) / seconds:9,.0f}"
            f"{flagged[reports].sum():15}{flagged[ordinary].sum():18}"
        )
    (by_encoder, slow), (by_default, fast) = results.values()
    finds = by_encoder & reports
    texts = stream["text"][finds].to_numpy(object)
    read = blend.screen_.passes(texts, blend.svm_.log_odds(texts))
    read |= ~blend.screen_.is_familiar(texts)
    print(
        f"{slow / fast:.1f} times faster. Of the encoder's {finds.sum()} finds, the screen stops "
        f"{(~read).sum()}, and {(finds & ~by_default).sum()} in all go unflagged."
    )


if __name__ == "__main__":
    main()
