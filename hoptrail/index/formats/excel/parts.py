"""How the parts of an .xlsx package refer to each other."""

import posixpath
from typing import NamedTuple
from zipfile import ZipFile

from hoptrail.index.formats.xml_parts import Element, parse_part


class Relationship(NamedTuple):
    kind: str
    target: str


class Relationships:
    """The parts and the addresses that one part refers to."""

    def __init__(self, archive: ZipFile, part: str) -> None:
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        self._by_id: dict[str, Relationship] = {}
        for entry in (
            parse_part(archive, listing).iterchildren("{*}*") if listing in archive.NameToInfo else ()
        ):
            target = entry.get("Target")
            if entry.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
            self._by_id[entry.get("Id")] = Relationship(posixpath.basename(entry.get("Type")), target)

    def targets(self, kind: str) -> list[str]:
        return list(dict.fromkeys(found.target for found in self._by_id.values() if found.kind == kind))

    def of(self, element: Element) -> Relationship:
        # The attribute's namespace differs between the strict and the usual edition of the format.
        key = next((value for name, value in element.items() if name.endswith("}id")), "")
        return self._by_id.get(key, Relationship("", ""))
