"""Putting a generation together: from nothing, or as the successor of another."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from hoptrail.core.text import ANALYZER
from hoptrail.index.compaction import MOST_DELETED, Copier
from hoptrail.index.contents import Contents, Mask
from hoptrail.index.folder import new_generation_name
from hoptrail.index.hashing import hashes
from hoptrail.index.ledger import Ledger
from hoptrail.index.manifest import FORMAT, EngineName, Manifest, Segment
from hoptrail.index.origins import Field
from hoptrail.index.parts import PartWriter
from hoptrail.index.scanning import Layout
from hoptrail.index.store import Store

# So many vectors take a fraction of a millisecond to search, and writing FAISS again takes far longer.
_MOST_OUTSIDE_FAISS = 2000


def first(
    writer: PartWriter, segments: Sequence[Segment], ledger: Ledger, engine: EngineName, previous: str | None
) -> Manifest:
    """Make a generation without vectors that shares nothing with another."""
    segments = [segment.model_copy(update={"vectors": None}) for segment in segments]
    return Manifest(
        analyzer=ANALYZER,
        engine=engine,
        **writer.searchable(segments, engine, None),
        **_recorded(writer, segments, (), ledger, previous),
    )


def with_vectors(writer: PartWriter, lexical: Manifest, earlier: Manifest | None, embedder: str) -> Manifest:
    segments = writer.embedded(lexical.segments, earlier, embedder)
    changes = {"generation": new_generation_name(), "segments": segments, "embedder": embedder}
    return lexical.model_copy(update=changes | {"faiss": writer.vector_index(segments, None)})


def successor(
    writer: PartWriter,
    base: Manifest,
    ledger: Ledger,
    doomed: Mask,
    doomed_files: Iterable[str],
    new: Sequence[Segment] = (),
    may_compact: bool = True,
) -> Manifest:
    """Make a generation without some passages and the redirects of some files, and with new segments."""
    folder, added = writer.folder, sum(segment.count for segment in new)
    present = Contents.of(folder, base).present & ~doomed
    if base.embedder:
        new = writer.embedded(new, base, base.embedder)
    # Format 1 does not say which file a redirect is from, so they go when all its files have been read again.
    is_all_read = not ledger.made and all(source.kind != "fixed" for source in ledger.sources)
    copier = Copier(folder, np.append(hashes(doomed_files), np.zeros(int(is_all_read), "<u8")))
    is_wasteful = may_compact and (~present).sum() > MOST_DELETED * (base.stored + added)
    if (added or present.any()) and (is_wasteful or copier.drops_redirects(base.segments)):
        segments = Copier(folder).joined([*copier.compacted(base.segments, present), *new])
        parts, deleted = _written_afresh(writer, base, segments), []
    else:
        parts, deleted = _extended(writer, base, new), np.flatnonzero(~present).tolist()
        segments = Copier(folder).joined([*base.segments, *new])
    return base.model_copy(update=parts | _recorded(writer, segments, deleted, ledger, base.generation))


def _written_afresh(writer: PartWriter, base: Manifest, segments: Sequence[Segment]) -> dict[str, Any]:
    vectors = {"faiss": writer.vector_index(segments, None), "faiss_lacks": 0} if base.faiss else {}
    return writer.searchable(segments, base.engine, None) | vectors


def _extended(writer: PartWriter, base: Manifest, new: Sequence[Segment]) -> dict[str, Any]:
    if not new:
        return {}
    writer.folder.check_parts([base.titles])
    parts = writer.searchable(new, base.engine, base)
    if not base.faiss:
        return parts
    lacking = base.faiss_lacks + sum(segment.count for segment in new)
    if lacking <= _MOST_OUTSIDE_FAISS:
        return parts | {"faiss_lacks": lacking}
    return parts | {"faiss": writer.vector_index(new, base), "faiss_lacks": 0}


def _recorded(
    writer: PartWriter,
    segments: Sequence[Segment],
    deleted: Sequence[int],
    ledger: Ledger,
    previous: str | None,
) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "generation": new_generation_name(),
        "previous": previous,
        "sources": ledger.addresses,
        "segments": tuple(segments),
        "deleted": tuple(deleted),
        "removed": _hidden(writer.folder.store(segments), deleted, Layout(ledger.sources)),
        "ledger": ledger.write(writer.folder),
    }


def _hidden(store: Store, deleted: Sequence[int], layout: Layout) -> tuple[int, ...]:
    """List the deleted passages, and all copies of any other but the one that a build would read first."""
    ids = store.ids()
    ids, live = np.delete(ids, deleted), np.delete(np.arange(len(ids)), deleted)
    ordered = np.sort(ids)
    is_copy = np.isin(ids, ordered[1:][ordered[1:] == ordered[:-1]])
    if not is_copy.any():
        return tuple(deleted)
    copies, paths = live[is_copy], store.paths()
    files, file_of = np.unique(store.origins(Field.FILE)[copies], return_inverse=True)
    ranks = np.argsort(sorted(range(len(files)), key=lambda place: layout.order(paths[int(files[place])])))
    order = np.argsort(ranks[file_of], kind="stable")
    firsts = np.unique(ids[is_copy][order], return_index=True)[1]
    return tuple(sorted([*deleted, *np.delete(copies[order], firsts).tolist()]))
