"""Judging a yes-or-no question. Asked one like any other, Flan-T5 often quotes the text instead."""

from collections.abc import Sequence
from dataclasses import dataclass

from hoptrail.core.answer import Reading
from hoptrail.core.names import name_spans
from hoptrail.core.passage import Passage
from hoptrail.core.phrasing import as_inverted
from hoptrail.core.subjects import held_terms
from hoptrail.core.text import terms, words
from hoptrail.reader.asking import single_claim
from hoptrail.reader.windows import windows_before
from hoptrail.runtime.generator import Generator

# The wording and the threshold were chosen on HotpotQA's training and tuning questions, and on our own.
_OPTIONS = ("Yes", "No", "It's impossible to say")
_UNSTATED_ABOVE = 0.2
_BEAMS = 6
_UNSAID_OPTION = 1e-4


@dataclass(frozen=True, slots=True)
class Judgement:
    """Chances that add up to one."""

    yes: float
    no: float
    unstated: float

    @property
    def reading(self) -> Reading:
        return Reading("yes" if self.yes > self.no else "no", "yes_no", max(self.yes, self.no))

    @property
    def is_unstated(self) -> bool:
        return self.unstated > _UNSTATED_ABOVE


def judge(question: str, passages: Sequence[Passage], generator: Generator) -> Judgement:
    """By the window that says most of it."""
    asked = inverted.text if (inverted := as_inverted(question)) else question
    listed = "".join(f"\n- {option}" for option in _OPTIONS)
    ending = f"\n\nBased on the text above, {asked}\n\nOPTIONS:{listed}"
    found = windows_before(ending, question, passages, generator.window, generator.count_tokens)
    return min((_judged(window.text + ending, generator) for window in found), key=lambda j: j.unstated)


def of_all(each: Sequence[Judgement]) -> Judgement:
    """One clear no settles it. Otherwise it is no more true of all than of any."""
    if denials := [one for one in each if one.no >= one.yes and not one.is_unstated]:
        return max(denials, key=lambda one: one.no)
    return min(each, key=lambda one: (one.yes > one.no, not one.is_unstated, one.yes))


def is_about_one_found_thing(question: str, passages: Sequence[Passage]) -> bool:
    """Only then does "impossible to say" show a gap. Of what the text never names, a model goes by memory."""
    claim = single_claim(question) or ""
    asked = terms(claim)
    held = held_terms(passages)
    # A longer run of capitals may go on into what is claimed, as in "Is Ann Lee Danish?".
    named = (terms(claim[start:end])[:2] for start, end in name_spans(claim))
    if subject := next((name for name in named if name and name[0] in asked[:2]), None):
        return held.issuperset(subject)
    return len(held.intersection(asked)) > 1 and asked[0] in held


def _judged(prompt: str, generator: Generator) -> Judgement:
    """By the first token alone: a beam would stop at three short answers, before the long one is finished."""
    said = generator.generate(prompt, 1, _BEAMS)
    chances = [
        _UNSAID_OPTION + sum(one.probability for one in said if words(one.text) == words(option)[:1])
        for option in _OPTIONS
    ]
    return Judgement(*(chance / sum(chances) for chance in chances))
