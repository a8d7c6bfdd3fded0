"""From a post to the n-grams that the SVM weighs, after Sadilek et al. (2017)."""

import html
import re
import unicodedata
from itertools import pairwise

MAX_CHARACTERS = 2000

_LINK = re.compile(r"(?:https?://|www\.)\S+", re.IGNORECASE)
_MENTION = re.compile(r"(?<!\w)@\w+", re.ASCII)
_APOSTROPHE = re.compile("['’]")
# Scripts written without spaces: Thai and Lao, Myanmar, Khmer, kana and Han. Korean joins
# them, as its endings make most words rare.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3"
# \w leaves out the vowel signs of the Indic scripts, which would cut their words apart.
_LETTER = rf"(?:[^\W{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
_EMOJI = "[\u2600-\u27bf\U0001f300-\U0001faff]"
_WORD = re.compile(rf"[#@]?{_LETTER}+|{_EMOJI}")
_KANA = re.compile("[\u3041-\u30ff]")
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")


def tidy(text: str, *, mention: str, link: str) -> str:
    """The start of a text, in one Unicode form, with its handles and links replaced."""
    text = unicodedata.normalize("NFKC", html.unescape(text[:MAX_CHARACTERS]))
    return _LINK.sub(link, _MENTION.sub(mention, text))


def split(text: str) -> tuple[list[str], list[str]]:
    """Lower-case words (with hashtags, emoji, @ID and @LINK), and runs of unspaced script."""
    text = _APOSTROPHE.sub("", tidy(text.lower(), mention=" @ID ", link=" @LINK "))
    return _WORD.findall(text), _UNSPACED_RUN.findall(text)


def ngrams(text: str) -> list[str]:
    """Word 1–3-grams, and character 1–4-grams where a script has no spaces."""
    words, runs = split(text)
    triples = zip(words, words[1:], words[2:], strict=False)
    grams = [*words, *map(" ".join, pairwise(words)), *map(" ".join, triples)]
    for run in runs:
        grams += [run[i : i + n] for n in (1, 2, 3, 4) for i in range(len(run) - n + 1)]
    return grams


def units(text: str) -> list[str]:
    """What tells a text's language: words longer than "a" or "no", and unspaced pairs.

    Chinese and Japanese share characters and pairs, so of Japanese only those with kana count.
    """
    words, runs = split(text)
    pairs = [run[i : i + 2] for run in runs for i in range(max(len(run) - 1, 1))]
    pairs = list(filter(_KANA.search, pairs)) or pairs
    return [word for word in words if len(word) > 2 and word[0].isalpha()] + pairs
