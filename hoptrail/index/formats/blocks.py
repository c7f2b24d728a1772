"""Headings, paragraphs and rows, which every document is reduced to, and the sections that they make."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePosixPath
from urllib.parse import unquote

from hoptrail.core.passage import Link
from hoptrail.core.text import WORD
from hoptrail.index.documents import Document, Section
from hoptrail.index.formats.file import File

_WIKI_LINK = re.compile(
    r"(?<![\w\]])\[\[([^\[\]|#\n]{1,200}+)(?:#[^\[\]|\n]{0,200}+)?(?:\|([^\[\]\n]{1,200}+))?\]\]"
)
_INVISIBLE = dict.fromkeys(map(ord, "\0\xad\u200b\ufeff"))
_LONGEST_NAME_WORDS = 8


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    text: str
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    links: tuple[Link, ...] = ()
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Row(Paragraph):
    """A passage to itself, which goes by the name in its first cell."""

    name: str = ""


Block = Heading | Paragraph


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.translate(_INVISIBLE).split()))


def with_wiki_links(paragraph: Paragraph, code: str = "") -> Paragraph:
    """So "[[Big Iron|the cluster]]" is "the cluster", and leads to Big Iron, unless it stands in `code`."""
    links = list(paragraph.links)

    def anchor(found: re.Match[str]) -> str:
        if found[0] in code:
            return found[0]
        target = found[1].rpartition("/")[2].strip().removesuffix(".md")
        links.append(Link(target, (found[2] or found[1]).strip()))
        return links[-1].anchor

    return Paragraph(_WIKI_LINK.sub(anchor, paragraph.text), tuple(links), paragraph.page)


def file_link(href: str, anchor: str) -> list[Link]:
    """A link to another file leads to that file's name, which is one of its aliases."""
    target = unquote(PurePosixPath(re.split("[#?]", href)[0]).stem)
    return [Link(target, anchor)] if target and ":" not in href else []


def file_document(file: File, blocks: Iterable[Block], title: str = "") -> Document:
    """Without a declared title, a heading that stands above all the others is one."""
    found = [block for block in blocks if block.text or isinstance(block, Heading)]
    levels = [block.level for block in found if isinstance(block, Heading)]
    if not title and levels and isinstance(found[0], Heading) and levels[0] < min(levels[1:], default=99):
        title = found[0].text
    title = title or file.title
    parts = (*sections(found, title, named=True),) or (Section(title),) * any(block.text for block in found)
    return Document(file.key, title, parts, file.name, aliases=(file.title,))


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
            aliases=tuple(name for name in aliases if 0 < len(name.split()) <= _LONGEST_NAME_WORDS),
        )
