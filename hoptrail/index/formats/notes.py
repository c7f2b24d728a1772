"""Plain text files, and the decoding that every file of text shares."""

import re
from itertools import pairwise

from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import Paragraph, with_wiki_links
from hoptrail.index.formats.decoding import decoded
from hoptrail.index.formats.file import File
from hoptrail.index.formats.sections import file_document

_NARROWEST_WRAP = 55
LIST_ITEM = re.compile(r"\s*(?:[*•-]|\d+[.)])\s")


def read_text(data: bytes, file: File) -> list[Document]:
    return [file_document(file, text_blocks(decoded(data)))]


def text_blocks(text: str) -> list[Paragraph]:
    lines = [line.strip() for line in text.splitlines()]
    text = "".join(line + _separator(line, following) for line, following in pairwise([*lines, ""]))
    return [with_wiki_links(Paragraph(part)) for part in re.split(r"\n{2,}", text)]


def _separator(line: str, following: str) -> str:
    """Hard-wrapped prose is joined again. Short lines that each state a fact stay apart."""
    if not line or not following or LIST_ITEM.match(following):
        return "\n\n"
    wrapped = len(line) >= _NARROWEST_WRAP or following[0].islower() or line[-1] in ".,;?!"
    return " " if wrapped else "\n\n"
