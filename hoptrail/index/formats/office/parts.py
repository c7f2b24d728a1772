"""The XML parts of an Office Open XML package, and the relationships between them.

Names lose their namespaces, so that files in the strict and the transitional form read alike.
"""

import posixpath
from collections.abc import Iterator
from functools import cached_property, lru_cache
from io import BytesIO
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from hoptrail.core.errors import InputError
from hoptrail.index.formats.packages import package

MAX_DEPTH = 200


class Relationship(NamedTuple):
    kind: str
    target: str
    external: bool


class Part:
    """One file in a package. A part that the package lacks is empty."""

    def __init__(self, archive: ZipFile, name: str, opened: dict[str, "Part"]) -> None:
        self._archive, self._name, self._opened = archive, name, opened
        self.was_read = False

    @cached_property
    def root(self) -> Element:
        try:
            return _parsed(self._archive.read(self._name))
        except KeyError:
            return Element("")

    def related(self, identifier: str | None) -> "Part":
        """Return the part that an `r:id` attribute names."""
        relationship = self._relationships.get(identifier or "")
        target = unquote(relationship.target) if relationship and not relationship.external else ""
        return self._open(posixpath.join("/", posixpath.dirname(self._name), target))

    def of_kind(self, kind: str) -> "Part":
        """Return the first related part of a kind, such as "styles"."""
        return self.related(next((key for key, r in self._relationships.items() if r.kind == kind), None))

    def href(self, identifier: str | None) -> str:
        """Return the address of a link that leaves the package, or else an empty string."""
        relationship = self._relationships.get(identifier or "")
        return relationship.target if relationship and relationship.external else ""

    @cached_property
    def _relationships(self) -> dict[str, Relationship]:
        folder, name = posixpath.split(self._name)
        return {
            entry.attrib["Id"]: Relationship(
                entry.attrib["Type"].rpartition("/")[2],
                entry.get("Target", ""),
                entry.get("TargetMode") == "External",
            )
            for entry in self._open(posixpath.join(folder, "_rels", f"{name}.rels")).root
        }

    def _open(self, path: str) -> "Part":
        name = posixpath.normpath(path).lstrip("/")
        return self._opened.setdefault(name, Part(self._archive, name, self._opened))


def main_part(data: bytes, tag: str) -> Part:
    """Open a package whose main part must be a `tag`: a "document" or a "presentation"."""
    part = Part(ZipFile(package(data)), "", {}).of_kind("officeDocument")
    if part.root.tag != tag:
        raise InputError(f"it is damaged, or not what its name says (it holds no {tag})")
    return part


def value(element: Element, path: str, default: str = "") -> str:
    """Return the `val` of the property at `path`. One that has no `val` is a switch that is on."""
    found = element.find(path)
    return default if found is None else found.get("val", "1")


def is_on(setting: str | None) -> bool:
    return setting not in (None, "", "0", "false", "off")


def integer(setting: str | None, default: int = 0) -> int:
    try:
        return int(float(setting or ""))
    except (ValueError, OverflowError):
        return default


def outermost(element: Element, *tags: str) -> Iterator[Element]:
    """Yield the descendants with one of these tags, through any wrappers, without looking inside them."""
    for child in element:
        if child.tag in tags:
            yield child
        elif len(child):
            yield from outermost(child, *tags)


def _parsed(xml: bytes) -> Element:
    depth = 0
    for event, element in iterparse(BytesIO(xml), ("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > MAX_DEPTH:
            raise InputError(f"its content is nested more than {MAX_DEPTH} deep; simplify it")
        if event == "end":
            element.tag = _local(element.tag)
            element.attrib = {_local(name): setting for name, setting in element.items()}
            if element.tag == "AlternateContent":
                # Each branch holds the same content. Only the fallback has an emoji as text.
                element[:] = element[-1:] if element.find("Choice/symEx") is not None else element[:1]
    root: Element = element
    return root


@lru_cache(maxsize=4096)
def _local(name: str) -> str:
    namespace, _, local = name.rpartition("}")
    return f"r:{local}" if "officeDocument" in namespace and namespace.endswith("/relationships") else local
