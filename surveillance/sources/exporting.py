from collections.abc import Iterator
from itertools import chain

import pandas as pd
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from surveillance.sources.reading import write_csv


def csv_parts(frames: Iterator[pd.DataFrame]) -> Iterator[bytes]:
    """One CSV file. The first frame is made at once, so a refusal comes before any output."""
    return chain([write_csv(next(frames))], (write_csv(frame, header=False) for frame in frames))


def download(name: str, frames: Iterator[pd.DataFrame]) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, f"{name}.csv")
    return StreamingHttpResponse(
        csv_parts(frames),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": str(disposition)},
    )
