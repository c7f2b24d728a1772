"""The passage store: immutable segments of compressed records, mapped from disk."""

import bisect
import json
import mmap
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hoptrail.core.errors import DamagedIndexError
from hoptrail.core.passage import Link, Passage
from hoptrail.index.titles import title_entries


def write_segment(passages: Sequence[Passage], folder: Path) -> None:
    records = list(map(_encode, passages))
    (folder / "passages.bin").write_bytes(b"".join(records))
    np.save(folder / "offsets.npy", np.array([0, *accumulate(map(len, records))], dtype="<u8"))
    np.save(folder / "ids.npy", np.array([int(passage.id, 16) for passage in passages], dtype="<u8"))
    np.save(folder / "titles.npy", title_entries(passages))


class StoredSegment:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._offsets = np.asarray(np.load(folder / "offsets.npy", mmap_mode="r"))
        with (folder / "passages.bin").open("rb") as file:
            self._records = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __iter__(self) -> Iterator[Passage]:
        return (self[position] for position in range(len(self)))

    def __getitem__(self, position: int) -> Passage:
        try:
            return _decode(self._records[self._offsets[position] : self._offsets[position + 1]])
        except zlib.error:  # every record carries zlib's checksum
            raise DamagedIndexError(self._folder.parents[1], f"a passage in {self._folder.name}") from None

    def ids(self) -> NDArray[np.uint64]:
        return np.asarray(np.load(self._folder / "ids.npy"))

    def title_entries(self) -> NDArray[np.uint64]:
        return np.asarray(np.load(self._folder / "titles.npy"))


class Store:
    """Segments end to end. A passage's place in that order is its number in BM25 and FAISS too."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self.segments = [StoredSegment(folder) for folder in folders]
        self.starts = [0, *accumulate(map(len, self.segments))]

    def __len__(self) -> int:
        return self.starts[-1]

    def __iter__(self) -> Iterator[Passage]:
        return (passage for segment in self.segments for passage in segment)

    def __getitem__(self, number: int) -> Passage:
        segment = bisect.bisect_right(self.starts, number) - 1
        return self.segments[segment][number - self.starts[segment]]


def _encode(p: Passage) -> bytes:
    links = [(link.target, link.anchor) for link in p.links]
    fields = [p.id, p.title, p.text, p.sentences, p.source, p.section, p.page, p.aliases, links]
    return zlib.compress(json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode(), 1)


def _decode(record: bytes) -> Passage:
    id, title, text, sentences, source, section, page, aliases, links = json.loads(zlib.decompress(record))
    spans = tuple((start, end) for start, end in sentences)
    return Passage(
        id, title, text, spans, source, section, page, tuple(aliases), tuple(Link(*k) for k in links)
    )
