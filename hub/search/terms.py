"""Turn prose, code and CJK text into index terms.

Changing what this module returns changes the index: raise `store.FORMAT` with it.
"""

import re
import threading
import unicodedata
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import snowballstemmer

LONGEST_TERM = 120
NEAR_DUPLICATE = 0.7
"""The `likeness` from which two texts say the same."""

# Scripts written without spaces (Thai, Lao, Khmer, kana, Han), and Hangul, which joins particles.
_UNSPACED = "\u0e00-\u0eff\u1780-\u17ff\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
# `\w` leaves out the vowel signs of Indic scripts.
_WORD = rf"(?:[^\W{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+"
_TOKEN = re.compile(
    rf"(?P<unspaced>[{_UNSPACED}]+)"
    rf"|(?P<name>{_WORD}(?:(?:[./\\'-]|::){_WORD})*(?:\+\+|#)?)"
    r"|[\u2600-\u27bf\U0001f300-\U0001faff]"
)
_JOINER = re.compile(r"[./-]|::")
_NAME_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+|\d+")
_ACCENTS = re.compile("[\u0300-\u036f]")
# This is PyStemmer where that has a wheel, and elsewhere the same algorithm in Python.
_STEMMER, _STEMMING = snowballstemmer.stemmer("english"), threading.Lock()
_STEMMER.maxCacheSize = 0

_FILLER = """
a about after again all also am an and any are aren't as at be because been before being both but
by can can't could did didn't do does doesn't doing don't during each for from had has have having
he her here hers him his how i i'd i'll i'm i've if in into is isn't it its just me might my no nor
not of on once or other our ours shall she should so some such than that the their them then there
these they this those to too us very was wasn't we we're we've were what when where which while who
whom whose why will with won't would you you're your
"""
STOP_WORDS = frozenset(_STEMMER.stemWords(_FILLER.split()))


class Terms(NamedTuple):
    """A text's terms, with repeats. `parts` are the pieces of its identifiers."""

    words: list[str]
    parts: list[str]

    @property
    def length(self) -> int:
        return sum(word not in STOP_WORDS for word in self.words)


def terms_of(text: str) -> Terms:
    words: list[str] = []
    parts: list[str] = []
    for match in _TOKEN.finditer(_fold(text)):
        token = match.group()
        if match.lastgroup == "unspaced":
            # Without a dictionary, overlapping pairs stand in for words.
            words += [token[i : i + 2] for i in range(max(len(token) - 1, 1))]
            parts += token if len(token) > 1 else ""
        else:
            name = _terms_of_name(token[: LONGEST_TERM * 8])
            words += name.words
            parts += name.parts
    return Terms(words, parts)


def content_terms(text: str) -> set[str]:
    """A text's distinct words without stop words, unless it has no others."""
    words = set(terms_of(text).words)
    return words - STOP_WORDS or words


def likeness(first: set[str], second: set[str]) -> float:
    """The share of their terms that two texts have in common (Dice's coefficient)."""
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def label_term(label: str) -> str:
    """The term under which a filter finds a label. It cannot occur in a text."""
    return "#" + blake2b(label.encode(), digest_size=10).hexdigest()


def author_term(name: str) -> str:
    """The term that marks what the author of that name wrote. It cannot occur in a text."""
    return ":" + name


def _fold(text: str) -> str:
    if text.isascii():
        return text
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).replace("\u2019", "'")


@lru_cache(maxsize=20_000)
def _terms_of_name(name: str) -> Terms:
    """`lib/cartTotal.py` is found by itself, its file name, each segment, `cart` and `total`."""
    name = name.replace("\\", "/")
    segments = _JOINER.split(name)
    words = [_stem(segment.replace("_", "") or segment) for segment in segments]
    if len(segments) > 1:
        wholes = dict.fromkeys([name, name.rpartition("/")[2]])
        words += [whole.casefold()[-LONGEST_TERM:] for whole in wholes if whole not in segments]
    parts: list[str] = []
    for segment in segments:
        pieces = _NAME_PART.findall(segment.partition("'")[0])
        if len(pieces) > 1:
            parts += map(_stem, pieces)
    return Terms(words, parts)


def _stem(word: str) -> str:
    with _STEMMING:  # A stemmer works in a buffer of its own.
        stem: str = _STEMMER.stemWord(word.casefold()[:LONGEST_TERM])
    return stem
