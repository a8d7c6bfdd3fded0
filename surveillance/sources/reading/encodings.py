"""From a file's bytes to UTF-8."""

import re
from contextlib import suppress
from itertools import islice

from .outcomes import Options, Question, Refusal, Unrecognised, locate, quote

SAVE_AS = "Save the table as “CSV UTF-8” or as an Excel workbook (.xlsx)."
# What Excel's plain “CSV” is in each part of the world.
ENCODINGS = {
    "cp1252": "Western European",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
}
_UNUSUAL_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][@-\xff]*")
_OTHER_ALPHABET = re.compile(rb"([\x80-\xff][@-~]?){3}")  # accents are seldom so close together


def as_utf8(content: bytes, options: Options) -> tuple[bytes, list[str]]:
    """The text, and what to tell the user about it.

    It is Unicode, or what the user said, or else Western European, which some publishers use.
    Where that reads wrong we ask, since a table has too few words for a guess to be safe.
    """
    if content.isascii():
        return content, []
    from bs4.dammit import UnicodeDammit  # slow to import, and most files do without

    encoding = options.encoding or "cp1252"
    decoded = UnicodeDammit(content, user_encodings=["utf-8", encoding])
    data = (decoded.unicode_markup or "").encode()
    if (
        str(decoded.original_encoding).startswith("utf")
        and not decoded.contains_replacement_characters
    ):
        return data, []

    words = [found[0] for found in islice(_UNUSUAL_WORD.finditer(content), 1000)]
    _check_unmixed(content, words)
    is_foreign = 2 * sum(bool(_OTHER_ALPHABET.search(word)) for word in words) > len(words)
    if decoded.original_encoding != encoding or (is_foreign and not options.encoding):
        raise _which_encoding(content, words)
    name = ENCODINGS[encoding]
    return data, [f"The text is read as {name}. If names look wrong, save it as “CSV UTF-8”."]


def _check_unmixed(content: bytes, words: list[bytes]) -> None:
    """For one stray byte, another encoding would garble all the rest of a file in UTF-8."""
    in_utf8 = sum(word.decode(errors="ignore").encode() == word for word in words)
    try:
        content.decode()
    except UnicodeDecodeError as error:
        if 2 * in_utf8 > len(words):
            line = locate(content.count(b"\n", 0, error.start) + 1)
            raise Refusal(
                f"{line} has a character in another encoding than the rest. Type it again."
            ) from None


def _which_encoding(content: bytes, words: list[bytes]) -> Refusal:
    choices = {}
    for encoding, name in ENCODINGS.items() if b"\0" not in content else ():
        with suppress(UnicodeDecodeError):
            content.decode(encoding)
            choices[encoding] = f"{name}: {quote(words[0].decode(encoding, 'ignore')[:12])}"
    if not choices:
        return Unrecognised(f"The file is not text in a known encoding. {SAVE_AS}")
    return Question(
        "The file doesn't say which alphabet it uses. Say which of these reads right.",
        "encoding",
        choices,
    )
