"""Telling an answer that was read from one that the model remembered."""

from collections.abc import Sequence

from hoptrail.core.answer import Reading
from hoptrail.core.passage import Passage
from hoptrail.core.text import terms


def is_grounded(reading: Reading, question: str, passages: Sequence[Passage]) -> bool:
    """A generated answer may rework the passages' words and echo the question's, but may bring none."""
    if reading.kind != "generated":
        return True
    said = set(terms(reading.text or ""))
    read = said.intersection(term for passage in passages for term in terms(passage.titled_text))
    return bool(read) and said <= read.union(terms(question))
