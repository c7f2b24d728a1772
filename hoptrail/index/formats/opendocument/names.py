"""OpenDocument's elements and attributes, by the names that its specification gives them."""

from collections.abc import Iterator
from functools import cache

from hoptrail.index.formats.packages import Element

_NAMESPACES = {
    "xlink": "http://www.w3.org/1999/xlink",
    "xml": "http://www.w3.org/XML/1998/namespace",
    "calcext": "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0",
    "field": "urn:openoffice:names:experimental:ooo-ms-interop:xmlns:field:1.0",
    "draw": "urn:oasis:names:tc:opendocument:xmlns:drawing:1.0",
    "number": "urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0",
}


@cache
def _qualified(name: str) -> str:
    prefix, local = name.split(":")
    namespace = _NAMESPACES.get(prefix, f"urn:oasis:names:tc:opendocument:xmlns:{prefix}:1.0")
    return f"{{{namespace}}}{local}"


def attribute(element: Element, name: str, default: str = "") -> str:
    return str(element.get(_qualified(name), default))


def count(element: Element, name: str, default: int = 1) -> int:
    value = attribute(element, name)
    return int(value) if value.isdecimal() else default


def children(element: Element, *names: str) -> Iterator[Element]:
    yield from element.iterchildren(*(f"{{*}}{name}" for name in names))
