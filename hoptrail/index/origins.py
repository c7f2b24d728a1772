"""Where each stored passage came from, so that a document can be replaced, kept or removed as a whole."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hoptrail.core.passage import Passage
from hoptrail.index.documents import Document
from hoptrail.index.formats.file import File
from hoptrail.index.hashing import array_bytes, hashed, hashes

_ROWS, _FILES = "origins.npy", "files.json"


class Field(IntEnum):
    FILE = 0
    DOCUMENT = 1
    SLOT = 2
    """Its place in its file. A later document in the same slot is another version of it."""
    ID = 3
    TITLE = 4
    SOURCE = 5


Mark = tuple[str, str, str, str, str, str]


@dataclass(frozen=True)
class Origins:
    files: Sequence[str]
    """Absolute paths."""
    rows: NDArray[np.uint64]
    """A row of hashes for each `Field`, and a column for each passage."""

    @classmethod
    def of(cls, marks: Sequence[Mark]) -> Self:
        rows = hashes([mark[field] for field in Field for mark in marks]).reshape(len(Field), -1)
        return cls(list(dict.fromkeys(mark[Field.FILE] for mark in marks)), rows)

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(json.loads((folder / _FILES).read_bytes()), cls.read_rows(folder))

    @staticmethod
    def read_rows(folder: Path) -> NDArray[np.uint64]:
        rows: NDArray[np.uint64] = np.load(folder / _ROWS, mmap_mode="r")
        return rows

    @classmethod
    def joined(cls, some: Sequence["Origins"], renamed: Mapping[str, str]) -> Self:
        """Lay origins end to end, without the files that have no passage, and with some files' new paths."""
        rows = np.concatenate([origins.rows for origins in some], axis=1)
        files = list(dict.fromkeys(file for origins in some for file in origins.files))
        used = np.isin(hashes(files), rows[Field.FILE])
        files = [file for file, is_used in zip(files, used, strict=True) if is_used]
        before = rows.copy()
        for old in filter(renamed.__contains__, files):
            rows[: Field.ID][before[: Field.ID] == hashed(old)] = hashed(renamed[old])
        return cls([renamed.get(file, file) for file in files], rows)

    def paths(self) -> dict[int, str]:
        """Return the files' absolute paths, by their hashes."""
        return dict(zip(hashes(self.files).tolist(), self.files, strict=True))

    def stored(self) -> dict[str, bytes]:
        return {_ROWS: array_bytes(self.rows), _FILES: json.dumps(self.files).encode()}


def mark(document: Document, file: File | None, first: Passage) -> Mark:
    """A document that is a whole file is known by the file's path. Any other is known within its file."""
    path, id, title = file.absolute if file else "", document.id or "", document.title
    if file and document.key == file.key:
        return path, path, path, id, title, document.source or ""
    identity = f"{path}\0{id}\0{title}" if id else f"{path}\0{first.id}"
    return path, identity, f"{path}\0{id or title or first.id}", id, title, document.source or ""
