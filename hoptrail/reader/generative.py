"""Reading with any model that writes its answer."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hoptrail.core.answer import Reading
from hoptrail.core.passage import Passage
from hoptrail.core.text import words
from hoptrail.reader.spans import snap
from hoptrail.reader.windows import windows_before
from hoptrail.runtime.generator import UNKNOWN, Generation, Generator

UNANSWERABLE = "unanswerable"
ANSWER_TOKENS = 48
_INSTRUCTION = "Answer the question with a few words from the text.\n\n"
_OPTION_LABEL = re.compile(r"[(\[]?(?:[a-e1-5]|[iv]{1,3})[)\]]\.?|[a-e]\.", re.IGNORECASE)


@dataclass(frozen=True)
class GenerativeReader:
    generator: Generator

    def read(self, question: str, passages: Sequence[Passage]) -> Reading:
        asked = prompts(question, passages, self.generator.window, self.generator.count_tokens)
        said = [(self._said(prompt), weight) for prompt, weight in asked]
        readings = [as_reading(one.text, one.probability * weight, passages) for one, weight in said]
        # One window's lack of an answer says nothing of the others.
        return max(readings, key=lambda reading: (reading.text is not None, reading.confidence))

    def _said(self, prompt: str) -> Generation:
        said = self.generator.generate(prompt, ANSWER_TOKENS)
        # Flan-T5 takes some bare prompts for multiple choice, and answers "(d)".
        if _OPTION_LABEL.fullmatch(said.text) and said.text not in prompt:
            return self.generator.generate(_INSTRUCTION + prompt.removesuffix("\nA:"), ANSWER_TOKENS)
        return said


def prompts(
    question: str, passages: Sequence[Passage], limit: int, size: Callable[[str], int], reminder: str = ""
) -> list[tuple[str, float]]:
    """One for each window, with a weight: a model is just as sure when the window is beside the point."""
    ending = f"\n\nQ: {question}{reminder}\nA:"
    found = windows_before(ending, question, passages, limit, size)
    return [(window.text + ending, (1 + window.relevance) / (1 + found[0].relevance)) for window in found]


def as_reading(text: str, probability: float, passages: Sequence[Passage]) -> Reading:
    said = words(text)
    if said in (["yes"], ["no"]):
        return Reading(said[0], "yes_no", probability)
    if said == [UNANSWERABLE]:
        return Reading(None, "none", probability)
    span = snap(text, [text for passage in passages for text in (passage.text, passage.heading)])
    if not (said or span):
        return Reading(None, "none", probability)
    return Reading(
        span or " ".join(text.replace(UNKNOWN, "").split()), "span" if span else "generated", probability
    )
