"""A file as its reader knows it. Readers never open it, so they can run on another machine."""

import unicodedata
from dataclasses import dataclass
from pathlib import PurePath


@dataclass(frozen=True, slots=True)
class File:
    name: str
    """As the user would type it, for citations and errors."""
    absolute: str
    key: str
    """Its place in its source, which stays the same when that is moved."""
    named: bool
    """Whether the user named it, and not only its folder."""
    place: str = ""
    """Its path within its source folder, such as "Acme/lease.txt", or its name if it is a source itself."""

    @property
    def title(self) -> str:
        return unicodedata.normalize("NFC", PurePath(self.name).stem).replace("_", " ")
