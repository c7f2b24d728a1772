"""What the pipeline asks of a reader."""

from collections.abc import Sequence
from typing import Protocol

from hoptrail.core.answer import Reading
from hoptrail.core.passage import Passage


class Reader(Protocol):
    """Implement this to answer with a model of your own."""

    def read(self, question: str, passages: Sequence[Passage]) -> Reading:
        """Answer from the passages, which are in hop order."""
        ...
