"""Plain text files."""

import re
from collections.abc import Iterable, Iterator

from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import Paragraph, tidy, with_wiki_links
from hoptrail.index.formats.decoding import decoded
from hoptrail.index.formats.file import File
from hoptrail.index.formats.sections import file_document

LIST_ITEM = re.compile(r"\s*(?:[*•-]|\d+[.)]|\(\w{1,4}\)|\[[ xX]\]|[☐☑☒])\s")

_NARROWEST_WRAP = 55
_COLUMNS = re.compile(r"[^\s.?!:]\t+\S|\S {4,}\S|\|.*\|")
_ITEM_NUMBER = re.compile(r"\A(\d{1,3})\. ")


def read_text(data: bytes, file: File) -> list[Document]:
    return [file_document(file, text_blocks(decoded(data)))]


def text_blocks(text: str) -> Iterator[Paragraph]:
    for part in unwrapped(text.splitlines()):
        # A full stop after its number would make that a sentence to itself.
        shown = _ITEM_NUMBER.sub(
            r"\1) ", tidy(re.sub(r" *\t[\t ]*", "; ", part) if _COLUMNS.search(part) else part)
        )
        yield with_wiki_links(Paragraph(shown, attached=bool(LIST_ITEM.match(part))))


def unwrapped(lines: Iterable[str]) -> Iterator[str]:
    """Join hard-wrapped prose again. Short lines that each state a fact stay apart."""
    paragraph: list[str] = []
    for line in map(str.strip, [*lines, ""]):
        if paragraph and not _goes_on(paragraph[-1], line):
            yield " ".join(paragraph)
            paragraph = []
        if line:
            paragraph.append(line)


def _goes_on(line: str, following: str) -> bool:
    if not following or LIST_ITEM.match(following) or (_COLUMNS.search(line) and _COLUMNS.search(following)):
        return False
    return (
        len(line) >= _NARROWEST_WRAP or following[0].islower() or following[0] in "(," or line[-1] in ".,;?!"
    )
