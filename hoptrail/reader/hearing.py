"""What each reader says of one question and its chain. No reader runs until its word is needed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from hoptrail.core.answer import Reading, SubQuestion
from hoptrail.core.memo import cached_property
from hoptrail.core.passage import Passage
from hoptrail.core.text import words
from hoptrail.core.trail import Trail
from hoptrail.reader.asking import Wanted, is_side_by_side, wanted, wants_whole_date
from hoptrail.reader.compute.operations import compute
from hoptrail.reader.condenser import Condenser
from hoptrail.reader.conjunctions import about_each
from hoptrail.reader.extractive import ExtractiveReader, Findings
from hoptrail.reader.generative import GenerativeReader
from hoptrail.reader.shaping import with_whole_date
from hoptrail.reader.steps import Decomposition, decompose, first_unfounded
from hoptrail.reader.yes_or_no import Judgement, judge, of_all

_GUESSES = 3
_LEAST_PROBABILITY = 0.02


class Source(Enum):
    WHOLE = auto()
    """The preset's generator, on the condensed chain."""
    STEP = auto()
    """The small generator, on the last passage and what is left of the question."""
    HINT = auto()
    """The small generator, on the last passage and the question with its bridge as a hint."""
    SPAN = auto()
    """The extractor, on the whole chain."""
    STEP_SPAN = auto()
    """The extractor, on the last passage and what is left of the question."""


@dataclass(frozen=True)
class Readers:
    main: GenerativeReader
    small: GenerativeReader
    extractive: ExtractiveReader
    condenser: Condenser


@dataclass(eq=False)
class Candidate:
    hearing: "Hearing"
    reading: Reading
    support: dict[Source, float] = field(default_factory=dict)
    """The probability that each source gives it."""

    @property
    def text(self) -> str:
        return self.reading.text or ""


@dataclass(frozen=True)
class Hearing:
    question: str
    trail: Trail
    readers: Readers

    @property
    def passages(self) -> Sequence[Passage]:
        return self.trail.passages

    def with_readers(self, readers: Readers) -> "Hearing":
        """The same hearing under another main reader, without repeating what the others have said."""
        other = replace(self, readers=readers)
        shared = ("computed", "decomposition", "spans", "step_spans", "_besides_whole")
        vars(other).update({name: value for name, value in vars(self).items() if name in shared})
        return other

    @cached_property
    def wanted(self) -> Wanted:
        return wanted(self.question)

    @cached_property
    def computed(self) -> Reading | None:
        return compute(self.question, self.passages, self.readers.extractive)

    @cached_property
    def judgement(self) -> Judgement | None:
        if self.wanted is not Wanted.YES_OR_NO or self.computed:
            return None
        each = about_each(self.question, self.passages) or [(self.question, self.passages)]
        generator, shown = self.readers.main.generator, self._condensed
        return of_all([judge(question, [shown[p] for p in some], generator) for question, some in each])

    @cached_property
    def decomposition(self) -> Decomposition:
        passages = () if is_side_by_side(self.question) else self.passages
        return decompose(self.question, passages, self.readers.extractive)

    @cached_property
    def unfounded_step(self) -> SubQuestion | None:
        return first_unfounded(self.decomposition.steps, self.passages, self.readers.extractive)

    @cached_property
    def spans(self) -> Findings:
        return self.readers.extractive.find(self.question, self.passages)

    @cached_property
    def step_spans(self) -> Findings | None:
        if not (self.decomposition.bridges and self.decomposition.asks_more):
            return None
        return self.readers.extractive.find(self.decomposition.rest, self.passages[-1:])

    @cached_property
    def said(self) -> dict[Source, list[Reading]]:
        """Each source's answers, best first. An exact answer leaves the sources unheard."""
        if self.computed:
            return {}
        return {Source.WHOLE: self._whole} | self._besides_whole

    @cached_property
    def first(self) -> Candidate | None:
        """The preset's generator's answer, before anyone else is heard."""
        return next(iter(self._distinct({Source.WHOLE: self._whole})), None) if self._whole[0].text else None

    @cached_property
    def _condensed(self) -> dict[Passage, Passage]:
        condensed = self.readers.condenser.condensed(self.question, self.passages)
        return dict(zip(self.passages, condensed, strict=True))

    @cached_property
    def _whole(self) -> list[Reading]:
        if self.judgement:
            return [self.judgement.reading]
        shown = [*self._condensed.values()]
        # A beam here would take a quarter longer, and gains nothing on HotpotQA's tuning questions.
        return self._dated(self.readers.main.readings(self.question, self.passages, 1, shown))

    @cached_property
    def _besides_whole(self) -> dict[Source, list[Reading]]:
        readers, parts, last = self.readers, self.decomposition, self.passages[-1:]
        said = {}
        if parts.steps and parts.asks_more:
            said[Source.STEP] = readers.small.readings(parts.rest, last, _GUESSES)
        if parts.bridges:
            hinted = f"{self.question} (Hint: this is about {parts.bridges[-1]}.)"
            said[Source.HINT] = readers.small.readings(hinted, last, _GUESSES)
        for source, findings in ((Source.SPAN, self.spans), (Source.STEP_SPAN, self.step_spans)):
            if findings:
                said[source] = [Reading(found.text, "span", found.probability) for found in findings.spans]
        return {source: self._dated(readings) for source, readings in said.items()}

    @cached_property
    def candidates(self) -> list[Candidate]:
        if self.computed:
            return [Candidate(self, self.computed)]
        return self._distinct({Source.WHOLE: self._whole} if self.judgement else self.said)

    def _dated(self, readings: list[Reading]) -> list[Reading]:
        whole = wants_whole_date(self.question)
        return [with_whole_date(reading, self.passages) if whole else reading for reading in readings]

    def _distinct(self, said: dict[Source, list[Reading]]) -> list[Candidate]:
        found: dict[tuple[str, ...], Candidate] = {}
        for source, readings in said.items():
            for rank, reading in enumerate(readings):
                if reading.text and (not rank or reading.confidence >= _LEAST_PROBABILITY):
                    key = tuple(word for word in words(reading.text) if word not in ("a", "an", "the"))
                    support = found.setdefault(key, Candidate(self, reading)).support
                    support[source] = support.get(source, 0) + reading.confidence
        return list(found.values())
