"""A few bare keywords, as a question: "desk stipend" asks "What is the desk stipend?"."""

import re

from hoptrail.core.phrasing import TELLING, VERB
from hoptrail.core.text import STOP_WORDS, words

_MOST_WORDS = 6
_PREPOSITIONS = ("of", "for", "in", "on", "at", "to", "from", "during")
_DETERMINERS = ("the", "a", "an", "my", "our")
_WORDS_OF_A_SENTENCE = STOP_WORDS - {*_PREPOSITIONS, *_DETERMINERS, "and", "s"}
_OPENING_OF_A_SENTENCE = re.compile(
    rf"(?:{TELLING}|{VERB}|compare|define|count|calculate|please|and|{'|'.join(_PREPOSITIONS)})(?: |$)",
    re.IGNORECASE,
)
# These tell a verb: "Dvořák died", "Holt keeps bees" and "reset my password".
_VERB_WITHIN = re.compile(
    rf" (?:[a-z]+[a-df-z]ed|born|{VERB})\b|[A-Z]\w* [a-z]+[^\Wsui]s (?!(?:{'|'.join(_PREPOSITIONS)}|and) )\w"
    r"|^[A-Za-z]+ (?:the|an?|my|our|all) "
)
_PLURAL = re.compile(r"[a-z]+[^\Wsui]s")


def keywords_as_question(typed: str) -> str:
    """Return the question that a phrase without a verb asks, and anything else as it is."""
    phrase = typed.rstrip(" ?")
    if not _is_bare(phrase):
        return typed
    head = re.split(rf" (?:{'|'.join(_PREPOSITIONS)}) ", phrase)[0].split()
    verb = "are" if _PLURAL.fullmatch(head[-1]) else "is"
    if head[0] in map(str.capitalize, _DETERMINERS) and not phrase.istitle():
        phrase = phrase[0].lower() + phrase[1:]
    is_name = not any(re.fullmatch(r"[a-z][a-z-]*", word) for word in head)
    is_determined = head[0].lower() in _DETERMINERS or re.search(r"['’]s\b", " ".join(head))
    return f"What {verb} {phrase}?" if is_name or is_determined else f"What {verb} the {phrase}?"


def _is_bare(phrase: str) -> bool:
    said = words(phrase)
    return (
        len(phrase.split()) <= _MOST_WORDS
        and any(word.isascii() and not word.isdigit() for word in set(said) - STOP_WORDS)
        and _WORDS_OF_A_SENTENCE.isdisjoint(said)
        and not re.search(r"[?!;:,]|\.$", phrase)
        and not _OPENING_OF_A_SENTENCE.match(phrase)
        and not _VERB_WITHIN.search(phrase)
    )
