"""The presets' reader: several readers, a learned choice among their answers, and a gate before them."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from hoptrail.core.answer import NO_READING, Reading, SubQuestion
from hoptrail.core.phrasing import in_second_person
from hoptrail.core.settings import Preset
from hoptrail.core.subjects import resemblance
from hoptrail.core.trail import Trail
from hoptrail.reader.asking import Wanted, wants_several
from hoptrail.reader.calibration import Calibration, Shortcut
from hoptrail.reader.compute.stated import compare_stated
from hoptrail.reader.features.choice import CHOICE, fits_question, is_step_answer, place_in_chain, whole
from hoptrail.reader.features.gate import GATE
from hoptrail.reader.grounding import is_grounded, is_of_another_sort
from hoptrail.reader.hearing import Candidate, Hearing, Readers
from hoptrail.reader.protocol import Reader, Verdict
from hoptrail.reader.shaping import as_sentence, with_other_items
from hoptrail.reader.yes_or_no import is_about_one_found_thing
from hoptrail.runtime.trees import Trees

CHOICE_WEIGHTS, GATE_WEIGHTS = "choice.txt.gz", "gate.txt.gz"

COMPUTED_GATE = 3.0
"""The gate's log-odds for an answer whose values were all found."""
# A shortcut only estimates the choice model's log-odds, so near the threshold everyone is heard.
_CLEARLY = 1.0
# Chosen on HotpotQA's tuning questions, and checked on 2Wiki's and MuSiQue's training ones.
_DOUBTFUL_CHAIN, _HOPELESS_STEP = 0.3, -4.0
# A share of the question, and the extractor's log-odds. Chosen on model-written everyday questions.
_MOST_UNCOVERED, _ANSWER_ABOVE = 0.5, 1.0


@dataclass(frozen=True)
class Panel:
    readers: Readers
    chooser: Trees
    gate: Trees
    calibration: Calibration
    preset: Preset | None
    """None for readers that no preset has, whose confidence was not calibrated."""

    @classmethod
    def load(cls, readers: Readers, folder: Path, preset: Preset | None) -> Self:
        chooser = Trees.load(folder / CHOICE_WEIGHTS, CHOICE.names)
        gate = Trees.load(folder / GATE_WEIGHTS, GATE.names)
        return cls(readers, chooser, gate, Calibration.load(folder), preset)

    @property
    def reader(self) -> Reader:
        return self.readers.main

    def answer(self, question: str, trail: Trail, abstain: bool) -> Verdict:
        if stated := compare_stated(question):
            return Verdict(Reading(stated[0], "computed"), 1.0, reason=stated[1])
        hearing = Hearing(question, trail, self.readers)
        scaling = self.calibration.presets.get(self.preset) if self.preset else None
        chosen = self._chosen(hearing, abstain) if trail.passages else None
        if not chosen or (abstain and not _is_fit_to_give(chosen[0], hearing)):
            steps, left = _progress(hearing)
            return Verdict(replace(NO_READING, steps=steps), 0.0 if scaling else None, left)
        reading, log_odds = chosen
        reading = reading if hearing.computed else self._finished(reading, hearing)
        return Verdict(reading, scaling.probability(log_odds) if scaling else None)

    def _chosen(self, hearing: Hearing, abstain: bool) -> tuple[Reading, float] | None:
        gate = self._gate(hearing) if abstain and not _is_vouched_for(hearing) else math.inf
        if gate < self.calibration.least_gate:
            return None
        if (sure := self._sure(hearing)) and gate + sure[1] >= self.calibration.least_support + _CLEARLY:
            return sure
        if not hearing.candidates:
            return None
        scores = self.chooser.log_odds(CHOICE.matrix(hearing.candidates))
        reading = hearing.candidates[scores.argmax()].reading
        supported = gate + scores.max() >= self.calibration.least_support
        return (reading, float(scores.max())) if supported else None

    def _gate(self, hearing: Hearing) -> float:
        return COMPUTED_GATE if hearing.computed else float(self.gate.log_odds(GATE.matrix([hearing]))[0])

    def _sure(self, hearing: Hearing) -> tuple[Reading, float] | None:
        """The first answer, if the other readers would hardly overturn it."""
        shortcut = self.calibration.shortcuts.get(self.preset) if self.preset else None
        if not shortcut or hearing.computed or not (first := hearing.first):
            return None
        if _is_suspect(first) or _steps_may_correct(first, shortcut):
            return None
        return first.reading, shortcut.log_odds(whole(first), hearing.trail.confidence)

    def _finished(self, reading: Reading, hearing: Hearing) -> Reading:
        parts, text = hearing.decomposition, reading.text or ""
        if reading.kind == "span" and hearing.wanted is Wanted.EXPLANATION:
            reading = as_sentence(reading, hearing.question, hearing.passages)
        elif reading.kind == "span" and wants_several(hearing.question):
            reading = with_other_items(reading, parts.rest, hearing.passages, self.readers.extractive)
        # Steps are shown only if the answer came by way of them.
        last = hearing.passages[-1]
        stepped = parts.steps and parts.asks_more and text in last.titled_text
        if not stepped or resemblance(text, parts.steps[-1].answer) > 0.5:
            return reading
        return replace(reading, steps=(*parts.steps, SubQuestion(parts.rest, reading.text or "", last.id)))


def _is_vouched_for(hearing: Hearing) -> bool:
    """The gate wants the question's words in the chain. A false claim lacks them, as does "Do I get...?"."""
    if hearing.wanted is Wanted.YES_OR_NO:
        return is_about_one_found_thing(hearing.question, hearing.passages)
    asked = in_second_person(hearing.question)
    return bool(asked and hearing.readers.extractive.find(asked, hearing.passages).margin > _ANSWER_ABOVE)


def _is_fit_to_give(reading: Reading, hearing: Hearing) -> bool:
    asked = hearing.question, hearing.passages
    if hearing.computed:
        return True
    if hearing.judgement:
        is_relevant = is_about_one_found_thing(*asked) or hearing.trail.uncovered <= _MOST_UNCOVERED
        return is_relevant and not hearing.judgement.is_unstated
    if not is_grounded(reading, *asked) or is_of_another_sort(reading, *asked):
        return False
    first, *later = [(reading.text or "") in passage.titled_text for passage in hearing.passages]
    return (first and not any(later)) or not hearing.unfounded_step


def _progress(hearing: Hearing) -> tuple[tuple[SubQuestion, ...], str | None]:
    """The steps that hold, and what is left to ask after them."""
    parts = hearing.decomposition
    if failed := hearing.unfounded_step or (None if parts.asks_more else parts.steps[-1]):
        return parts.steps[: parts.steps.index(failed)], failed.question
    return parts.steps, parts.rest if parts.steps else None


def _is_suspect(first: Candidate) -> bool:
    """A generator is just as sure of what it remembers, in a wrong chain, and of the wrong sort of thing."""
    doubtful = first.hearing.trail.confidence < _DOUBTFUL_CHAIN
    return first.reading.kind == "generated" or doubtful or not fits_question(first)


def _steps_may_correct(first: Candidate, shortcut: Shortcut) -> bool:
    """The other readers' one advantage is the last sub-question, if it is one that can be answered."""
    hearing = first.hearing
    if whole(first) > shortcut.certain_above or not hearing.decomposition.steps:
        return False
    a_step_short = is_step_answer(first) > 0.5 or place_in_chain(first) == 0
    if whole(first) >= shortcut.least_probability and not a_step_short:
        return False
    return hearing.step_spans is not None and hearing.step_spans.margin >= _HOPELESS_STEP
