"""From a file's bytes to UTF-8."""

import io
import json
import re
from contextlib import suppress

from .outcomes import Options, Question, Refusal, Unrecognised, locate, quote

SAVE_AS = "Save the table as “CSV UTF-8” or as an Excel workbook (.xlsx)."
NOT_TEXT = f"The file is not text in a known encoding. {SAVE_AS}"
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
WESTERN = "cp1252"
_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][@-\xff]*")
# What other alphabets turn into. chardet misses it in a name or two, and in Turkish.
_NOT_WESTERN = re.compile("[ÐÝÞðýþŠšŽžŸƒ]|[£¯³¹][a-zà-ÿ]|[¡-ÿ]{3}")
_CLEAR_LEAD = 0.02  # in chardet's confidence; at less, it takes “Crêpe” for Polish


def as_utf8(content: bytes, options: Options) -> tuple[bytes, list[str]]:
    """The text, and what to tell the user. A table has too few words to guess by, so we ask."""
    try:
        return content.decode(json.detect_encoding(content)).encode(), []  # Unicode, of any form
    except UnicodeDecodeError as error:
        line = locate(content.count(b"\n", 0, error.start) + 1)
    if b"\0" in content:
        raise Unrecognised(NOT_TEXT)
    lines = [each for each in io.BytesIO(content) if not each.isascii()]
    words = sorted({*_WORD.findall(b"".join(lines[:: len(lines) // 1000 + 1]))})
    in_utf8 = sum(word.decode(errors="ignore").encode() == word for word in words)
    if 2 * in_utf8 >= len(words) and not options.encoding:
        raise Refusal(f"{line} has a character in another encoding than the rest. Type it again.")
    encoding = options.encoding or WESTERN
    if options.encoding or _looks_western(b" ".join(words)):
        with suppress(UnicodeDecodeError):
            note = f"The text is read as {ENCODINGS[encoding]}. Check that the names look right."
            return content.decode(encoding).encode(), [note]
    raise _which_encoding(content, words)


def _looks_western(sample: bytes) -> bool:
    import chardet  # most files do without

    guesses = chardet.detect_all(sample, True, include_encodings=ENCODINGS, compat_names=False)
    confidence = {guess["encoding"]: guess["confidence"] for guess in guesses}
    best = guesses[0]["encoding"] or WESTERN
    western, rival = sample.decode(WESTERN, "replace"), sample.decode(best, "replace")
    is_outdone = confidence.get(best, 0) > confidence.get(WESTERN, 0) + _CLEAR_LEAD
    return not (_NOT_WESTERN.search(western) or (is_outdone and rival != western))


def _which_encoding(content: bytes, words: list[bytes]) -> Refusal:
    def differences(word: bytes) -> list[bool]:
        western = word.decode(WESTERN, "replace")
        return [word.decode(alike, "replace") != western for alike in ("cp1250", "cp1254")]

    telling = max(words, key=differences)
    choices = {}
    for encoding, name in ENCODINGS.items():
        with suppress(UnicodeDecodeError):
            content.decode(encoding)
            choices[encoding] = f"{name}: {quote(telling.decode(encoding, 'ignore')[:40])}"
    asked = "The file doesn't say which alphabet it uses. Say which of these reads right."
    return Question(asked, "encoding", choices) if choices else Unrecognised(NOT_TEXT)
