"""Answers that are worked out over a table's rows or a list's items."""

from dataclasses import dataclass

from hoptrail.core.answer import Reading
from hoptrail.core.passage import Passage
from hoptrail.core.trail import Retrieval
from hoptrail.question.analysis import AnalyzedQuestion


@dataclass(frozen=True)
class Computation:
    reading: Reading
    """Its text is None if the question needs a computation that cannot be trusted."""
    passages: tuple[Passage, ...]


def compute_over_rows(question: AnalyzedQuestion, found: Retrieval) -> Computation | None:
    return None
