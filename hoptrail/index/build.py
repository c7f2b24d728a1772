"""Making a new generation of an index: a build from nothing, an addition or a removal."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hoptrail.core.errors import DamagedIndexError, InputError
from hoptrail.core.settings import Settings
from hoptrail.core.tasks import Progress, TaskMap, no_progress, serial_map
from hoptrail.core.text import ANALYZER
from hoptrail.index import engines
from hoptrail.index.contents import Contents
from hoptrail.index.documents import Document
from hoptrail.index.downloads import CORPORA, local
from hoptrail.index.folder import IndexFolder, new_generation_name
from hoptrail.index.manifest import FORMAT, EngineName, Manifest, Segment
from hoptrail.index.outcome import Outcome
from hoptrail.index.parts import PartWriter
from hoptrail.index.pieces import Piece
from hoptrail.index.sources import Intake, check_sources
from hoptrail.runtime.embedder import EMBEDDER, load_embedder

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Builder:
    """Until a change is done, or if it fails, the earlier generation serves."""

    path: Path
    settings: Settings
    dense: bool = True
    progress: Progress = no_progress
    run: TaskMap = serial_map
    engine: EngineName | None = None
    """None keeps the index's own."""
    skip_bad: bool = False
    within: Path | None = None
    """The only folder whose files may be read."""

    def build(self, sources: Sequence[Path]) -> Outcome:
        """Replace the index's contents."""
        intake = self._intake(sources)
        return self._rebuilt(self._pieces(sources, intake), intake, _addresses(sources))

    def build_from(self, documents: Iterable[Document]) -> Outcome:
        return self._rebuilt(documents, Intake(), ())

    def add(self, sources: Sequence[Path]) -> Outcome:
        """Add documents, each in place of any earlier version of it."""
        intake = self._intake(sources)
        with self._changing() as (writer, base):
            engines.check_ready(base.engine, self.settings)
            new = _with_text(writer.parsed(self._pieces(sources, intake), intake), intake)
            before, added = Contents.of(writer.folder, base), writer.folder.store(new)
            replaced = before.superseded_by(added)
            changes: dict[str, Any] = writer.searchable(new, base.engine, base)
            if base.faiss:
                new = writer.embedded(new, base.segments)
                changes["faiss"] = writer.vector_index(new, base)
            changes["sources"] = tuple(dict.fromkeys([*base.sources, *_addresses(sources)]))
            manifest = _successor(writer.folder, base, (*base.segments, *new), replaced, changes)
            writer.folder.publish(manifest)
            writer.journal.close(others_too=False)
            return Outcome(
                manifest,
                intake.problems,
                intake.other_kinds,
                back=before.back_in(added),
                replaced=before.listing(replaced),
                reused_vectors=writer.reused_vectors,
            )

    def remove(self, names: Sequence[str], every_match: bool = False) -> Outcome:
        with self._changing() as (writer, base):
            contents = Contents.of(writer.folder, base)
            doomed = np.logical_or.reduce([contents.named(name, every_match) for name in names])
            manifest = _successor(writer.folder, base, base.segments, doomed, {})
            if not manifest.passages:
                raise InputError(f"That would leave {self.path} empty; delete the folder instead.")
            writer.folder.publish(manifest)
            return Outcome(manifest, gone=contents.listing(doomed))

    def rollback(self, generation: str | None = None) -> Manifest:
        """Serve the generation before this one again, or any other that is kept."""
        with self._changing(whole=False) as (writer, base):
            others = {m.generation: m for m in writer.folder.generations() if m.generation != base.generation}
            if not (target := others.get(generation or base.previous or "")):
                wanted = f"other generation {generation}" if generation else "earlier generation"
                kept = f"; it keeps {', '.join(others)}" if others else ""
                raise InputError(f"{self.path} has no {wanted}{kept}.")
            writer.folder.check(target)
            writer.folder.point_at(target)
            return target

    def _rebuilt(self, items: Iterable[Piece | Document], intake: Intake, sources: Sequence[str]) -> Outcome:
        with self._building() as (writer, serving):
            engine = self.engine or (serving.engine if serving else EngineName.TANTIVY)
            engines.check_ready(engine, self.settings)
            if self.dense and serving:  # a rebuild is of no use without it, so fail before the long part
                load_embedder(self.settings)
            new = _with_text(writer.parsed(items, intake), intake)
            earlier = _if_whole(writer.folder, serving)
            new, listings = _carried_over(writer, earlier, new, intake) if earlier else (new, {})
            manifest = Manifest(
                format=FORMAT,
                generation=new_generation_name(),
                previous=serving.generation if serving else None,
                sources=tuple(sources),
                analyzer=ANALYZER,
                engine=engine,
                segments=new,
                removed=_hidden(writer.folder.store(new).ids(), ()),
                **writer.searchable(new, engine, None),
            )
            if self.dense:
                if serving is None:
                    writer.folder.publish(manifest)
                    log.info("The index can be searched now. Its vectors follow.")
                manifest = _with_vectors(writer, manifest, earlier)
            writer.folder.publish(manifest)
            writer.journal.close(others_too=True)
            return Outcome(
                manifest,
                intake.problems,
                intake.other_kinds,
                **listings,
                resumed=writer.resumed,
                reused_vectors=writer.reused_vectors,
            )

    def _intake(self, sources: Sequence[Path]) -> Intake:
        check_sources([source for source in sources if str(source) not in CORPORA])
        return Intake(self.skip_bad, self.within)

    def _pieces(self, sources: Sequence[Path], intake: Intake) -> Iterator[Piece]:
        """Lazy, so that an index that cannot be built is refused before a download."""
        yield from intake.pieces([local(source, self.settings, self.progress) for source in sources])

    @contextmanager
    def _building(self) -> Iterator[tuple[PartWriter, Manifest | None]]:
        folder = IndexFolder(self.path)
        with folder.building(partial(engines.release, folder, self.settings)) as serving:
            yield PartWriter(folder, self.settings, self.progress, self.run), serving

    @contextmanager
    def _changing(self, whole: bool = True) -> Iterator[tuple[PartWriter, Manifest]]:
        IndexFolder(self.path).pin_current()  # only a build may make an index
        with self._building() as (writer, serving):
            if serving is None:
                raise DamagedIndexError(self.path, "its manifest cannot be read")
            if whole:
                writer.folder.check(serving)
            yield writer, serving


