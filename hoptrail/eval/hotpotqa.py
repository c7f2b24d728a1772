"""HotpotQA's prediction file and its twelve official figures."""

import re
import string
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict

from hoptrail.core.answer import Answer
from hoptrail.eval.benchmarks import Example, Fact

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_CLOSED_ANSWERS = ("yes", "no", "noanswer")


class Predictions(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    answer: dict[str, str]
    sp: dict[str, list[Fact]] = {}

    @classmethod
    def of(cls, answers: dict[str, Answer]) -> "Predictions":
        return cls(
            answer={id: answer.answer or "" for id, answer in answers.items()},
            sp={id: [(e.title, e.sentence) for e in answer.evidence] for id, answer in answers.items()},
        )


@dataclass(frozen=True, slots=True)
class Overlap:
    exact: float = 0.0
    precision: float = 0.0
    recall: float = 0.0

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall) if self.precision else 0.0

    def __mul__(self, other: "Overlap") -> "Overlap":
        return Overlap(self.exact * other.exact, self.precision * other.precision, self.recall * other.recall)


def normalized(answer: str) -> str:
    return " ".join(re.sub(r"\b(?:a|an|the)\b", " ", answer.lower().translate(_NO_PUNCTUATION)).split())


def answer_overlap(predicted: str, gold: str) -> Overlap:
    predicted, gold = normalized(predicted), normalized(gold)
    if predicted != gold and (predicted in _CLOSED_ANSWERS or gold in _CLOSED_ANSWERS):
        return Overlap()
    return _overlap(Counter(predicted.split()), Counter(gold.split()), predicted == gold)


def facts_overlap(predicted: Iterable[Fact], gold: Iterable[Fact]) -> Overlap:
    predicted, gold = set(predicted), set(gold)
    return _overlap(Counter(map(repr, predicted)), Counter(map(repr, gold)), predicted == gold)


def score(examples: Sequence[Example], predictions: Predictions) -> dict[str, float]:
    """The official scorer's figures under its names, as shares. A question without a prediction scores 0."""
    answers = [
        answer_overlap(predictions.answer[e.id], e.answers[0]) if e.id in predictions.answer else Overlap()
        for e in examples
    ]
    facts = [
        facts_overlap(predictions.sp[e.id], e.facts) if e.id in predictions.sp else Overlap()
        for e in examples
    ]
    joint = [answer * fact for answer, fact in zip(answers, facts, strict=True)]
    return {
        prefix + name: sum(getattr(overlap, field) for overlap in overlaps) / len(examples)
        for prefix, overlaps in (("", answers), ("sp_", facts), ("joint_", joint))
        for name, field in (("em", "exact"), ("f1", "f1"), ("prec", "precision"), ("recall", "recall"))
    }


def _overlap(predicted: Counter[str], gold: Counter[str], exact: bool) -> Overlap:
    common = (predicted & gold).total()
    return Overlap(exact, common / predicted.total(), common / gold.total()) if common else Overlap(exact)
