"""Where each stored passage came from, so that a document can be replaced, kept or removed as a whole."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hoptrail.core.passage import Passage
from hoptrail.index.documents import Document
from hoptrail.index.formats.file import File
from hoptrail.index.hashing import array_bytes, hashes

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
    def read(cls, folder: Path, passages: Callable[[], Iterable[Passage]]) -> Self:
        """A segment need not have them. Then its passages' titles and sources say what can be known."""
        if (folder / _ROWS).exists():
            return cls(json.loads((folder / _FILES).read_bytes()), np.load(folder / _ROWS, mmap_mode="r"))
        return cls.of([_inferred(passage) for passage in passages()])

    def stored(self) -> dict[str, bytes]:
        return {_ROWS: array_bytes(self.rows), _FILES: json.dumps(self.files).encode()}

    def files_under(self, places: Iterable[str]) -> list[str]:
        """Those that are one of the places, or are inside one."""
        folders = tuple(f"{place.rstrip('/')}/" for place in places)
        return [file for file in self.files if f"{file}/".startswith(folders)]


def mark(document: Document, file: File | None, first: Passage) -> Mark:
    """A record with both an id and a title is the same document in whichever file it comes."""
    path, id, title = file.absolute if file else "", document.id or "", document.title
    slot = path if file and document.key == file.key else f"{path}\0{id or title or first.id}"
    identity = f"{id}\0{title}" if id and title else slot if id or slot == path else f"{path}\0{first.id}"
    return path, identity, slot, id, title, document.source or ""


def _inferred(passage: Passage) -> Mark:
    source = passage.source or ""
    path = "" if "://" in source or not source else str(Path(source).resolve())
    whole = Path(path).suffix.lower() in (".txt", ".md", ".markdown")
    slot = path if whole else f"{path}\0{passage.title or passage.id}"
    return path, slot, slot, "", passage.title, source
