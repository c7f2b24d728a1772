"""The XML parts of an Office Open XML package, and the relationships between them.

Names lose their namespaces, so that files in the strict and the transitional form read alike.
"""

import posixpath
from collections.abc import Container, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from zipfile import ZipFile

from hoptrail.core.errors import InputError
from hoptrail.index.formats.packages import open_package, part_name, xml_parser

MAX_DEPTH = 200
_CHUNK_BYTES = 2**16


class Relationship(NamedTuple):
    kind: str = ""
    target: str = ""
    external: bool = False


class Part:
    """One file in a package. A part that the package lacks is empty."""

    def __init__(self, archive: ZipFile, name: str, opened: dict[str, "Part"]) -> None:
        self._archive, self._name, self._opened = archive, name, opened
        self.was_read = False

    @cached_property
    def root(self) -> Element:
        return next(self._parsed({""}), Element(""))

    def stream(self, *paths: str) -> Iterator[Element]:
        """Yield the elements named "tag" or "parent/tag", and free each one after its turn."""
        for element in self._parsed(set(paths)):
            yield element
            element.clear()

    def relationship(self, identifier: str | None) -> Relationship:
        """Return the relationship that an `r:id` attribute names."""
        return self._relationships.get(identifier or "", Relationship())

    def related(self, identifier: str | None) -> "Part":
        _, target, external = self.relationship(identifier)
        return self._open("" if external else target)

    def all_of_kind(self, kind: str) -> list["Part"]:
        """Return the related parts of a kind, such as "table"."""
        return list(dict.fromkeys(self.related(k) for k, r in self._relationships.items() if r.kind == kind))

    def of_kind(self, kind: str) -> "Part":
        return next(iter(self.all_of_kind(kind)), self._open(""))

    def href(self, identifier: str | None) -> str:
        """Return the address of a link that leaves the package, or else an empty string."""
        _, target, external = self.relationship(identifier)
        return target if external else ""

    @cached_property
    def _relationships(self) -> dict[str, Relationship]:
        return {
            entry.attrib["Id"]: Relationship(
                posixpath.basename(entry.attrib["Type"]),
                entry.get("Target", ""),
                entry.get("TargetMode") == "External",
            )
            for entry in self._open(f"_rels/{posixpath.basename(self._name)}.rels").root
        }

    def _open(self, href: str) -> "Part":
        name = part_name(self._name, href)
        return self._opened.setdefault(name, Part(self._archive, name, self._opened))

    def _parsed(self, paths: Container[str]) -> Iterator[Element]:
        if self._name not in self._archive.NameToInfo:
            return
        builder = _Builder(paths)
        # Excel leaves the line breaks of its VML drawings unclosed, as in HTML.
        parser = xml_parser(target=builder, recover=self._name.endswith(".vml"))
        with self._archive.open(self._name) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                parser.feed(chunk)
                yield from builder.take()
        parser.close()
        yield from builder.take()


class _Builder:
    """It builds a tree without namespaces, and sets aside the elements at some paths. The root's is ""."""

    def __init__(self, paths: Container[str]) -> None:
        self._paths, self._tree = paths, TreeBuilder()
        self._open: list[str] = []
        self._found: list[Element] = []
        self.data = self._tree.data

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._open) >= MAX_DEPTH:
            raise InputError(f"its content is nested more than {MAX_DEPTH} deep; simplify it")
        self._open.append(_local(tag))
        # A parser that resolves no entities passes each ampersand of an attribute as a reference.
        settings = {_local(name): setting.replace("&#38;", "&") for name, setting in attributes.items()}
        self._tree.start(self._open[-1], settings)

    def end(self, _: str) -> None:
        tag = self._open.pop()
        element = self._tree.end(tag)
        if tag == "AlternateContent":
            # Each branch holds the same content. Only the fallback has an emoji as text.
            element[:] = element[-1:] if element.find("Choice/symEx") is not None else element[:1]
        if tag in self._paths or (f"{self._open[-1]}/{tag}" if self._open else "") in self._paths:
            self._found.append(element)

    def close(self) -> None:
        """The parser calls this at the end."""

    def take(self) -> list[Element]:
        found, self._found = self._found, []
        return found


def main_part(data: bytes, tag: str) -> Part:
    """Open a package whose main part must be a `tag`: a "document", a "presentation" or a "workbook"."""
    part = Part(open_package(data), "", {}).of_kind("officeDocument")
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


@lru_cache(maxsize=4096)
def _local(name: str) -> str:
    namespace, _, local = name.rpartition("}")
    return f"r:{local}" if "officeDocument" in namespace and namespace.endswith("/relationships") else local
