"""Passages whose sources tell a caller nothing of where the server keeps its files."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import PurePath

from hoptrail.core.files import shown
from hoptrail.core.passage import Passage
from hoptrail.index.corpus import Corpus
from hoptrail.index.folder import IndexFolder
from hoptrail.index.hashing import Hashes
from hoptrail.index.origins import Field
from hoptrail.index.scanning import path_of
from hoptrail.index.store import Store, StoredSegment


def with_relative_sources(corpus: Corpus, folder: IndexFolder) -> Corpus:
    """Return the corpus with each file cited by its path within its source folder, or else by its name."""
    manifest = next(kept for kept in folder.generations() if kept.generation == corpus.generation)
    paths = (shown(path_of(address)) for address in manifest.sources if address.startswith("file:"))
    assert isinstance(corpus.passages, Store)
    store = _RelativeStore(corpus.passages.segments, frozenset(map(PurePath, paths)))
    return replace(corpus, passages=store, private=True)


@dataclass(frozen=True)
class _Files:
    """The file that each passage of a segment came from."""

    by_position: Hashes
    by_hash: dict[int, str]


class _RelativeStore(Store):
    def __init__(self, segments: Sequence[StoredSegment], sources: frozenset[PurePath]) -> None:
        super().__init__(segments)
        self._sources, self._files = sources, cache(self._read_files)

    def __iter__(self) -> Iterator[Passage]:
        return (self[number] for number in range(len(self)))

    def __getitem__(self, number: int) -> Passage:
        passage = super().__getitem__(number)
        if not passage.source or "://" in passage.source:
            return passage
        file = self._file(number)
        # A record may state a source of its own. Names are not compared, as the file may have been renamed.
        if PurePath(passage.source).suffix != file.suffix:
            return passage
        folder = next((folder for folder in reversed(file.parents) if folder in self._sources), file.parent)
        return replace(passage, source=str(file.relative_to(folder)))

    def _file(self, number: int) -> PurePath:
        """Return its absolute path, since the one that was typed may be relative, or go through a link."""
        place = bisect_right(self.starts, number) - 1
        files = self._files(place)
        return PurePath(files.by_hash[int(files.by_position[number - self.starts[place]])])

    def _read_files(self, place: int) -> _Files:
        origins = self.segments[place].origins()
        # A copy, because each mapped file holds a descriptor.
        return _Files(origins.rows[Field.FILE].copy(), origins.paths())
