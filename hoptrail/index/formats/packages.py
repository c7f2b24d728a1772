"""The ZIP archives of XML parts that Office, OpenDocument and EPUB files are."""

import posixpath
from io import BytesIO
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from hoptrail.core.errors import InputError

MAX_UNPACKED_BYTES = 256 * 2**20

Element = Any
"""An element of lxml, which has no type annotations."""


def open_package(data: bytes) -> ZipFile:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it has a password, or is in Office's older format; save it again without either")
    archive = ZipFile(BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB; split it")
    return archive


def part_name(source: str, href: str) -> str:
    """Return the name of the part that `href` leads to from the part named `source`."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(source), unquote(href))).lstrip("/")


def xml_parser(**options: object) -> Any:
    """Return a parser that resolves no entities, since one could name a file on this machine."""
    return etree.XMLParser(resolve_entities=False, **options)


def parse_xml(xml: bytes, encoding: str | None = None) -> Element:
    return etree.fromstring(xml, xml_parser(encoding=encoding))


def local_name(element: Element) -> str:
    """Return an element's name without its namespace, or nothing for a comment or an entity."""
    tag = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""
