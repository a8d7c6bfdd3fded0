"""Open a file by what it holds, and offer each way in which it could be a table."""

import gzip
import io
import zlib
from collections.abc import Iterator

import charset_normalizer

from . import limits
from .delimited import split_every_way
from .outcomes import Options, Refusal
from .table import Grid
from .workbook import open_sheets

_GZIP, _ZIP, _OLD_OFFICE = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Left to choose among all code pages, the library takes a short Western file for a Baltic one.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252"]
_OTHER_FORMATS = {(b"{", b"[{"): "JSON", (b"<",): "a web page or XML", (b"%PDF",): "a PDF"}
_SAVE_AS = "Save the table as “CSV UTF-8” or as an Excel workbook (.xlsx)."


def open_grids(content: bytes, options: Options) -> Iterator[Grid]:
    limits.check_file_size(len(content))
    if content.startswith(_GZIP):
        content = _gunzip(content)
    if content.startswith(_ZIP):
        return open_sheets(content, options)
    if content.startswith(_OLD_OFFICE):
        raise Refusal(f"This is an old or password-protected Office file. {_SAVE_AS}")
    return split_every_way(_as_utf8(content))


def _gunzip(content: bytes) -> bytes:
    unpacked = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(content)) as file:
            while block := file.read(limits.MEGABYTE):
                limits.check_unpacked_size(unpacked.tell() + unpacked.write(block))
    except (OSError, EOFError, zlib.error) as error:
        raise Refusal("The gzip file is damaged or cut short. Fetch it again.") from error
    return unpacked.getvalue()


def _as_utf8(content: bytes) -> bytes:
    match = charset_normalizer.from_bytes(
        content, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise Refusal(f"The file is not text in a known encoding. {_SAVE_AS}")
    data = str(match).encode()
    start = data[:1000].translate(None, b" \t\r\n")
    if not data or data.isspace():
        raise Refusal("The file is empty. Export it again.")
    for signatures, name in _OTHER_FORMATS.items():
        if start.startswith(signatures):
            raise Refusal(f"The file is {name}, not a table. {_SAVE_AS}")
    return data
