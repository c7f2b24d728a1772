"""The presets' reader: several readers, a learned choice among their answers, and a gate before them."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from hoptrail.core.answer import NO_READING, Reading, SubQuestion
from hoptrail.core.settings import Preset
from hoptrail.core.trail import Trail
from hoptrail.reader.asking import Wanted, wants_several
from hoptrail.reader.calibration import Calibration, Scaling
from hoptrail.reader.features.choice import CHOICE
from hoptrail.reader.features.gate import GATE
from hoptrail.reader.grounding import is_grounded
from hoptrail.reader.hearing import Hearing, Readers
from hoptrail.reader.protocol import Reader, Verdict
from hoptrail.reader.shaping import as_sentence, with_other_items
from hoptrail.reader.subjects import resemblance
from hoptrail.runtime.trees import Trees

CHOICE_WEIGHTS, GATE_WEIGHTS = "choice.txt.gz", "gate.txt.gz"

COMPUTED_GATE = 3.0
"""The gate's log-odds for an answer whose values were all found."""


@dataclass(frozen=True)
class Panel:
    readers: Readers
    chooser: Trees
    gate: Trees
    least_gate: float
    scaling: Scaling | None

    @classmethod
    def load(cls, readers: Readers, folder: Path, preset: Preset | None) -> Self:
        """`preset` is None for readers that no preset has, whose scores were not calibrated."""
        chooser = Trees.load(folder / CHOICE_WEIGHTS, CHOICE.names)
        gate, calibration = Trees.load(folder / GATE_WEIGHTS, GATE.names), Calibration.load(folder)
        return cls(
            readers,
            chooser,
            gate,
            calibration.least_gate,
            calibration.presets.get(preset) if preset else None,
        )

    @property
    def reader(self) -> Reader:
        return self.readers.main

    def answer(self, question: str, trail: Trail, abstain: bool) -> Verdict:
        nothing = Verdict(NO_READING, 0.0 if self.scaling else None)
        if not trail.passages:
            return nothing
        hearing = Hearing(question, trail, self.readers)
        gate = COMPUTED_GATE if hearing.computed else float(self.gate.log_odds(GATE.matrix([hearing]))[0])
        if (abstain and gate < self.least_gate) or not hearing.candidates:
            return replace(nothing, reading=replace(NO_READING, steps=hearing.decomposition.steps))

        scores = self.chooser.log_odds(CHOICE.matrix(hearing.candidates))
        reading = hearing.candidates[int(np.argmax(scores))].reading
        if abstain and not is_grounded(reading, question, trail.passages):
            return replace(nothing, reading=replace(NO_READING, steps=hearing.decomposition.steps))
        confidence = self.scaling.probability(float(scores.max()), gate) if self.scaling else None
        return Verdict(reading if hearing.computed else self._finished(reading, hearing), confidence)

    def _finished(self, reading: Reading, hearing: Hearing) -> Reading:
        parts, text = hearing.decomposition, reading.text or ""
        if reading.kind == "span" and hearing.wanted is Wanted.EXPLANATION:
            reading = as_sentence(reading, hearing.question, hearing.passages)
        elif reading.kind == "span" and wants_several(hearing.question):
            reading = with_other_items(reading, parts.rest, hearing.passages, self.readers.extractive)
        # Steps are shown only if the answer came by way of them.
        last = hearing.passages[-1]
        if not parts.steps or text not in last.titled_text or resemblance(text, parts.steps[-1].answer) > 0.5:
            return reading
        return replace(reading, steps=(*parts.steps, SubQuestion(parts.rest, reading.text or "", last.id)))
