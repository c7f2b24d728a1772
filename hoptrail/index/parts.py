"""Writing the parts of a generation, for a build from nothing and for an addition alike."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from hoptrail.core.settings import Settings
from hoptrail.core.tasks import Progress, TaskMap, tracked
from hoptrail.index import engines, segments
from hoptrail.index.bm25 import Analyzed
from hoptrail.index.documents import Document
from hoptrail.index.embedding import Embedding, reusable
from hoptrail.index.folder import IndexFolder
from hoptrail.index.journal import Entry, Journal
from hoptrail.index.ledger import Marks
from hoptrail.index.manifest import EngineName, Manifest, Part, Segment
from hoptrail.index.origins import Field
from hoptrail.index.pieces import Piece
from hoptrail.index.sources import Intake
from hoptrail.index.store import Store
from hoptrail.index.titles import TitleTable, redirected, sorted_entries
from hoptrail.index.vectors import VectorIndex, read_vectors
from hoptrail.runtime.threads import model_threads


@dataclass
class PartWriter:
    folder: IndexFolder
    settings: Settings
    progress: Progress
    run: TaskMap
    resumed: int = field(default=0, init=False)
    """Passages that an unfinished build had already stored."""
    reused_vectors: int = field(default=0, init=False)

    @cached_property
    def journal(self) -> Journal:
        return Journal(self.folder)

    def parsed(
        self, items: Iterable[Piece | Document], intake: Intake, removed: Mapping[str, Marks]
    ) -> tuple[Segment, ...]:
        journal, waiting = self.journal, deque[tuple[str, Entry | None]]()

        def unfinished() -> Iterator[segments.Batch]:
            for batch in segments.batches(items):
                key = segments.fingerprint(batch, removed)
                waiting.append((key, done := journal.find(key)))
                yield () if done else batch

        written: list[Segment] = []
        for parsed in self.run(partial(segments.parse, removed), unfinished()):
            key, entry = waiting.popleft()
            for problem in entry.problems if entry else parsed.problems:
                intake.note(problem)
            intake.omissions += entry.omissions if entry else parsed.omissions
            self.resumed += entry.count if entry else 0
            if parsed.files:
                part = self.folder.write_files("passages", parsed.files)
                entry = Entry(
                    part=part, count=parsed.count, problems=parsed.problems, omissions=parsed.omissions
                )
                journal.record(key, entry)
            written += [Segment(count=entry.count, passages=entry.part)] if entry else []
            self.progress("Reading passages", sum(segment.count for segment in written), None)
        return tuple(written)

    def searchable(self, new: Sequence[Segment], engine: EngineName, base: Manifest | None) -> dict[str, Any]:
        """The lexical parts for `base`'s segments and then the new ones, by their fields in a manifest."""
        first, store = base.stored if base else 0, self.folder.store(new)

        def passages(stage: str) -> Iterator[Analyzed]:
            analyzed = self.run(segments.analyze, (segment.packed() for segment in store.segments))
            return tracked(
                (passage for batch in analyzed for passage in batch), self.progress, stage, len(store)
            )

        write = partial(engines.write, self.folder, self.settings, first)
        parts = {
            "bm25": write(EngineName.TANTIVY, passages("Indexing passages"), base.bm25 if base else None)
        }
        if engine is not EngineName.TANTIVY:
            parts["engine_part"] = write(
                engine, passages(f"Indexing in {engine}"), base.engine_part if base else None
            )
        whole = self.folder.store([*(base.segments if base else ()), *new])
        return parts | {"titles": self.folder.write_part("titles", partial(self._write_titles, whole, base))}

    def embedded(
        self, new: Sequence[Segment], earlier: Manifest | None, embedder: str
    ) -> tuple[Segment, ...]:
        """Only the texts that an earlier generation has no vector for are embedded."""
        embedding = Embedding(self.journal, embedder, reusable(earlier, embedder), self.progress)
        written = embedding.segments(new, self.settings, self.run)
        self.reused_vectors += embedding.reused
        return written

    def vector_index(self, new: Sequence[Segment], base: Manifest | None) -> Part:
        self.progress("Building the vector index", 0, 1)
        every = [*(base.segments if base else ()), *new]
        folders = [self.folder.place(segment.vectors) for segment in every if segment.vectors]
        earlier = self.folder.place(base.faiss) if base and base.faiss else None
        index = VectorIndex.build(lambda: map(read_vectors, folders), model_threads(self.settings), earlier)
        part = self.folder.write_part("faiss", index.save)
        self.progress("Building the vector index", 1, 1)
        return part

    def _write_titles(self, store: Store, base: Manifest | None, folder: Path) -> None:
        kept = len(base.segments) if base else 0
        entries = [TitleTable.read(self.folder.place(base.titles))] if base else []
        for segment, start in zip(store.segments[kept:], store.starts[kept:], strict=False):
            entries.append(segment.title_entries() + np.array([[0], [start]], dtype="<u8"))
        redirects = [segment.redirects()[:2] for segment in store.segments]
        if any(found.size for found in redirects):
            titles, first = store.origins(Field.TITLE), store.starts[kept]
            entries.append(redirected(redirects[:kept], titles[first:], first))
            entries.append(redirected(redirects[kept:], titles, 0))
        np.save(folder / "titles.npy", sorted_entries(np.concatenate(entries, axis=1)))
