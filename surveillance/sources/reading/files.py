"""Open a file by what it holds, and offer each way in which it could be a table."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator

from . import limits
from .delimited import split_every_way
from .documents import open_listings
from .encodings import NOT_TEXT, SAVE_AS, as_utf8
from .outcomes import Options, Refusal, Unrecognised
from .table import Grid
from .workbook import OLD_OFFICE, open_sheets

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_BLANKS = b" \t\r\n\0\xef\xbb\xbf\xfe\xff"  # and byte-order marks
_OTHER_FORMATS = {b"<": "a web page or XML", b"%PDF": "a PDF"}
_JSON = re.compile(rb"\s*(\{|\[\s*[{\]])")


def open_grids(content: bytes, options: Options) -> Iterator[Grid]:
    if content.startswith(_GZIP):
        content = _gunzip(content)
    if content.startswith((_ZIP, OLD_OFFICE)):
        return open_sheets(content, options)
    data, notes = _as_text(content, options)
    return open_listings(data) if _JSON.match(data) else split_every_way(data, notes)


def _gunzip(content: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(content)) as file:
            # Seeking unpacks without keeping, so too much is refused before it fills the memory.
            size = file.seek(limits.MAX_UNPACKED_BYTES + 1)
            limits.check_unpacked_size(size)
            file.rewind()
            return file.read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise Refusal("The gzip file is damaged or cut short. Fetch it again.") from error


def _as_text(content: bytes, options: Options) -> tuple[bytes, list[str]]:
    start = content[:1000].translate(None, _BLANKS)
    for signature, name in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise Unrecognised(f"The file is {name}, not a table. {SAVE_AS}")
    if not content.lstrip(_BLANKS):
        raise Unrecognised("The file is empty. Export it again.")
    data, notes = (content, []) if content.isascii() else as_utf8(content, options)
    if b"\0" in data[:4]:
        raise Unrecognised(NOT_TEXT)
    return data, notes
