"""What the loop searches: numbered passages with BM25, a title table and, usually, vectors."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from hoptrail.core.errors import InputError, UnusableIndexError
from hoptrail.core.passage import Passage
from hoptrail.core.text import ANALYZER
from hoptrail.index.bm25 import Bm25, Query, write_bm25
from hoptrail.index.documents import Document
from hoptrail.index.folder import IndexFolder, Pin
from hoptrail.index.store import Store
from hoptrail.index.titles import TitleTable, sorted_entries, title_entries
from hoptrail.index.vectors import VectorIndex
from hoptrail.runtime.embedder import EMBEDDER, Embedder, Vectors

# A name that more passages go by, such as "Introduction", identifies nothing.
_MAX_PASSAGES_PER_NAME = 2000


@dataclass(frozen=True, eq=False)
class Corpus:
    generation: str
    passages: Store | Sequence[Passage]
    bm25: Bm25
    titles: TitleTable
    vectors: VectorIndex | None
    removed: frozenset[int] = frozenset()
    pin: Pin | None = None

    @classmethod
    def open(cls, path: Path) -> Self:
        """Map the current generation of an index, and keep it from being pruned while this object lives."""
        folder = IndexFolder(path)
        manifest, pin = folder.pin_current()
        if manifest.analyzer != ANALYZER or manifest.embedder not in (None, EMBEDDER):
            raise UnusableIndexError(f"The index at {path} was made by a newer release; upgrade Hoptrail.")
        folder.check(manifest)
        return cls(
            generation=manifest.generation,
            passages=Store(folder.place(segment.passages) for segment in manifest.segments),
            bm25=Bm25.open(folder.place(manifest.bm25)),
            titles=TitleTable(np.load(folder.place(manifest.titles) / "titles.npy", mmap_mode="r")),
            vectors=VectorIndex.open(folder.place(manifest.faiss)) if manifest.faiss else None,
            removed=frozenset(manifest.removed),
            pin=pin,
        )

    @classmethod
    def in_memory(cls, documents: Iterable[Document], embedder: Embedder, name: str = "memory") -> Self:
        passages = list({p.id: p for document in documents for p in document.passages()}.values())
        if not passages:
            raise InputError("There is no text to search; give at least one passage.")
        vectors = VectorIndex.build([embedder.embed([p.titled_text for p in passages])], threads=1)
        titles = TitleTable(sorted_entries(title_entries(passages)))
        return cls(name, passages, Bm25(write_bm25(passages, None)), titles, vectors)

    def __len__(self) -> int:
        return len(self.passages) - len(self.removed)

    def search(self, query: Query, limit: int) -> list[int]:
        return self._first_live(partial(self.bm25.search, query), limit)

    def nearest(self, vector: Vectors, limit: int) -> list[int]:
        if self.vectors is None or not vector.any():
            return []
        return self._first_live(partial(self.vectors.search, vector), limit)

    def named(self, keys: Sequence[str]) -> dict[str, list[int]]:
        """The passages that go by each name, for the names that any does."""
        found = self.titles.find(keys).items()
        live = {key: self._live(rows.tolist()) for key, rows in found if len(rows) <= _MAX_PASSAGES_PER_NAME}
        return {key: numbers for key, numbers in live.items() if numbers}

    def _first_live(self, search: Callable[[int], list[int]], limit: int) -> list[int]:
        """Search wider until enough of the hits have not been removed."""
        asked = limit
        while len(live := self._live(hits := search(asked))) < limit and len(hits) == asked:
            asked *= 4
        return live[:limit]

    def _live(self, numbers: list[int]) -> list[int]:
        """The one filter that every candidate passes."""
        return [number for number in numbers if number not in self.removed]
