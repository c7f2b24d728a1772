"""The presets' reader. Flan-T5 was taught SQuAD 2.0, so one pass gives an answer and its answerability."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from hoptrail.core.answer import NO_READING, Reading
from hoptrail.core.passage import Passage
from hoptrail.core.settings import Preset
from hoptrail.question.analysis import analyze
from hoptrail.question.answer_type import AnswerType
from hoptrail.reader.condenser import Condenser
from hoptrail.reader.conjunctions import about_each
from hoptrail.reader.generative import ANSWER_TOKENS, UNANSWERABLE, as_reading, prompts
from hoptrail.reader.yes_or_no import of_all, yes_no_probabilities
from hoptrail.runtime.generator import LocalGenerator

_REMINDER = f' (If the question is unanswerable, say "{UNANSWERABLE}")'
# A refusal is sometimes mistaken, and unless it is surer than this a second pass gets the answer.
_HOPELESS_BELOW = 0.15


@dataclass(frozen=True)
class FlanReader:
    generator: LocalGenerator
    condenser: Condenser
    preset: Preset

    def read(self, question: str, passages: Sequence[Passage]) -> Reading:
        # The clause model knows chains of encyclopedia leads. From other prose it often drops the answer.
        shown = self.condenser.condensed(question, passages) if passages[1:] else passages
        if analyze(question).answer_type is AnswerType.YES_OR_NO:
            return self._yes_or_no(question, dict(zip(passages, shown, strict=True)))
        asked = flan_prompts(question, shown, self.generator.window, self.generator.count_tokens)
        # Shown two passages and asked to choose between them, it often refuses.
        least = 0 if analyze(question).answer_type is AnswerType.OPTION else _HOPELESS_BELOW
        readings = [(self._answer(prompt, passages, least), weight) for prompt, weight in asked]
        return max(readings, key=lambda pair: (pair[0].answerability or 0) * pair[1])[0]

    def _answer(self, prompt: str, passages: Sequence[Passage], least: float) -> Reading:
        said, (refusal,) = self.generator.generate_watching(prompt, ANSWER_TOKENS, [UNANSWERABLE])
        answerability = 1 - refusal
        if said.text != UNANSWERABLE:
            probability = min(1.0, said.probability / max(answerability, said.probability))
        elif answerability >= least:
            said, _ = self.generator.generate_watching(prompt, ANSWER_TOKENS, [UNANSWERABLE], forbid=True)
            probability = said.probability
        else:
            return replace(NO_READING, answerability=answerability)
        return replace(as_reading(said.text, probability, passages), answerability=answerability)

    def _yes_or_no(self, question: str, shown: dict[Passage, Passage]) -> Reading:
        each = about_each(question, list(shown)) or [(question, list(shown))]
        chances = [yes_no_probabilities(q, [shown[p] for p in some], self.generator) for q, some in each]
        return of_all(chances).reading


def flan_prompts(
    question: str, passages: Sequence[Passage], limit: int, size: Callable[[str], int]
) -> list[tuple[str, float]]:
    return prompts(question, passages, limit, size, _REMINDER)
