"""What the reader's adapter and the summarizer's are taught."""

from collections.abc import Callable, Collection, Mapping, Sequence
from enum import StrEnum

from hoptrail.core.errors import InputError
from hoptrail.core.passage import Passage
from hoptrail.eval.derivations import Derivation
from hoptrail.eval.examples import RELATION_MARK, Example
from hoptrail.reader.condenser import Condenser
from hoptrail.reader.flan import flan_prompts
from hoptrail.reader.generative import UNANSWERABLE
from hoptrail.train import joining
from hoptrail.train.adapter import FinetuneConfig, TrainingExample
from hoptrail.train.summaries.lessons import LessonMaker

_WINDOW_TOKENS = 1024


class Questions(StrEnum):
    MULTI_HOP = "multi-hop"
    ONE_HOP = "one-hop"
    CONCATENATED = "concatenated"
    LOGICAL = "logical"


AS_GIVEN = (Questions.MULTI_HOP, Questions.ONE_HOP)
_JOINS = {Questions.CONCATENATED: joining.concatenated, Questions.LOGICAL: joining.logical_forms}


def reading(
    whole: Sequence[Example], kinds: Collection[Questions], seed: int, condenser: Condenser
) -> FinetuneConfig:
    """Questions on their gold paragraphs, condensed as in answering. Single steps are one-hop questions."""
    given = [*whole, *(step for example in whole for step in example.steps)]
    one_hop = [example for example in given if len(example.gold) == 1 and any(example.answers)]
    examples = [e for e in given if (Questions.MULTI_HOP if e.gold[1:] else Questions.ONE_HOP) in kinds]
    for kind in (kind for kind in _JOINS if kind in kinds):
        if not (joined := _JOINS[kind](one_hop, seed)):
            raise InputError(f"The files have no steps to make {kind} questions from; add MuSiQue or 2Wiki.")
        examples += joined

    def lessons(count_tokens: Callable[[str], int]) -> list[TrainingExample]:
        def prompt(question: str, passages: Sequence[Passage]) -> str:
            condensed = condenser.condensed(question, passages)
            return flan_prompts(question, condensed, _WINDOW_TOKENS, count_tokens)[0][0]

        return [
            (prompt(e.question, passages), e.answers[0] or UNANSWERABLE)
            for e in examples
            if e.answers and RELATION_MARK not in e.question
            if (passages := e.gold_passages)
        ]

    return FinetuneConfig(_labels(examples), lessons, batch=8, peak_rate=5e-4, passes=1, every_layer=False)


def summarizing(
    examples: Sequence[Example], derivations: Mapping[str, Sequence[Derivation]], maker: LessonMaker
) -> FinetuneConfig:
    return FinetuneConfig(
        material=[_labels(examples), derivations],
        lessons=lambda _: maker.lessons([e for e in examples if any(e.answers)], derivations),
        batch=8,
        peak_rate=1e-3,
        passes=1,
        every_layer=True,
    )


def _labels(examples: Sequence[Example]) -> object:
    return [(example.question, example.answers, example.gold) for example in examples]
