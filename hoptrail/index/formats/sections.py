"""Headings, paragraphs and rows, which every document is reduced to, and the sections that they make."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from hoptrail.core.text import WORD
from hoptrail.index.documents import Document, Section
from hoptrail.index.formats.blocks import Block, Heading, LeftOut, Paragraph, Row
from hoptrail.index.formats.file import File

_LONGEST_NAME_WORDS = 8


def file_document(file: File, blocks: Iterable[Block], title: str = "", date: str = "") -> Document:
    """Without a declared title, a heading that stands above all the others is one."""
    every = list(blocks)
    left_out = tuple((b.kind, b.count) for b in every if isinstance(b, LeftOut) and b.count)
    found = [b for b in every if not isinstance(b, LeftOut) and (b.text or isinstance(b, Heading))]
    levels = [block.level for block in found if isinstance(block, Heading)]
    if not title and levels and isinstance(found[0], Heading) and levels[0] < min(levels[1:], default=99):
        title = found[0].text
    title = title or file.title
    parts = (*sections(found, title, named=True),) or (Section(title),) * any(block.text for block in found)
    return Document(file.key, title, parts, file.name, aliases=(file.title,), left_out=left_out)


def sections(blocks: Iterable[Block], title: str, named: bool = False) -> Iterator[Section]:
    """The text under each heading, with the path of headings to it. If `named`, it goes by the last."""
    path: list[Heading] = []
    body: list[Paragraph] = []
    for block in [*blocks, None]:
        if isinstance(block, Paragraph):
            body += [block] if WORD.search(block.text) else []
            continue
        names = [heading.text for heading in path if heading.text and heading.text != title]
        # A heading with nothing under it may still state a fact.
        if named and names and not body and (block is None or block.level <= path[-1].level):
            body = [Paragraph(" > ".join(names), page=path[-1].page)]
        yield from _parts(body, " > ".join(names) or None, names[-1:] if named else [])
        if block is not None:
            path, body = [*(heading for heading in path if heading.level < block.level), block], []


def _parts(body: Sequence[Paragraph], heading: str | None, names: Sequence[str]) -> Iterator[Section]:
    for (page, _), group in groupby(body, key=lambda p: (p.page, id(p) if isinstance(p, Row) else None)):
        paragraphs = list(group)
        aliases = [paragraphs[0].name] if isinstance(paragraphs[0], Row) else names
        yield Section(
            text="\n\n".join(paragraph.text for paragraph in paragraphs),
            heading=heading,
            links=tuple(dict.fromkeys(link for paragraph in paragraphs for link in paragraph.links)),
            page=page,
            subject=next((name for name in aliases if 0 < len(name.split()) <= _LONGEST_NAME_WORDS), None),
        )
