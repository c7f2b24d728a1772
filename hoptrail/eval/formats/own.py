"""A user's own questions and answers."""

from collections.abc import Iterator

from pydantic import AliasChoices, Field

from hoptrail.eval.answers import Overlap
from hoptrail.eval.documents import outcome_figures
from hoptrail.eval.examples import Example
from hoptrail.eval.formats.format import Figures, Format, Prediction, Record, Text, labels
from hoptrail.eval.records import Records

_Strings = tuple[str, ...] | str | None


class _Question(Record):
    id: str | None = None
    type: Text = ""
    question: str
    answers: _Strings = Field(default=None, validation_alias=AliasChoices("answers", "answer"))
    within: _Strings = None
    sources: _Strings = None
    evidence: _Strings = None


class Own(Format):
    name = "own"
    scores_by_group = True

    def examples(self, records: Records) -> Iterator[Example]:
        in_table = records.container == "table"
        for number, record in enumerate(records.each(_Question), 1):
            yield Example(
                record.id or str(number),
                record.question,
                # A blank is a missing label, while an empty list says that there is no answer.
                answers=("",) if record.answers == () else _listed(record.answers, in_table),
                context=(),
                gold=(),
                group=record.type,
                within=_listed(record.within, in_table),
                sources=_listed(record.sources, in_table),
                evidence=_listed(record.evidence, in_table),
            )

    def expects_abstention(self, records: Records) -> bool:
        return names_documents(records)

    def figures(self, example: Example, prediction: Prediction) -> Figures:
        return super().figures(example, prediction) | outcome_figures(example, prediction.answer)

    def overlap(self, example: Example, prediction: Prediction) -> Overlap:
        """An answer such as "A" normalises to nothing, which the official scorers take for no answer."""
        overlap = super().overlap(example, prediction)
        if overlap.exact and not overlap.f1:
            said = (prediction.answer or "").strip(" .").casefold()
            return Overlap(1, 1, 1) if said in map(str.casefold, example.answers) else Overlap()
        return overlap


def names_documents(records: Records) -> bool:
    """Tell whether a file has any field that ties a question to the files of an index."""
    return any(item.keys() & {"within", "sources", "evidence"} for item in records.items)


def _listed(value: _Strings, in_table: bool) -> tuple[str, ...]:
    """Give a field's strings without the blank ones. In a table's cell, `|` separates them."""
    given = (value,) if isinstance(value, str) else value or ()
    return labels(*(a.strip() for cell in given for a in cell.split("|"))) if in_table else labels(*given)
