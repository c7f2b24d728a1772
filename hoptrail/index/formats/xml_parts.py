"""The XML parts of a package, parsed without resolving entities."""

from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

Element = Any
"""An element of lxml, which is imported only when a file needs it."""


def parse_part(archive: ZipFile, name: str, recover: bool = False) -> Element:
    from lxml import etree

    with archive.open(name) as stream:
        return etree.parse(stream, etree.XMLParser(resolve_entities=False, recover=recover)).getroot()


def stream_part(archive: ZipFile, name: str, *tags: str) -> Iterator[Element]:
    """Yield the elements with these names in any namespace, and free each one after its turn."""
    from lxml import etree

    with archive.open(name) as stream:
        for _, element in etree.iterparse(
            stream, tag=[f"{{*}}{tag}" for tag in tags], resolve_entities=False
        ):
            yield element
            element.clear()


def local_name(element: Element) -> str:
    """Return an element's name without its namespace, or nothing for a comment or an entity."""
    tag = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""
