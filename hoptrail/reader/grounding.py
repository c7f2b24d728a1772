"""Telling an answer that was read from one that the model remembered, or grabbed for want of a better."""

import re
from collections.abc import Sequence

from hoptrail.core.answer import Reading
from hoptrail.core.passage import Passage
from hoptrail.core.text import terms
from hoptrail.reader.compute.dates import find_dates
from hoptrail.reader.compute.quantities import NUMBER_WORDS

_BEFORE_A_PLACE = r"\b(?:born|died|lived|lives|based|located|situated|buried|raised) (?:in|near) "
_ROOM_NUMBER_DIGITS = 3
_LONE_NUMBER = re.compile(rf"(?<![\w-])(?ai:{'|'.join(NUMBER_WORDS)})(?![\w-])")


def is_grounded(reading: Reading, question: str, passages: Sequence[Passage]) -> bool:
    """A generated answer may rework the passages' words and echo the question's, but may bring none."""
    if reading.kind != "generated":
        return True
    said = set(terms(_in_digits(reading.text or "")))
    read = said.intersection(term for passage in passages for term in terms(_in_digits(passage.titled_text)))
    return bool(read) and said <= read.union(terms(_in_digits(question)))


def is_of_another_sort(reading: Reading, question: str, passages: Sequence[Passage]) -> bool:
    """Where the text lacks the fact, readers give a date for a "where", or a birthplace for a "who"."""
    if not (asked := re.match(r"(?:who|where)\b", question.lower())):
        return False
    text = reading.text or ""
    if len(text) > _ROOM_NUMBER_DIGITS and any(date.span == (0, len(text)) for date in find_dates(text)):
        return True
    as_place = re.compile(rf"{_BEFORE_A_PLACE}{re.escape(text)}(?![\w'’])")
    having = [passage.text for passage in passages if text in passage.text]
    return asked[0] == "who" and bool(having) and not any(text in as_place.sub("", its) for its in having)


def _in_digits(text: str) -> str:
    """A generator writes "4 months" for "four months"."""
    return _LONE_NUMBER.sub(lambda word: str(NUMBER_WORDS[word[0].lower()]), text)
