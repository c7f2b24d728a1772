"""What the readers say of one chain."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from hoptrail.core.answer import Reading
from hoptrail.core.memo import cached_property
from hoptrail.core.passage import Passage
from hoptrail.core.trail import Retrieval, Trail
from hoptrail.question.analysis import AnalyzedQuestion
from hoptrail.reader.echoes import EchoFilter
from hoptrail.reader.extractive import ExtractiveReader
from hoptrail.reader.flan import FlanReader
from hoptrail.reader.protocol import Reader
from hoptrail.reader.steps import Decomposition, decompose, is_unfounded
from hoptrail.runtime.embedder import Embedder


@dataclass(frozen=True)
class Readers:
    main: Reader
    extractive: ExtractiveReader
    embedder: Embedder
    echo_filter: EchoFilter

    @property
    def has_own_reader(self) -> bool:
        """Whether the main reader is a user's own. It gives no probabilities, and only its answers count."""
        return not isinstance(self.main, FlanReader)


class Source(Enum):
    COMPUTED = auto()
    MAIN = auto()
    """The main reader, on the chain."""
    SPAN = auto()
    """The extractor, on the chain."""
    LAST_HOP_SPAN = auto()
    """The extractor, on the last passage and what is left of the question."""


@dataclass(eq=False)
class ChainReadings:
    """Filled in as the readers are asked."""

    question: AnalyzedQuestion
    found: Retrieval
    trail: Trail
    readers: Readers
    earlier: Sequence["ChainReadings"] = ()
    """The likelier chains, which were read first."""
    readings: dict[Source, list[Reading]] = field(default_factory=dict)
    """Each source's answers, best first."""
    margins: dict[Source, float] = field(default_factory=dict)
    """The extractor's log-odds that there is an answer."""

    @cached_property
    def passages(self) -> Sequence[Passage]:
        """The chain as the readers see it."""
        return self.readers.echo_filter.without_echoes(self.question.text, self.trail.passages)

    @cached_property
    def decomposition(self) -> Decomposition:
        is_whole = self.question.is_side_by_side or Source.COMPUTED in self.readings
        return decompose(self.question.text, () if is_whole else self.passages, self.readers.extractive)

    @cached_property
    def has_unfounded_step(self) -> bool:
        return any(
            is_unfounded(step, self.passages, self.readers.extractive) for step in self.decomposition.steps
        )

    def read(self) -> None:
        self.readings[Source.MAIN] = [self.readers.main.read(self.question.text, list(self.passages))]

    def get_second_opinions(self) -> None:
        """Ask the extractor the question, and the last sub-question with the last passage."""
        parts = self.decomposition
        self._extract(Source.SPAN, self.question.text, self.passages)
        if parts.bridges and parts.asks_more:
            self._extract(Source.LAST_HOP_SPAN, parts.rest, self.passages[-1:])

    def _extract(self, source: Source, question: str, passages: Sequence[Passage]) -> None:
        findings = self.readers.extractive.find(question, passages)
        self.readings[source] = [Reading(found.text, "span", found.probability) for found in findings.spans]
        self.margins[source] = findings.margin
