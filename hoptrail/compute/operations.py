"""Trying each operation. One gives None for a question that is not its own, or raises `Unsure`."""

from collections.abc import Sequence
from contextlib import suppress

from hoptrail.compute.arithmetic import age, duration, gap, total
from hoptrail.compute.comparing import pick, sameness, verdict
from hoptrail.compute.lookup import Lookup
from hoptrail.core.answer import Reading
from hoptrail.core.passage import Passage
from hoptrail.question.operands import frame
from hoptrail.question.wording import Unsure
from hoptrail.reader.extractive import ExtractiveReader

_OPERATIONS = (age, total, gap, duration, sameness, pick, verdict)


def compute(question: str, passages: Sequence[Passage], reader: ExtractiveReader) -> Reading | None:
    """The exact answer, if the question clearly asks for one and the passages have its values.

    Its `confidence` is the extractor's log-odds for the value that it was least sure of.
    """
    asked, lookup = frame(question, passages), Lookup(reader, passages)
    with suppress(Unsure):
        for operation in _OPERATIONS if asked.sides else ():
            if answer := operation(asked, lookup):
                return Reading(answer, "computed", lookup.margin, (*lookup.steps,), (*lookup.values,))
    return None
