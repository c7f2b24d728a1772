"""A generation's manifest: which files make up the index, and how they were made."""

from typing import Annotated

from pydantic import BaseModel, StringConstraints

FORMAT = 1

Name = Annotated[str, StringConstraints(pattern=r"^\.?\w[\w.-]*$")]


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
    segments: tuple[Segment, ...]
    removed: tuple[int, ...]
    bm25: Part
    titles: Part
    faiss: Part | None = None

    @property
    def parts(self) -> list[Part]:
        stored = [part for segment in self.segments for part in (segment.passages, segment.vectors)]
        return [part for part in (*stored, self.bm25, self.titles, self.faiss) if part]

    @property
    def passages(self) -> int:
        return sum(segment.count for segment in self.segments) - len(self.removed)
