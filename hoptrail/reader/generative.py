"""Reading with a model that writes its answer, such as Flan-T5."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hoptrail.core.answer import Reading
from hoptrail.core.passage import Passage
from hoptrail.core.text import words
from hoptrail.reader.spans import snap
from hoptrail.reader.windows import windows_before
from hoptrail.runtime.generator import Generation, Generator

UNANSWERABLE = "unanswerable"

_ANSWER_TOKENS = 48
_INSTRUCTION = "Answer the question with a few words from the text.\n\n"
_OPTION_LABEL = re.compile(r"[(\[]?(?:[a-e1-5]|[iv]{1,3})[)\]]\.?|[a-e]\.", re.IGNORECASE)


@dataclass(frozen=True)
class GenerativeReader:
    generator: Generator

    def read(self, question: str, passages: Sequence[Passage]) -> Reading:
        return self.readings(question, passages, 1)[0]

    def readings(
        self, question: str, passages: Sequence[Passage], count: int, shown: Sequence[Passage] = ()
    ) -> list[Reading]:
        """The `count` likeliest answers, best first. The model reads `shown` in place of the passages."""
        generator = self.generator
        asked = prompts(question, shown or passages, generator.window, generator.count_tokens)
        readings = [
            _reading(said.text, said.probability * weight, passages)
            for prompt, weight in asked
            for said in self._said(prompt, count)
        ]
        # One window's lack of an answer says nothing of the others.
        return sorted(readings, key=lambda r: (len(asked) > 1 and r.text is None, -r.confidence))[:count]

    def _said(self, prompt: str, count: int) -> list[Generation]:
        said = self.generator.generate(prompt, _ANSWER_TOKENS, count)
        # Flan-T5 takes some bare prompts for multiple choice, and answers "(d)".
        if _OPTION_LABEL.fullmatch(said[0].text) and said[0].text not in prompt:
            return self.generator.generate(_INSTRUCTION + prompt.removesuffix("\nA:"), _ANSWER_TOKENS, count)
        return said


def prompts(
    question: str, passages: Sequence[Passage], limit: int, size: Callable[[str], int]
) -> list[tuple[str, float]]:
    """One for each window, with a weight: a model is just as sure when the window is beside the point."""
    ending = f"\n\nQ: {question}\nA:"
    found = windows_before(ending, question, passages, limit, size)
    return [(window.text + ending, (1 + window.relevance) / (1 + found[0].relevance)) for window in found]


def _reading(text: str, probability: float, passages: Sequence[Passage]) -> Reading:
    said = words(text)
    if said in (["yes"], ["no"]):
        return Reading(said[0], "yes_no", probability)
    if said in ([], [UNANSWERABLE]):
        return Reading(None, "none", probability)
    span = snap(text, [text for passage in passages for text in (passage.text, passage.heading)])
    return Reading(span or text, "span" if span else "generated", probability)
