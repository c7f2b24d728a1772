"""A reader of the user's own, which answers alone and was never calibrated."""

from dataclasses import dataclass

from hoptrail.core.answer import NO_READING
from hoptrail.core.trail import Trail
from hoptrail.reader.grounding import is_grounded
from hoptrail.reader.protocol import Reader, Verdict


@dataclass(frozen=True)
class Solo:
    reader: Reader

    def answer(self, question: str, trail: Trail, abstain: bool) -> Verdict:
        reading = self.reader.read(question, list(trail.passages)) if trail.passages else NO_READING
        if not reading.text or (abstain and not is_grounded(reading, question, trail.passages)):
            reading = NO_READING
        return Verdict(reading, None)
