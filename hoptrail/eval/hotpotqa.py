"""HotpotQA's prediction file and its twelve official figures."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pydantic import BaseModel, ConfigDict

from hoptrail.core.answer import Answer
from hoptrail.eval.answers import Overlap, answer_overlap
from hoptrail.eval.benchmarks import Example, Fact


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


def facts_overlap(predicted: Iterable[Fact], gold: Iterable[Fact]) -> Overlap:
    predicted, gold = set(predicted), set(gold)
    return Overlap.of(Counter(map(repr, predicted)), Counter(map(repr, gold)), predicted == gold)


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
