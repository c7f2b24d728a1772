"""Reading with a model that points at its answer, and can say that there is none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hoptrail.core.answer import NO_READING, Reading
from hoptrail.core.passage import Passage, Span
from hoptrail.core.text import WORD, trimmed
from hoptrail.reader.windows import Window, windows
from hoptrail.runtime.extractor import Extraction, Extractor

_MARKER_TOKENS = 4
_NO_MARGIN = -20.0


@dataclass(frozen=True, slots=True)
class ExtractedSpan:
    text: str
    probability: float
    """Given that the passages have an answer."""
    passage: Passage
    span: Span | None
    """None in the passage's heading."""


@dataclass(frozen=True, slots=True)
class Findings:
    spans: Sequence[ExtractedSpan]
    margin: float
    """The log-odds that the passages have an answer."""

    @property
    def best(self) -> str | None:
        return self.spans[0].text if self.spans else None


@dataclass(frozen=True)
class ExtractiveReader:
    extractor: Extractor

    def read(self, question: str, passages: Sequence[Passage]) -> Reading:
        findings = self.find(question, passages)
        if findings.margin < 0 or not findings.spans:
            return NO_READING
        return Reading(findings.spans[0].text, "span", findings.spans[0].probability)

    def find(self, question: str, passages: Sequence[Passage]) -> Findings:
        """The likeliest spans, best first, of the window that is likeliest to have the answer."""
        extractor = self.extractor
        room = extractor.window - extractor.count_tokens(question) - _MARKER_TOKENS
        found = windows(question, passages, max(room, extractor.window // 2), extractor.count_tokens)
        extractions = ((extractor.extract(question, window.text), window) for window in found)
        extraction, window = max(extractions, key=lambda pair: pair[0].margin)
        return Findings(list(_placed(extraction, window)), max(extraction.margin, _NO_MARGIN))


def _placed(extraction: Extraction, window: Window) -> Iterator[ExtractedSpan]:
    text = window.text
    for span, probability in extraction.spans.items():
        start, end = trimmed(text, *span)
        end = start + len(text[start:end].rstrip(",;: "))
        cuts_a_word = any(at and text[at - 1 : at + 1].isalnum() and at < len(text) for at in (start, end))
        if WORD.search(text, start, end) and not cuts_a_word and (place := window.place((start, end))):
            yield ExtractedSpan(text[start:end], probability, *place)
