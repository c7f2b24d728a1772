"""Plain text files, and the decoding that every file of text shares."""

import re
import unicodedata
from itertools import pairwise

from hoptrail.core.errors import InputError
from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import Paragraph, file_document, with_wiki_links
from hoptrail.index.formats.file import File

_NARROWEST_WRAP = 55
LIST_ITEM = re.compile(r"\s*(?:[*•-]|\d+[.)])\s")
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a\x80-\x9f]")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def read_text(data: bytes, file: File) -> list[Document]:
    lines = [line.strip() for line in decoded(data).splitlines()]
    text = "".join(line + _separator(line, following) for line, following in pairwise([*lines, ""]))
    return [file_document(file, (with_wiki_links(Paragraph(part)) for part in re.split(r"\n{2,}", text)))]


def decoded(data: bytes, declared: str | None = None) -> str:
    """A file's text, the same whichever editor or system saved it."""
    from bs4 import UnicodeDammit

    # Browsers read a page that declares Latin-1 as Windows-1252.
    legacy = "cp1252" if declared in (None, "iso-8859-1", "latin1", "latin-1", "us-ascii") else str(declared)
    text = UnicodeDammit(data, user_encodings=["utf-8", legacy, "latin-1"]).unicode_markup or ""
    if text.count("\0") > len(text) / 4 or len(_CONTROL.findall(text)) > len(text) / 20:
        raise InputError("it is not text in UTF-8, UTF-16 with its mark or Windows-1252; save it as UTF-8")
    # A last tab parts cells, and JSON and CSV take Unicode's other line ends for text.
    lines = re.split(r"\r\n?|\n", _COLOUR_CODE.sub("", text).replace("\0", "").replace("\xa0", " "))
    return unicodedata.normalize("NFC", "\n".join(line.rstrip(" ") for line in lines))


def _separator(line: str, following: str) -> str:
    """Hard-wrapped prose is joined again. Short lines that each state a fact stay apart."""
    if not line or not following or LIST_ITEM.match(following):
        return "\n\n"
    wrapped = len(line) >= _NARROWEST_WRAP or following[0].islower() or line[-1] in ".,;?!"
    return " " if wrapped else "\n\n"
