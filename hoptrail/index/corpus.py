"""What the loop searches: numbered passages with BM25, a title table and, usually, vectors."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

from hoptrail.core.errors import InputError
from hoptrail.core.passage import Passage
from hoptrail.core.settings import Settings
from hoptrail.index.bm25 import Bm25, Query, analyzed, write_bm25
from hoptrail.index.documents import Document
from hoptrail.index.engines import Engine, open_engine
from hoptrail.index.folder import IndexFolder, Pin
from hoptrail.index.manifest import Manifest
from hoptrail.index.store import Store
from hoptrail.index.titles import TitleTable, sorted_entries, title_entries
from hoptrail.index.vectors import StoredVectors, VectorIndex, last_vectors, read_vectors
from hoptrail.runtime.embedder import STATIC, Embedder, Vectors

# A name that more passages go by, such as "Introduction", identifies nothing.
_MAX_PASSAGES_PER_NAME = 2000


@dataclass(frozen=True, eq=False)
class Corpus:
    generation: str
    passages: Store | Sequence[Passage]
    bm25: Bm25
    """The term statistics, whichever engine searches."""
    engine: Engine
    titles: TitleTable
    vectors: VectorIndex | None
    removed: frozenset[int] = frozenset()
    pin: Pin | None = None
    embedder: str = STATIC
    """The model that made the vectors, which a query must use too."""
    stored_vectors: StoredVectors | None = None
    scope: tuple[int, ...] | None = None
    """The only passages that may be found, in order."""

    @classmethod
    def open(cls, path: Path, settings: Settings | None = None) -> Self:
        """Map the current generation of an index, and keep it from being pruned while this object lives."""
        folder = IndexFolder(path)
        manifest, pin = folder.pin_current()
        folder.check(manifest)
        return replace(cls.load(folder, manifest, settings or Settings.load()), pin=pin)

    @classmethod
    def load(cls, folder: IndexFolder, manifest: Manifest, settings: Settings) -> Self:
        bm25 = Bm25.open(folder.place(manifest.bm25))
        stored = [folder.place(segment.vectors) for segment in manifest.segments if segment.vectors]
        counts = [segment.count for segment in manifest.segments if segment.vectors]
        latest = last_vectors(stored, manifest.faiss_lacks)
        return cls(
            generation=manifest.generation,
            passages=folder.store(manifest.segments),
            bm25=bm25,
            engine=open_engine(folder, manifest, settings, bm25),
            titles=TitleTable(TitleTable.read(folder.place(manifest.titles))),
            vectors=VectorIndex.open(folder.place(manifest.faiss), latest) if manifest.faiss else None,
            removed=frozenset(manifest.removed),
            embedder=manifest.embedder or STATIC,
            stored_vectors=StoredVectors(lambda at: read_vectors(stored[at]), counts) if stored else None,
        )

    @classmethod
    def in_memory(cls, documents: Iterable[Document], embedder: Embedder, name: str = "memory") -> Self:
        passages = list({p.id: p for document in documents for p in document.passages()}.values())
        if not passages:
            raise InputError("There is no text to search; give at least one passage.")
        embedded = embedder.embed([passage.titled_text for passage in passages])
        vectors = VectorIndex.build(lambda: [embedded], threads=1)
        bm25 = Bm25(write_bm25(map(analyzed, passages), None))
        titles = TitleTable(sorted_entries(title_entries(passages)))
        return cls(name, passages, bm25, bm25, titles, vectors)

    def __len__(self) -> int:
        return len(self.passages) - len(self.removed)

    def search(self, query: Query, limit: int) -> list[int]:
        if self.scope and not query.within:
            query = replace(query, within=self.scope)
        return self._first_live(partial(self.engine.search, query), limit)

    def nearest(self, vector: Vectors, limit: int) -> list[int]:
        if self.vectors is None or not vector.any():
            return []
        if self.scope and self.stored_vectors:
            best = (-self.stored_vectors.similarities(vector, self.scope)).argsort(kind="stable")
            return self._live([self.scope[at] for at in best])[:limit]
        return self._first_live(partial(self.vectors.search, vector), limit)

    def named(self, keys: Sequence[str]) -> dict[str, list[int]]:
        """The passages that go by each name, for the names that any does."""
        found = self.titles.find(keys).items()
        # A redirect may spell a name as the title does.
        few = ((key, rows.tolist()) for key, rows in found if len(rows) <= _MAX_PASSAGES_PER_NAME)
        live = {key: self._live([*dict.fromkeys(numbers)]) for key, numbers in few}
        return {key: numbers for key, numbers in live.items() if numbers}

    def passage(self, id: str) -> Passage | None:
        """By its public id."""
        if isinstance(self.passages, Store):
            return next((self.passages[number] for number in self._live(self.passages.numbers(id))), None)
        return next((passage for passage in self.passages if passage.id == id), None)

    def _first_live(self, search: Callable[[int], list[int]], limit: int) -> list[int]:
        """Search wider until enough of the hits have not been removed."""
        asked = limit
        while len(live := self._live(hits := search(asked))) < limit and len(hits) == asked:
            asked *= 4
        return live[:limit]

    def _live(self, numbers: list[int]) -> list[int]:
        """The one filter that every candidate passes."""
        return [
            number
            for number in numbers
            if number not in self.removed and (not self.scope or number in self.scope)
        ]
