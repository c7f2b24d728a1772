"""Answering a yes-or-no question. Asked one like any other, Flan-T5 often quotes the text instead."""

from collections.abc import Sequence
from dataclasses import dataclass

from hoptrail.core.answer import Reading
from hoptrail.core.passage import Passage
from hoptrail.core.phrasing import as_inverted
from hoptrail.reader.windows import windows_before
from hoptrail.runtime.generator import LocalGenerator

# The wording was chosen on HotpotQA's training and tuning questions, and on model-written ones.
_OPTIONS = ("Yes", "No", "It's impossible to say")


@dataclass(frozen=True, slots=True)
class YesNoProbabilities:
    """Chances that add up to one."""

    yes: float
    no: float
    unstated: float

    @property
    def reading(self) -> Reading:
        stated = self.yes + self.no
        chance = max(self.yes, self.no) / stated
        return Reading("yes" if self.yes > self.no else "no", "yes_no", chance, answerability=stated)


def yes_no_probabilities(
    question: str, passages: Sequence[Passage], generator: LocalGenerator
) -> YesNoProbabilities:
    """Return those of the window that says most of the question."""
    asked = inverted.text if (inverted := as_inverted(question)) else question
    listed = "".join(f"\n- {option}" for option in _OPTIONS)
    ending = f"\n\nBased on the text above, {asked}\n\nOPTIONS:{listed}"
    found = windows_before(ending, question, passages, generator.window, generator.count_tokens)
    each = (generator.generate_watching(window.text + ending, 1, _OPTIONS)[1] for window in found)
    shares = (YesNoProbabilities(*(chance / sum(chances) for chance in chances)) for chances in each)
    return min(shares, key=lambda one: one.unstated)


def of_all(each: Sequence[YesNoProbabilities]) -> YesNoProbabilities:
    """One no settles it. Otherwise it is no more true of all than of any."""
    denials = [one for one in each if one.no >= max(one.yes, one.unstated)]
    return max(denials, key=lambda one: one.no) if denials else min(each, key=lambda one: one.yes)
