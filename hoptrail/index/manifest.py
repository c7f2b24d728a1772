"""A generation's manifest: which files make up the index, and how they were made."""

from enum import StrEnum
from typing import Annotated

from pydantic import BaseModel, StringConstraints

FORMAT = 2

Name = Annotated[str, StringConstraints(pattern=r"^\.?\w[\w.-]*$")]


class EngineName(StrEnum):
    TANTIVY = "tantivy"
    PYSERINI = "pyserini"
    ELASTICSEARCH = "elasticsearch"
    OPENSEARCH = "opensearch"


class FileRecord(BaseModel, frozen=True):
    size: int
    sha256: str


class Part(BaseModel, frozen=True):
    """An immutable folder under `parts/`, which generations may share."""

    name: Name
    files: dict[Name, FileRecord]


class Segment(BaseModel, frozen=True):
    count: int
    passages: Part
    vectors: Part | None = None


class Versioned(BaseModel, frozen=True):
    """All that can be assumed of a manifest before its format is known."""

    format: int


class Manifest(Versioned, frozen=True):
    generation: Name
    previous: Name | None
    """The generation that this one replaced, which is kept."""
    sources: tuple[str, ...]
    analyzer: str
    embedder: str | None = None
    """The model that made the vectors."""
    chosen_embedder: str | None = None
    """What the user asked for, which later builds keep to."""
    segments: tuple[Segment, ...]
    removed: tuple[int, ...]
    """Never returned: the deleted passages, and the later copies of any other."""
    deleted: tuple[int, ...] = ()
    bm25: Part
    engine: EngineName = EngineName.TANTIVY
    engine_part: Part | None = None
    titles: Part
    faiss: Part | None = None
    faiss_lacks: int = 0
    """The last passages, whose vectors are searched in their segments until FAISS is written again."""
    ledger: Part | None = None
    """Format 1 has none."""

    @property
    def segment_parts(self) -> list[Part]:
        return [part for segment in self.segments for part in (segment.passages, segment.vectors) if part]

    @property
    def parts(self) -> list[Part]:
        derived = (self.bm25, self.engine_part, self.titles, self.faiss, self.ledger)
        return [*self.segment_parts, *(part for part in derived if part)]

    @property
    def stored(self) -> int:
        return sum(segment.count for segment in self.segments)

    @property
    def passages(self) -> int:
        return self.stored - len(self.removed)
