"""What the loop searches: numbered passages with BM25, a title table and, usually, vectors."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import compress
from pathlib import Path
from typing import Self

from hoptrail.core.errors import InputError
from hoptrail.core.passage import Passage
from hoptrail.core.settings import Settings
from hoptrail.index.bm25 import Bm25, Query, analyzed, write_bm25
from hoptrail.index.catalog import Catalog
from hoptrail.index.documents import Document
from hoptrail.index.engines import Engine, open_engine
from hoptrail.index.folder import IndexFolder, Pin
from hoptrail.index.hashing import Hashes
from hoptrail.index.manifest import Manifest
from hoptrail.index.scope import Scope
from hoptrail.index.store import Store
from hoptrail.index.titles import TitleTable, sorted_entries, title_entries
from hoptrail.index.vectors import StoredVectors, VectorIndex
from hoptrail.runtime.embedder import STATIC, Embedder, Vectors

# A name that more passages go by, such as "Introduction", identifies nothing.
_MAX_PASSAGES_PER_NAME = 2000
# Up to here, reading a scope's own vectors is quicker than having FAISS pass over all the others.
_MOST_COMPARED_DIRECTLY = 2000


@dataclass(frozen=True, eq=False)
class Corpus:
    generation: str
    passages: Store | Sequence[Passage]
    bm25: Bm25
    """The term statistics, whichever engine searches."""
    engine: Engine
    titles: TitleTable
    vectors: VectorIndex | None
    catalog: Callable[[], Catalog]
    """Reads the table of its files when that is first needed."""
    removed: frozenset[int] = frozenset()
    pin: Pin | None = None
    embedder: str = STATIC
    """The model that made the vectors, which a query must use too."""
    stored_vectors: StoredVectors | None = None
    scope: Scope | None = None
    """The only passages that may be found. Term statistics and the length stay the whole corpus's."""
    private: bool = False
    """Whether those who ask must not learn where its files are kept."""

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
        stored = StoredVectors([(folder.place(s.vectors), s.count) for s in manifest.segments if s.vectors])
        latest = stored.last(manifest.faiss_lacks)
        return cls(
            generation=manifest.generation,
            passages=folder.store(manifest.segments),
            bm25=bm25,
            engine=open_engine(folder, manifest, settings, bm25),
            titles=TitleTable(TitleTable.read(folder.place(manifest.titles))),
            vectors=VectorIndex.open(folder.place(manifest.faiss), latest) if manifest.faiss else None,
            catalog=cache(partial(Catalog.of_index, folder, manifest)),
            removed=frozenset(manifest.removed),
            embedder=manifest.embedder or STATIC,
            stored_vectors=stored if manifest.faiss else None,
        )

    @classmethod
    def in_memory(
        cls,
        documents: Iterable[Document],
        embedder: Embedder,
        name: str = "memory",
        paths: Sequence[Path] = (),
    ) -> Self:
        """`paths` are the files and folders, if any, that the documents were read from."""
        passages = [passage for document in documents for passage in document.passages()]
        if not passages:
            raise InputError("There is no text to search; give at least one passage.")
        embedded = embedder.embed([passage.titled_text for passage in passages])
        vectors = VectorIndex.build(lambda: [embedded], threads=1)
        bm25 = Bm25(write_bm25(map(analyzed, passages), None))
        titles = TitleTable(sorted_entries(title_entries(passages)))
        firsts: dict[str, int] = {}
        numbers = [firsts.setdefault(passage.id, number) for number, passage in enumerate(passages)]
        copies = frozenset(number for number, first in enumerate(numbers) if number != first)
        catalog = cache(lambda: Catalog.of_passages(passages, numbers, paths))
        return cls(name, passages, bm25, bm25, titles, vectors, catalog, copies)

    def __len__(self) -> int:
        return len(self.passages) - len(self.removed)

    def within(self, paths: Sequence[str]) -> Self:
        """Return the corpus in which only some files and folders can be found. No path means all of them."""
        return replace(self, scope=self.catalog().scope(paths, self.private) if paths else None)

    def search(self, query: Query, limit: int) -> list[int]:
        if self.scope and not query.within:
            query = replace(query, scope=self.scope)
        return self._first_live(partial(self.engine.search, query), limit)

    def nearest(self, vector: Vectors, limit: int) -> list[int]:
        if self.vectors is None or not vector.any():
            return []
        if self.scope and self.stored_vectors and len(self.scope) <= _MOST_COMPARED_DIRECTLY:
            return self.stored_vectors.nearest(vector, self.live(self.scope), limit)
        return self._first_live(partial(self.vectors.search, vector, scope=self.scope), limit)

    def named(self, keys: Sequence[str]) -> dict[str, list[int]]:
        """The passages that go by each name, for the names that any does."""
        found = ((key, self._inside(rows)) for key, rows in self.titles.find(keys).items())
        # A redirect may spell a name as the title does.
        few = ((key, rows.tolist()) for key, rows in found if len(rows) <= _MAX_PASSAGES_PER_NAME)
        live = {key: self.live(dict.fromkeys(numbers)) for key, numbers in few}
        return {key: numbers for key, numbers in live.items() if numbers}

    def passage(self, id: str) -> Passage | None:
        """By its public id."""
        if isinstance(self.passages, Store):
            return next((self.passages[number] for number in self.live(self.passages.numbers(id))), None)
        return next((passage for passage in self.passages if passage.id == id), None)

    def live(self, numbers: Iterable[int]) -> list[int]:
        """Select the passages that may be found. This is the one filter that every candidate passes."""
        if self.scope is None:
            return [number for number in numbers if number not in self.removed]
        kept = [number for number in numbers if number not in self.removed or number in self.scope.copies]
        return list(compress(kept, self.scope.holds(kept)))

    def _inside(self, numbers: Hashes) -> Hashes:
        return numbers[self.scope.holds(numbers)] if self.scope else numbers

    def _first_live(self, search: Callable[[int], list[int]], limit: int) -> list[int]:
        """Search wider until enough of the hits have not been removed."""
        asked = limit
        while len(live := self.live(hits := search(asked))) < limit and len(hits) == asked:
            asked *= 4
        return live[:limit]
