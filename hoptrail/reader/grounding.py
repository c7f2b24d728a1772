"""Telling an answer that was read from one that the model remembered."""

from collections.abc import Sequence

from hoptrail.core.answer import Reading
from hoptrail.core.passage import Passage
from hoptrail.core.text import terms


def is_grounded(reading: Reading, passages: Sequence[Passage]) -> bool:
    """A generated answer may reorder or inflect the passages' words, but may bring none of its own."""
    if reading.kind != "generated":
        return True
    said = set(terms(reading.text or ""))
    return bool(said) and said <= {term for passage in passages for term in terms(passage.titled_text)}
