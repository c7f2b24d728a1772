"""What a benchmark's layout must provide. The defaults are SQuAD's."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, BeforeValidator

from hoptrail.core.answer import Answer, Triple
from hoptrail.core.files import read_json
from hoptrail.eval.answers import Overlap, best_overlap
from hoptrail.eval.examples import Example, Fact
from hoptrail.eval.records import Records

Figures = dict[str, float]
Answered = Sequence[tuple[Example, Answer]]
Text = Annotated[
    str,
    BeforeValidator(
        lambda value: "" if value is None else str(value) if isinstance(value, int | float) else value
    ),
]
"""Other programs write a year as a number, and no answer as null."""


class Record(BaseModel, coerce_numbers_to_str=True):
    """A part of a benchmark's file."""


@dataclass(frozen=True, slots=True)
class Prediction:
    answer: str | None = None
    """None where the file has none, which is not the same as an empty one."""
    support: Sequence[Fact | int] | None = None
    triples: Sequence[Triple] | None = None
    answerable: bool | None = None


class Format(ABC):
    name: ClassVar[str]
    predictions_file: ClassVar[str] = "predictions.json"
    yes_no_rule: ClassVar[bool] = False
    scores_by_group: ClassVar[bool] = False
    """Whether its own scorer reports each group."""
    has_distractor_setting: ClassVar[bool] = True

    @abstractmethod
    def examples(self, records: Records) -> Iterator[Example]: ...

    def expects_abstention(self, records: Records) -> bool:
        """Whether a file says, labels aside, that an answer may be withheld."""
        return False

    def submission(self, answered: Answered) -> str:
        return json.dumps(self.predicted(answered)) + "\n"

    def predicted(self, answered: Answered) -> Any:
        return {example.id: answer.answer or "" for example, answer in answered}

    def predictions(self, path: Path) -> Mapping[str, Prediction]:
        return {id: Prediction(answer) for id, answer in read_json(path, dict[str, Text]).items()}

    def overlap(self, example: Example, prediction: Prediction) -> Overlap:
        if prediction.answer is None:
            return Overlap()
        return best_overlap(prediction.answer, example.answers, self.yes_no_rule)

    def figures(self, example: Example, prediction: Prediction) -> Figures:
        """One question's part in each official figure that it counts for."""
        overlap = self.overlap(example, prediction)
        return {"em": overlap.exact, "f1": overlap.f1}


def labels(*answers: str | None) -> tuple[str, ...]:
    """A test file may leave its answers blank instead of out."""
    return tuple(answer for answer in answers if answer and answer.strip())


def four_figures(prefix: str, overlap: Overlap) -> Figures:
    named = {"em": overlap.exact, "f1": overlap.f1, "prec": overlap.precision, "recall": overlap.recall}
    return {prefix + name: value for name, value in named.items()}
