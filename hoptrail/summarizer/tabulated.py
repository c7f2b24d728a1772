"""Explaining an answer that code worked out, which needs no model."""

from collections.abc import Sequence

from hoptrail.core.answer import Evidence, Explanation, Reading, Value
from hoptrail.summarizer.extractive import excerpt, uncited

_MOST_WORDS, _MOST_WORDS_OF_VALUE, _WORDS_OF_ENDING = 50, 12, 3


def explain_rows(reading: Reading, evidence: Sequence[Evidence]) -> Explanation:
    """Give the values that fit, each with its citation, and then the working."""
    working = uncited(reading.working or "") if evidence else reading.working or ""
    room = _MOST_WORDS - _WORDS_OF_ENDING - len(working.split())
    shown: list[str] = []
    for value in reading.values:
        statement = f"{uncited(_stated(value))}{_citation(value, evidence)}"
        room -= len(statement.split())
        if shown and room < 0:
            break
        shown.append(statement)
    left_out = len(reading.values) - len(shown)
    values = "; ".join([*shown, f"and {left_out:,} more"] if left_out else shown)
    return Explanation(f"{values}. {working}" if values else working, "extractive", ())


def _stated(value: Value) -> str:
    text = excerpt(value.text, (), _MOST_WORDS_OF_VALUE).removesuffix(".")
    if value.attribute == "item" or value.subject == value.text:
        return text
    labels = (excerpt(label, (), _MOST_WORDS_OF_VALUE) for label in (value.subject, value.attribute) if label)
    return f"{', '.join(labels)}: {text}"


def _citation(value: Value, evidence: Sequence[Evidence]) -> str:
    for number, sentence in enumerate(evidence, 1):
        if (
            sentence.passage_id == value.passage_id
            and sentence.start < value.end
            and value.start < sentence.end
        ):
            return f" [{number}]"
    return ""
