"""The analyzer: words, search terms, sentences and the keys that names are looked up by."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import sentencex
import Stemmer

from hoptrail.core.memo import per_word
from hoptrail.core.passage import Span

ANALYZER = "english-1"
"""Recorded in every index. Anything that changes `term` or `name_key` needs a new name and a migration."""

WORD = re.compile(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*")
ASIDE = r"\((?:[^()]|\([^()]*\))*\)"
"""Brackets with their contents, which may have brackets of their own."""
YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")
STEP_NUMBER = re.compile(r"\d+\) ")
"""How a passage starts an item of a numbered list."""
BLANK = re.compile(r"(?<!\w)_{3,}(?!\w)")
PRONOUNS = frozenset(["he", "she", "it", "they", "his", "her", "its", "their"])
STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about also am an and any are as at be been being both but by did do does doing during each for
        from had has have having he her hers him his how i if in into is it its many me much my of on onto or
        our s she so some such t than that the their them then there these they this those to upon was we were
        what whats when where whether which while who whom whose why with would you your""",
    )
)

_MAX_WORD_CHARS = 40
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_QUALIFIER = re.compile(r"\s+\([^()]*\)$")
_stemmer = Stemmer.Stemmer("english", 0)


@per_word
def fold(word: str) -> str:
    """A word without case or accents: "Dvořák" is "dvorak"."""
    plain = unicodedata.normalize("NFKD", word[:_MAX_WORD_CHARS]).casefold().translate(_UNDECOMPOSED)
    return "".join(filter(str.isalnum, plain))


@per_word
def term(word: str) -> str:
    """The stem that a word is searched by, or "" for a stop word."""
    folded = fold(word)
    return "" if folded in STOP_WORDS else str(_stemmer.stemWord(folded))


def words(text: str) -> list[str]:
    return list(map(fold, WORD.findall(text)))


def terms(text: str) -> list[str]:
    return list(filter(None, map(term, WORD.findall(text))))


def name_key(folded_words: Iterable[str]) -> str:
    """One key for the ways a name is typed: "Spider-Man", "spiderman" and "Spider Man's"."""
    return "".join(folded_words).rstrip("s")


def bare_title(title: str) -> str:
    """A title as running text gives it: "Rusalka (opera)" is "Rusalka"."""
    return _QUALIFIER.sub("", title)


def split_sentences(text: str) -> tuple[Span, ...]:
    boundaries = sentencex.get_sentence_boundaries("en", text)
    spans = (trimmed(text, found["start_index"], found["end_index"]) for found in boundaries)
    return tuple((start, end) for start, end in spans if start < end)


def trimmed(text: str, start: int, end: int) -> Span:
    """The span without the white space at its ends."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def enumerated(items: Sequence[str], conjunction: str = "and") -> str:
    """Join items as "A, B and C"."""
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
