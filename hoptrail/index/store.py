"""The passage store: immutable segments of compressed records, mapped from disk."""

import bisect
import json
import mmap
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hoptrail.core.errors import DamagedIndexError
from hoptrail.core.passage import Link, Passage, TableRow
from hoptrail.index.hashing import Hashes, array_bytes, hashes
from hoptrail.index.origins import Field, Origins
from hoptrail.index.titles import title_entries

# Each mapped file holds a descriptor, and a process is often allowed only 1,024.
_MAPPED_SEGMENTS = 160
_NO_HASHES = np.empty(0, "<u8")
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def segment_files(passages: Sequence[Passage], origins: Origins, redirects: Hashes) -> dict[str, bytes]:
    ids = np.array([int(passage.id, 16) for passage in passages], dtype="<u8")
    return stored_files(list(map(_encode, passages)), ids, title_entries(passages), origins, redirects)


def stored_files(
    records: Sequence[bytes], ids: Hashes, titles: Hashes, origins: Origins, redirects: Hashes
) -> dict[str, bytes]:
    return origins.stored() | {
        "passages.bin": b"".join(records),
        "offsets.npy": array_bytes(np.array([0, *accumulate(map(len, records))], dtype="<u8")),
        "ids.npy": array_bytes(ids),
        "titles.npy": array_bytes(titles),
        "redirects.npy": array_bytes(redirects),
    }


@dataclass(frozen=True)
class Packed:
    """A segment's passages, in a form that can be sent to another process."""

    index: Path
    records: bytes | mmap.mmap
    offsets: Hashes

    def __iter__(self) -> Iterator[Passage]:
        return (self[position] for position in range(len(self.offsets) - 1))

    def record(self, position: int) -> bytes:
        return self.records[self.offsets[position] : self.offsets[position + 1]]

    def __getitem__(self, position: int) -> Passage:
        try:
            return _decode(self.record(position))
        except zlib.error:  # every record carries zlib's checksum
            raise DamagedIndexError(self.index, "a stored passage has changed") from None


@dataclass(frozen=True)
class StoredSegment:
    folder: Path
    count: int

    def packed(self) -> Packed:
        return Packed(
            self.folder.parents[1], (self.folder / "passages.bin").read_bytes(), self._array("offsets")
        )

    def mapped(self) -> Packed:
        with (self.folder / "passages.bin").open("rb") as file:
            records = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return Packed(
            self.folder.parents[1], records, np.asarray(np.load(self.folder / "offsets.npy", mmap_mode="r"))
        )

    def ids(self) -> Hashes:
        return self._array("ids")

    def title_entries(self) -> Hashes:
        return self._array("titles")

    def redirects(self) -> Hashes:
        """Return three rows of hashes: names, their targets, and their files, which format 1 has as 0."""
        rows = self._array("redirects")
        return np.pad(rows, ((0, 3 - len(rows)), (0, 0)))

    def origins(self) -> Origins:
        return Origins.read(self.folder)

    def _array(self, name: str) -> NDArray[Any]:
        return np.asarray(np.load(self.folder / f"{name}.npy"))


class Store:
    """Segments end to end. A passage's place in that order is its number in BM25 and FAISS too."""

    def __init__(self, segments: Sequence[StoredSegment]) -> None:
        self.segments = segments
        self.starts = [0, *accumulate(segment.count for segment in segments)]
        self._mapped = lru_cache(_MAPPED_SEGMENTS)(lambda place: segments[place].mapped())

    def __len__(self) -> int:
        return self.starts[-1]

    def __iter__(self) -> Iterator[Passage]:
        return (passage for segment in self.segments for passage in segment.packed())

    def __getitem__(self, number: int) -> Passage:
        place = bisect.bisect_right(self.starts, number) - 1
        return self._mapped(place)[number - self.starts[place]]

    def ids(self) -> Hashes:
        return np.concatenate([_NO_HASHES, *(segment.ids() for segment in self.segments)])

    def numbers(self, id: str) -> list[int]:
        """Those of the passages with an id."""
        found = (np.flatnonzero(segment.ids() == int(id, 16)).tolist() for segment in self.segments)
        return [start + place for start, places in zip(self.starts, found, strict=False) for place in places]

    def origins(self, field: Field) -> Hashes:
        rows = (np.array(Origins.read_rows(segment.folder)[field]) for segment in self.segments)
        return np.concatenate([_NO_HASHES, *rows])

    def paths(self) -> dict[int, str]:
        """Return the absolute paths of the passages' files, by their hashes."""
        return {key: path for segment in self.segments for key, path in segment.origins().paths().items()}

    def from_files(self, paths: Iterable[str]) -> NDArray[np.bool_]:
        """Tell which passages came from some files."""
        return np.isin(self.origins(Field.FILE), hashes(paths))


def _encode(p: Passage) -> bytes:
    links = [(link.target, link.anchor) for link in p.links]
    row = p.row and (p.row.table, p.row.number, p.row.rows, p.row.cells)
    fields = [p.id, p.title, p.text, p.sentences, p.source, p.section, p.page, p.aliases, links]
    return zlib.compress(_to_json([*fields, p.context, p.date, p.subject, row]).encode(), 1)


def _decode(record: bytes) -> Passage:
    id, title, text, sentences, source, section, page, aliases, links, *more = json.loads(
        zlib.decompress(record)
    )
    context, date, subject, row = more or ((), None, _format_1_subject(text, section, aliases), None)
    return Passage(
        id,
        title,
        text,
        tuple((start, end) for start, end in sentences),
        source,
        section,
        page,
        tuple(aliases),
        tuple(Link(*link) for link in links),
        tuple(context),
        date,
        subject,
        row and TableRow(row[0], row[1], row[2], tuple((header, cell) for header, cell in row[3])),
    )


def _format_1_subject(text: str, section: str | None, aliases: Sequence[str]) -> str | None:
    """Format 1 has the name of a row or a section only as the passage's last alias."""
    name = aliases[-1] if aliases else ""
    return name if name and ((section or "").endswith(name) or f": {name};" in f"{text};") else None
