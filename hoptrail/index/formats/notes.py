"""Plain text files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import Paragraph, tidy, with_wiki_links
from hoptrail.index.formats.decoding import decoded
from hoptrail.index.formats.file import File
from hoptrail.index.formats.sections import file_document
from hoptrail.index.formats.tables import Cell, read_table

LIST_ITEM = re.compile(r"\s*(?:[*•-]|\d+[.)]|\(\w{1,4}\)|\[[ xX]\]|[☐☑☒])\s")

_NARROWEST_WRAP = 55
_COLUMNS = re.compile(r"[^\s.?!:]\t+\S|\S {4,}\S|\|.*\|")
_GUTTER = re.compile(r"[^\s.?!](?:\t| {2})\s*\S")
_RULE = re.compile(r"[\s=-]+")
_FEWEST_TABLE_LINES = 3
_ITEM_NUMBER = re.compile(r"\A(\d{1,3})\. ")


def read_text(data: bytes, file: File) -> list[Document]:
    return [file_document(file, text_blocks(decoded(data)))]


def text_blocks(text: str) -> Iterator[Paragraph]:
    prose: list[str] = []
    for has_gutters, group in groupby(map(str.rstrip, text.splitlines()), key=_has_gutter):
        lines = list(group)
        grid = _grid(lines) if has_gutters else []
        if grid:
            yield from _paragraphs(prose)
            yield from read_table([Cell(cell) for cell in row] for row in grid)
            prose = []
        else:
            prose += lines
    yield from _paragraphs(prose)


def _has_gutter(line: str) -> bool:
    return bool(_GUTTER.search(line)) and not LIST_ITEM.match(line)


def _grid(lines: Sequence[str]) -> list[list[str]]:
    """Cut lines into cells at tabs, or at spaces that line up. Return nothing if they are no table."""
    lines = [line for line in lines if not _RULE.fullmatch(line)]
    if len(lines) < _FEWEST_TABLE_LINES:
        return []
    if any("\t" in line for line in lines):
        grid = [line.split("\t") for line in lines]
        return grid if len({len(row) for row in grid}) == 1 else []
    inked = {at for line in lines for at, character in enumerate(line) if character != " "}
    outline = "".join("x" if at in inked else " " for at in range(max(inked) + 1))
    columns = [slice(*found.span()) for found in re.finditer(r"x+(?: x+)*", outline)]
    return [[line[column] for column in columns] for line in lines] if len(columns) > 1 else []


def _paragraphs(lines: Iterable[str]) -> Iterator[Paragraph]:
    for part in unwrapped(lines):
        cells = re.sub(r" *\t[\t ]*", "; ", part) if _COLUMNS.search(part) else part
        # A full stop after its number would make that a sentence to itself.
        shown = _ITEM_NUMBER.sub(r"\1) ", tidy(cells))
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
