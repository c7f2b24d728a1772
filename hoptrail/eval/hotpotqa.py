"""HotpotQA's prediction file and its twelve official figures, and 2Wiki's, which add triples."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import mul

from pydantic import BaseModel, ConfigDict

from hoptrail.core.answer import Answer, Triple
from hoptrail.eval.answers import Overlap, answer_overlap, unpunctuated
from hoptrail.eval.benchmarks import Example, Fact
from hoptrail.eval.properties import as_property


class Predictions(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    answer: dict[str, str]
    sp: dict[str, list[Fact]] = {}
    evidence: dict[str, list[Triple]] | None = None

    @classmethod
    def of(cls, answers: dict[str, Answer], with_triples: bool) -> "Predictions":
        triples = {id: [as_property(t, a.question) for t in a.triples] for id, a in answers.items()}
        return cls(
            answer={id: answer.answer or "" for id, answer in answers.items()},
            sp={id: [(e.title, e.sentence) for e in answer.evidence] for id, answer in answers.items()},
            evidence=triples if with_triples else None,
        )


def set_overlap(predicted: Iterable[object], gold: Iterable[object]) -> Overlap:
    predicted, gold = set(predicted), set(gold)
    return Overlap.of(Counter(map(repr, predicted)), Counter(map(repr, gold)), predicted == gold)


def score(examples: Sequence[Example], predictions: Predictions) -> dict[str, float]:
    """The official scorer's figures under its names, as shares. A question without a prediction scores 0."""
    answers = [
        answer_overlap(predictions.answer[e.id], e.answers[0]) if e.id in predictions.answer else Overlap()
        for e in examples
    ]
    facts = [
        set_overlap(predictions.sp[e.id], e.facts) if e.id in predictions.sp else Overlap() for e in examples
    ]
    parts = {"": answers, "sp_": facts}
    if predictions.evidence is not None and any(e.triples for e in examples):
        stated = predictions.evidence
        parts["evi_"] = [set_overlap(_plain(stated.get(e.id, ())), _plain(e.triples)) for e in examples]
    parts["joint_"] = [reduce(mul, overlaps) for overlaps in zip(*parts.values(), strict=True)]
    return {
        prefix + name: sum(getattr(overlap, field) for overlap in overlaps) / len(examples)
        for prefix, overlaps in parts.items()
        for name, field in (("em", "exact"), ("f1", "f1"), ("prec", "precision"), ("recall", "recall"))
    }


def _plain(triples: Iterable[Triple]) -> list[tuple[str, ...]]:
    return [tuple(map(unpunctuated, triple)) for triple in triples]
