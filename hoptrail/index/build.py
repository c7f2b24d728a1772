"""Building a new generation of an index."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from hoptrail.core.errors import InputError
from hoptrail.core.settings import Settings
from hoptrail.core.tasks import Progress, TaskMap, no_progress, serial_map, tracked
from hoptrail.core.text import ANALYZER
from hoptrail.index.bm25 import write_bm25
from hoptrail.index.documents import Document
from hoptrail.index.folder import IndexFolder, new_generation_name
from hoptrail.index.manifest import FORMAT, Manifest, Segment
from hoptrail.index.sources import check_sources, read_documents
from hoptrail.index.store import Store, StoredSegment, write_segment
from hoptrail.index.titles import sorted_entries
from hoptrail.index.vectors import VectorIndex, read_vectors, write_vectors
from hoptrail.runtime.embedder import EMBEDDER, load_embedder
from hoptrail.runtime.threads import model_threads

# About 40,000 encyclopedia paragraphs. A build holds one segment in memory at a time.
SEGMENT_CHARS = 20_000_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Builder:
    path: Path
    settings: Settings
    dense: bool = True
    progress: Progress = no_progress
    run: TaskMap = serial_map

    @property
    def _folder(self) -> IndexFolder:
        return IndexFolder(self.path)

    def build(self, sources: Sequence[Path]) -> Manifest:
        check_sources(sources)
        return self.build_from(read_documents(sources), [source.resolve().as_uri() for source in sources])

    def build_from(self, documents: Iterable[Document], sources: Sequence[str] = ()) -> Manifest:
        """Replace the index's contents. Until that is done, or if it fails, the earlier generation serves."""
        with self._folder.building() as serving:
            if self.dense and serving:
                load_embedder(
                    self.settings
                )  # a rebuild is of no use without it, so fail before the long part
            manifest = self._lexical(documents, sources, previous=serving.generation if serving else None)
            if self.dense:
                if serving is None:
                    self._folder.publish(manifest)
                    log.info("The index can be searched now. Its vectors follow.")
                manifest = self._with_vectors(manifest)
            self._folder.publish(manifest)
            return manifest

    def _lexical(
        self, documents: Iterable[Document], sources: Sequence[str], previous: str | None
    ) -> Manifest:
        batches = _batches(tracked(documents, self.progress, "Reading documents", None))
        segments = tuple(filter(None, self.run(partial(_store_segment, self._folder), batches)))
        if not segments:
            raise InputError("The sources hold no text; there is nothing to index.")
        store = Store(self._folder.place(segment.passages) for segment in segments)
        passages = tracked(store, self.progress, "Indexing passages", len(store))
        return Manifest(
            format=FORMAT,
            generation=new_generation_name(),
            previous=previous,
            sources=tuple(sources),
            analyzer=ANALYZER,
            segments=segments,
            removed=_repeated_passages(store),
            bm25=self._folder.write_part("bm25", partial(write_bm25, passages)),
            titles=self._folder.write_part("titles", partial(_write_title_table, store)),
        )

    def _with_vectors(self, lexical: Manifest) -> Manifest:
        embedded = self.run(partial(_embed_segment, self._folder, self.settings), lexical.segments)
        segments = tuple(tracked(embedded, self.progress, "Embedding segments", len(lexical.segments)))
        vectors = [
            read_vectors(self._folder.place(segment.vectors)) for segment in segments if segment.vectors
        ]
        self.progress("Building the vector index", 0, 1)
        faiss = self._folder.write_part(
            "faiss", VectorIndex.build(vectors, model_threads(self.settings)).save
        )
        self.progress("Building the vector index", 1, 1)
        changes = {"generation": new_generation_name(), "segments": segments, "embedder": EMBEDDER}
        return lexical.model_copy(update=changes | {"faiss": faiss})


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += document.size
        if size >= SEGMENT_CHARS:
            yield batch
            batch, size = [], 0
    yield batch


def _store_segment(folder: IndexFolder, documents: list[Document]) -> Segment | None:
    passages = [passage for document in documents for passage in document.passages()]
    if not passages:
        return None
    return Segment(
        count=len(passages), passages=folder.write_part("passages", partial(write_segment, passages))
    )


def _embed_segment(folder: IndexFolder, settings: Settings, segment: Segment) -> Segment:
    write = partial(write_vectors, StoredSegment(folder.place(segment.passages)), load_embedder(settings))
    return segment.model_copy(update={"vectors": folder.write_part("vectors", write)})


def _repeated_passages(store: Store) -> tuple[int, ...]:
    """The later copies of passages that the sources hold more than once."""
    repeated = np.ones(len(store), dtype=bool)
    _, first = np.unique(np.concatenate([segment.ids() for segment in store.segments]), return_index=True)
    repeated[first] = False
    return tuple(np.flatnonzero(repeated).tolist())


def _write_title_table(store: Store, folder: Path) -> None:
    entries = [segment.title_entries() for segment in store.segments]
    for rows, start in zip(entries, store.starts, strict=False):
        rows[1] += start
    np.save(folder / "titles.npy", sorted_entries(np.concatenate(entries, axis=1)))
