"""A user's own questions and answers."""

from collections.abc import Iterator

from pydantic import AliasChoices, Field

from hoptrail.eval.answers import Overlap
from hoptrail.eval.examples import Example
from hoptrail.eval.formats.format import Format, Prediction, Record, Text, labels
from hoptrail.eval.records import Records


class _Question(Record):
    id: str | None = None
    type: Text = ""
    question: str
    answers: tuple[str, ...] | str | None = Field(
        default=None, validation_alias=AliasChoices("answers", "answer")
    )


class Own(Format):
    name = "own"
    scores_by_group = True

    def examples(self, records: Records) -> Iterator[Example]:
        for number, record in enumerate(records.each(_Question), 1):
            answers = _answers(record, in_table=records.container == "table")
            yield Example(record.id or str(number), record.question, answers, (), (), group=record.type)

    def overlap(self, example: Example, prediction: Prediction) -> Overlap:
        """An answer such as "A" normalises to nothing, which the official scorers take for no answer."""
        overlap = super().overlap(example, prediction)
        if overlap.exact and not overlap.f1:
            said = (prediction.answer or "").strip(" .").casefold()
            return Overlap(1, 1, 1) if said in map(str.casefold, example.answers) else Overlap()
        return overlap


def _answers(record: _Question, in_table: bool) -> tuple[str, ...]:
    """A blank is a missing label, while an empty list says that there is no answer."""
    if record.answers == ():
        return ("",)
    given = (record.answers,) if isinstance(record.answers, str) else record.answers or ()
    return labels(*(a.strip() for cell in given for a in cell.split("|"))) if in_table else labels(*given)
