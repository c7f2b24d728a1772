"""Turning a flow of lines and tables into blocks, with headings, captions and notes in their places."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from hoptrail.index.formats.blocks import Block, Heading, LeftOut, Paragraph
from hoptrail.index.formats.office.grids import Item, Table, flattened, grid, is_layout, text_lines
from hoptrail.index.formats.office.lines import TITLE_LEVEL, Line, Role
from hoptrail.index.formats.tables import read_table

FIGURES = ("picture", "chart")
_LONGEST_HEADING_WORDS = 25
_LONGEST_BOLD_HEADING_WORDS = 10
_STATEMENT = re.compile(r"[.!,;]$|: \S")


def document_blocks(body: Iterable[Item], margins: Iterable[Item]) -> list[Block]:
    """Read a document. What its page headers and footers say comes once, above its first section."""
    found = list(blocks(_with_bold_headings(list(_unboxed(body)))))
    marginal = list(dict.fromkeys(flattened(margins)))
    headings = [block for block in found if isinstance(block, Heading)]
    text = [block for block in found if not isinstance(block, LeftOut)]
    has_title = text[:1] == headings[:1] and all(other.level > headings[0].level for other in headings[1:])
    said = {block.text for block in text}
    fresh = dict.fromkeys(
        Paragraph(line.text, line.links) for line in text_lines(marginal) if line.text not in said
    )
    at = 1 if has_title else 0
    left_out = [item for item in (*found, *marginal) if isinstance(item, LeftOut)]
    return [*text[:at], *fresh, *text[at:], *left_out]


def blocks(items: Iterable[Item], page: int | None = None) -> Iterator[Block]:
    """Read lines and tables. A footnote follows the paragraph, list or table that cites it."""
    notes: list[Paragraph] = []
    for item in _captioned(list(_unboxed(items))):
        if isinstance(item, Table):
            yield from read_table(grid(item, page), item.caption)
            asides = [i for i in flattened([item]) if isinstance(i, LeftOut) or i.role is Role.NOTE]
            yield from blocks(asides, page)
        elif isinstance(item, LeftOut):
            yield item
        elif item.role is Role.NOTE:
            notes.append(Paragraph(item.text, item.links, page))
        elif item.role is not Role.MARK:
            level = _stated_level(item)
            if level is not None or item.role is not Role.ITEM:
                yield from notes
                notes = []
            if level is None:
                yield Paragraph(item.text, item.links, page, attached=item.role is Role.ITEM)
            else:
                yield Heading(level, item.text, page)
    yield from notes


def _stated_level(line: Line) -> int | None:
    """Return a heading's level. Contracts set whole clauses in heading styles, and those are text."""
    words = len(line.text.split())
    is_clause = words > _LONGEST_HEADING_WORDS or (line.text.endswith((".", ";")) and words > 5)
    return None if is_clause else line.level


def _unboxed(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        if isinstance(item, Table) and is_layout(item):
            yield from _unboxed(inner for row in item.rows for box in row for inner in box.content)
        else:
            yield item


def _captioned(items: Sequence[Item]) -> Iterator[Item]:
    """Give each table the caption above it, or else the one below it."""
    reports = [item for item in items if isinstance(item, LeftOut) and item.kind not in FIGURES]
    shown = [item for item in items if not isinstance(item, LeftOut) or item.kind in FIGURES]
    captions = {at: i.text for at, i in enumerate(shown) if isinstance(i, Line) and i.role is Role.CAPTION}
    tables = {at: item for at, item in enumerate(shown) if isinstance(item, Table)}
    figures = {at for at, item in enumerate(shown) if isinstance(item, LeftOut)}
    taken = set()
    for at, table in tables.items():
        above = at - 1 in captions and at - 1 not in taken and at - 2 not in figures
        # A caption between two tables is the second's, unless that has one below it too.
        below = at + 1 in captions and (at + 2 not in tables or at + 3 in captions)
        if (above or below) and not table.caption:
            place = at - 1 if above else at + 1
            shown[at] = replace(table, caption=captions[place])
            taken.add(place)
    yield from (item for at, item in enumerate(shown) if at not in taken)
    yield from reports


def _with_bold_headings(items: list[Item]) -> list[Item]:
    """Take short bold lines for the headings of a document that has no others. Larger ones rank higher."""
    if any(isinstance(item, Line) and item.level not in (None, TITLE_LEVEL) for item in items):
        return items
    shown = [(at, item) for at, item in enumerate(items) if not isinstance(item, LeftOut)]
    headings = {
        at: line
        for (at, line), (_, following) in pairwise(shown)
        if isinstance(line, Line) and _heads(line, following)
    }
    sizes = sorted({line.size for line in headings.values()}, reverse=True)
    levels = {size: level for level, size in enumerate(sizes, TITLE_LEVEL + 1)}
    return [
        replace(headings[at], level=levels[headings[at].size]) if at in headings else item
        for at, item in enumerate(items)
    ]


def _heads(line: Line, following: Line | Table) -> bool:
    stands_out = isinstance(following, Table) or not following.bold or following.size < line.size
    is_in_list = line.role is Role.ITEM and isinstance(following, Line) and following.role is Role.ITEM
    return (
        line.bold
        and line.level is None
        and line.role is not Role.CAPTION
        and stands_out
        and not is_in_list
        and len(line.text.split()) <= _LONGEST_BOLD_HEADING_WORDS
        and any(map(str.isalpha, line.text))
        and not _STATEMENT.search(line.text)
    )
