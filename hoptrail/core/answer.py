"""What a question gets back, the same from Python, the command line and HTTP."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self

from hoptrail.core.passage import Passage

Kind = Literal["span", "yes_no", "generated", "computed", "list", "choice", "none"]
ExplanationKind = Literal["abstractive", "mixed", "extractive", "abstention"]
Triple = tuple[str, str, str]
"""A subject, a relation and an object."""


@dataclass(frozen=True, slots=True)
class SubQuestion:
    """One step of the reasoning, with the passage that answers it."""

    question: str
    answer: str
    passage_id: str


@dataclass(frozen=True, slots=True)
class Value:
    """What a computed answer rests on. `start` and `end` are character offsets into its passage's text."""

    subject: str
    attribute: str
    text: str
    passage_id: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Reading:
    """A reader's answer. `text` is None if it has none, and `generated` if it is no span of the passages."""

    text: str | None
    kind: Kind
    confidence: float = 1.0
    steps: tuple[SubQuestion, ...] = ()
    values: tuple[Value, ...] = ()
    items: tuple[str, ...] = ()
    answerability: float | None = None
    """The reader's chance that the passages have an answer. `confidence` is heeded only beside it."""
    working: str | None = None
    """How code reached the answer, in words."""


NO_READING = Reading(None, "none", 0.0)


@dataclass(frozen=True, slots=True)
class Evidence:
    """A supporting sentence. `start` and `end` are character offsets into its passage's text."""

    passage_id: str
    title: str
    sentence: int
    text: str
    start: int
    end: int
    source: str | None
    section: str | None
    page: int | None


@dataclass(frozen=True, slots=True)
class Conflict:
    """Another answer that the documents also give."""

    answer: str
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class Explanation:
    text: str
    kind: ExplanationKind
    triples: tuple[Triple, ...]


@dataclass(frozen=True, slots=True)
class Hop:
    """A passage of the chain, with the query that found it and the kind of search that was."""

    passage_id: str
    title: str
    text: str
    query: str
    via: str
    bridge: str | None = None
    """The name that ties it to an earlier passage of the chain."""
    follows: int | None = None
    """That passage's place in the chain, from 0."""
    source: str | None = None
    section: str | None = None
    page: int | None = None

    @classmethod
    def of(cls, p: Passage, query: str, via: str) -> Self:
        return cls(p.id, p.title, p.text, query, str(via), source=p.source, section=p.section, page=p.page)


@dataclass(frozen=True, slots=True)
class RankedPassage:
    """A passage that the loop saw. `score` estimates the chance that the question needs it."""

    passage_id: str
    title: str
    text: str
    score: float
    source: str | None = None
    section: str | None = None
    page: int | None = None

    @classmethod
    def of(cls, p: Passage, score: float) -> Self:
        return cls(p.id, p.title, p.text, round(score, 4), p.source, p.section, p.page)


@dataclass(frozen=True, slots=True)
class GatheredSet:
    """The rows of a table, or the parts of a list, that a question asks for all of."""

    passages: tuple[RankedPassage, ...]
    conditions: tuple[tuple[str, str], ...]
    """Each header and value that the rows were chosen by."""
    complete: bool
    """Whether these are all that the question asks for, and no others."""


@dataclass(frozen=True)
class SearchResult:
    """The loop's result, without an answer."""

    question: str
    chain: tuple[Hop, ...]
    passages: tuple[RankedPassage, ...]
    hops: int
    generation: str
    timings_ms: dict[str, float]
    read_as: str | None = field(default=None, kw_only=True)
    """The question as it was searched, where a blank, a history, an acronym or its length changed it."""
    set: GatheredSet | None = field(default=None, kw_only=True)

    def to_dict(self) -> dict[str, Any]:
        """The JSON object that the command line prints and the service returns."""
        fields = {"question": self.question} | dict.fromkeys(self._leading_fields()) | asdict(self)
        return {name: _listed(value) for name, value in fields.items()}

    def _leading_fields(self) -> list[str]:
        """A subclass's own fields, which people look for first."""
        return [name for name in self.__dataclass_fields__ if name not in SearchResult.__dataclass_fields__]


def _listed(value: object) -> object:
    if isinstance(value, dict):
        return {name: _listed(item) for name, item in value.items()}
    return [_listed(item) for item in value] if isinstance(value, tuple) else value


@dataclass(frozen=True)
class Answer(SearchResult):
    """An answer with its trail. `[n]` in `explanation` counts from 1 in `evidence`."""

    answer: str | None
    kind: Kind
    confidence: float | None
    explanation: str | None
    explanation_kind: ExplanationKind | None
    triples: tuple[Triple, ...]
    evidence: tuple[Evidence, ...]
    steps: tuple[SubQuestion, ...]
    values: tuple[Value, ...]
    items: tuple[str, ...]
    """The members of a list, or what was counted."""
    conflicts: tuple[Conflict, ...]


@dataclass(frozen=True, slots=True)
class HopEvent:
    """The best chain after the loop's `hop`th round. A later round may prefer another."""

    hop: int
    chain: tuple[Hop, ...]
