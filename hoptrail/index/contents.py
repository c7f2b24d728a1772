"""A generation's documents: finding them by name, and comparing them with another's."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hoptrail.core.errors import InputError
from hoptrail.core.files import shown
from hoptrail.core.passage import Passage
from hoptrail.index.folder import IndexFolder
from hoptrail.index.hashing import Hashes, hashes, positions
from hoptrail.index.manifest import Manifest
from hoptrail.index.omissions import listed
from hoptrail.index.origins import Field
from hoptrail.index.scanning import as_text, resolved, under
from hoptrail.index.store import Store

Mask = NDArray[np.bool_]
"""One flag for each stored passage."""

LISTED = 20


@dataclass(frozen=True)
class Listing:
    """Some documents, and the names of the first."""

    count: int = 0
    names: tuple[str, ...] = ()

    def __str__(self) -> str:
        return listed(self.names, self.count)


def described(passage: Passage) -> str:
    """Name a passage's document for the user."""
    return f"{passage.title or 'untitled'} ({passage.source})"


@dataclass(frozen=True)
class Contents:
    store: Store
    present: Mask

    @classmethod
    def of(cls, folder: IndexFolder, manifest: Manifest) -> Self:
        present = np.ones(manifest.stored, dtype=bool)
        present[list(manifest.deleted)] = False
        return cls(folder.store(manifest.segments), present)

    @cached_property
    def documents(self) -> Hashes:
        """The hash of each passage's document."""
        return self.store.origins(Field.DOCUMENT)

    def firsts(self, numbers: NDArray[np.intp]) -> NDArray[np.intp]:
        """Select the first passage of each document."""
        return np.sort(numbers[np.unique(self.documents[numbers], return_index=True)[1]])

    def listing(self, passages: Mask) -> Listing:
        firsts = self.firsts(np.flatnonzero(passages & self.present))
        return Listing(len(firsts), tuple(described(self.store[n]) for n in firsts[:LISTED].tolist()))

    def superseded_by(self, other: Store) -> Mask:
        """The passages of the documents that another store has a version of."""
        same = [
            positions(self.store.origins(f), np.sort(other.origins(f))) >= 0
            for f in (Field.DOCUMENT, Field.SLOT)
        ]
        return np.logical_or(*same)

    def absent_from(self, other: Store) -> Mask:
        """The passages of the documents that another store has no version of, even from another place."""
        unmoved = self.superseded_by(other)
        unchanged = positions(self.store.ids(), np.sort(other.ids())) >= 0
        return self.present & ~unmoved & ~np.isin(self.documents, self.documents[unchanged & ~unmoved])

    def named(self, name: str, every_match: bool) -> Mask:
        """The passages of a file or a folder, or of the document with that id, source, title or passage."""
        if not name.strip():
            raise InputError("A name is empty; give a document's path, id, source or title.")
        paths = under([as_text(str(resolved(Path(name))))], self.store.paths().values())
        if (in_files := self.present & self.store.from_files(paths)).any():
            return in_files
        found = (
            self.store.ids() == int(name, 16)
            if re.fullmatch("[0-9a-f]{16}", name)
            else np.zeros_like(in_files)
        )
        for field in (Field.ID, Field.SOURCE, Field.TITLE):
            found |= self.store.origins(field) == hashes([shown(name)])[0]
        matches = self.listing(found)
        if not matches.count:
            raise InputError(
                f"No document has the path, id, source or title {shown(name)}; nothing was removed."
            )
        if matches.count > 1 and not every_match:
            raise InputError(
                f"{name} names {matches.count:,} documents: {matches}. "
                "Name one by its path or id, or pass --all."
            )
        return self.present & np.isin(self.documents, self.documents[found & self.present])
