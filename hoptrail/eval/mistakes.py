"""Putting each wrong answer down to retrieval, stopping or reading."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from hoptrail.core.answer import Answer, Hop, RankedPassage
from hoptrail.core.limits import DEFAULT_TOP
from hoptrail.core.subjects import mentions
from hoptrail.eval.examples import Example
from hoptrail.eval.retrieval import is_gold, is_relevant
from hoptrail.eval.scoring import Marked

Cause = Literal["retrieval", "stopping", "reading"]
Graded = tuple[Marked, Answer]


@dataclass(frozen=True)
class Mistake:
    example: Example
    answer: Answer
    cause: Cause


def mistakes(graded: Sequence[Graded]) -> list[Mistake]:
    wrong = ((mark.example, answer) for mark, answer in graded if mark.is_mistake)
    return [Mistake(example, answer, cause(example, answer)) for example, answer in wrong]


def cause(example: Example, answer: Answer) -> Cause:
    ranked = answer.passages[:DEFAULT_TOP]
    if not any(example.answers):
        return "reading"
    if example.evidence:
        if any(is_relevant(hop, example) for hop in answer.chain):
            return "reading"
        return "stopping" if any(is_relevant(passage, example) for passage in ranked) else "retrieval"
    if not example.gold:  # all that can be known is where the answer's words are
        closed = example.answers[0].lower() in ("yes", "no") and answer.chain
        if closed or _states(answer.chain, example):
            return "reading"
        return "stopping" if _states(ranked, example) else "retrieval"
    missed = [gold for gold in example.gold if not any(is_gold(hop, gold) for hop in answer.chain)]
    strayed = any(not any(is_gold(hop, gold) for gold in example.gold) for hop in answer.chain)
    if not missed:
        return "stopping" if strayed else "reading"
    in_reach = all(any(is_gold(passage, gold) for passage in ranked) for gold in missed)
    return "stopping" if in_reach and not strayed else "retrieval"


def _states(passages: Sequence[Hop | RankedPassage], example: Example) -> bool:
    return any(any(mentions(answer, f"{p.title} {p.text}")) for p in passages for answer in example.answers)
