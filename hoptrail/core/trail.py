"""What the retriever hands to the reader."""

from dataclasses import dataclass

from hoptrail.core.answer import Hop, SearchResult
from hoptrail.core.passage import Passage


@dataclass(frozen=True, slots=True)
class Trail:
    """A chain, with the retriever's estimates for it."""

    passages: tuple[Passage, ...]
    hops: tuple[Hop, ...]
    confidence: float
    """The chance that the chain is exactly what the question needs."""
    weakest: float
    """The least of its passages' chances of being needed."""
    unexplained: float
    """The share of the question, by idf, that is outside each passage's subject and best sentence."""


@dataclass(frozen=True, slots=True)
class Counterpart:
    """A passage of another file that may answer differently from a retrieved one."""

    of: str
    """The retrieved passage's id."""
    passage: Passage
    prevails: bool | None
    """Whether its file is the one in force at the time asked about. None if neither replaces the other."""


@dataclass(frozen=True, slots=True)
class Retrieval:
    result: SearchResult
    trails: tuple[Trail, ...]
    """The chains to read, likeliest first."""
    idf: dict[str, float]
    """The inverse document frequency of each content word of the question, as it was searched."""
    rows: tuple[Passage, ...]
    """The best-ranked passages that are rows of tables."""
    members: tuple[Passage, ...]
    """The passages of `result.set`."""
    counterparts: tuple[Counterpart, ...]
