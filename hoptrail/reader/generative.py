"""Reading with a model that writes its answer, such as Flan-T5."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hoptrail.core.answer import Reading
from hoptrail.core.passage import Passage
from hoptrail.core.text import words
from hoptrail.reader.spans import snap
from hoptrail.reader.windows import windows
from hoptrail.runtime.generator import Generator

UNANSWERABLE = "unanswerable"

_ANSWER_TOKENS = 48


@dataclass(frozen=True)
class GenerativeReader:
    generator: Generator

    def read(self, question: str, passages: Sequence[Passage]) -> Reading:
        return self.readings(question, passages, 1)[0]

    def readings(self, question: str, passages: Sequence[Passage], count: int) -> list[Reading]:
        """The `count` likeliest answers, best first."""
        generator = self.generator
        asked = prompts(question, passages, generator.window, generator.count_tokens)
        readings = [
            _reading(said.text, said.probability * weight, passages)
            for prompt, weight in asked
            for said in generator.generate(prompt, _ANSWER_TOKENS, count)
        ]
        # One window's lack of an answer says nothing of the others.
        return sorted(readings, key=lambda r: (len(asked) > 1 and r.text is None, -r.confidence))[:count]


def prompts(
    question: str, passages: Sequence[Passage], limit: int, size: Callable[[str], int]
) -> list[tuple[str, float]]:
    """One for each window, with a weight: a model is just as sure when the window is beside the point."""
    ending = f"\n\nQ: {question}\nA:"
    found = windows(question, passages, max(limit - size(ending), limit // 2), size)
    return [(window.text + ending, (1 + window.relevance) / (1 + found[0].relevance)) for window in found]


def _reading(text: str, probability: float, passages: Sequence[Passage]) -> Reading:
    said = words(text)
    if said in (["yes"], ["no"]):
        return Reading(said[0], "yes_no", probability)
    if said in ([], [UNANSWERABLE]):
        return Reading(None, "none", probability)
    span = snap(text, [text for passage in passages for text in (passage.text, passage.heading)])
    return Reading(span or text, "span" if span else "generated", probability)