def _addresses(sources: Sequence[Path]) -> tuple[str, ...]:
    return tuple(source.resolve().as_uri() if source.exists() else str(source) for source in sources)


def _with_text(segments: tuple[Segment, ...], intake: Intake) -> tuple[Segment, ...]:
    if not any(segment.count for segment in segments):
        cause = f" {intake.problems[0]}" if intake.problems else ""
        raise InputError(f"The sources hold no text; there is nothing to index.{cause}")
    return segments


def _if_whole(folder: IndexFolder, serving: Manifest | None) -> Manifest | None:
    if serving and any(folder.damage(serving.segment_parts)):
        log.warning("The earlier index is damaged, so nothing of it can be kept or listed.")
        return None
    return serving


def _carried_over(
    writer: PartWriter, earlier: Manifest, new: tuple[Segment, ...], intake: Intake
) -> tuple[tuple[Segment, ...], dict[str, Any]]:
    """The segments with what could not be read again, and the outcome's listings."""
    before, fresh = Contents.of(writer.folder, earlier), writer.folder.store(new)
    absent = before.absent_from(fresh)
    unread = absent & before.store.from_files([problem.file.absolute for problem in intake.problems])
    listings = {"kept": before.listing(unread), "gone": before.listing(absent & ~unread)}
    return (*new, *writer.copied(before.store, unread)), listings | {"back": before.back_in(fresh)}


def _with_vectors(writer: PartWriter, lexical: Manifest, earlier: Manifest | None) -> Manifest:
    known = earlier.segments if earlier and earlier.embedder == EMBEDDER else ()
    segments = writer.embedded(lexical.segments, known)
    changes = {"generation": new_generation_name(), "segments": segments, "embedder": EMBEDDER}
    return lexical.model_copy(update=changes | {"faiss": writer.vector_index(segments, None)})


def _successor(
    folder: IndexFolder,
    base: Manifest,
    segments: tuple[Segment, ...],
    doomed: NDArray[np.bool_],
    changes: dict[str, Any],
) -> Manifest:
    deleted = tuple(sorted({*base.deleted, *np.flatnonzero(doomed).tolist()}))
    numbers = {
        "segments": segments,
        "deleted": deleted,
        "removed": _hidden(folder.store(segments).ids(), deleted),
    }
    names = {"generation": new_generation_name(), "previous": base.generation}
    return base.model_copy(update=changes | numbers | names)


def _hidden(ids: NDArray[np.uint64], deleted: Sequence[int]) -> tuple[int, ...]:
    """The deleted passages, and the later copies of any other that is stored more than once."""
    hidden, live = np.ones(len(ids), dtype=bool), np.delete(np.arange(len(ids)), list(deleted))
    hidden[live[np.unique(ids[live], return_index=True)[1]]] = False
    return tuple(np.flatnonzero(hidden).tolist())
