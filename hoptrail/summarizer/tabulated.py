"""Explaining an answer that code worked out, which needs no model."""

from collections.abc import Sequence

from hoptrail.core.answer import Evidence, Explanation, Reading


def explain_rows(reading: Reading, evidence: Sequence[Evidence]) -> Explanation:
    return Explanation(reading.working or "", "extractive", ())
