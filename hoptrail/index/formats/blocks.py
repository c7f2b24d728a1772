"""Headings, paragraphs and rows, which every document is reduced to."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from urllib.parse import unquote

from hoptrail.core.passage import Link
from hoptrail.index.formats.scripts import on_the_line

CHECKED, UNCHECKED = "(checked)", "(not checked)"

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|t?ember|ober)?\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE = re.compile(
    r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*\.?,? )?"
    rf"(?:{_DAY}[ -]{_MONTH}(?:,?[ -]\d{{2,4}})?|{_MONTH} {_DAY}(?:, ?\d{{4}})?|{_MONTH}[ -]\d{{2,4}}"
    r"|\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4})"
)

WIKI_LINK = re.compile(
    r"(?<![\w\]])\[\[([^\[\]|#\n]{1,200}+)(?:#[^\[\]|\n]{0,200}+)?(?:\|([^\[\]\n]{1,200}+))?\]\]"
)
_SPELLED = str.maketrans(
    dict.fromkeys("\0\xad\u200b\ufeff") | {"☐": f" {UNCHECKED} ", "☑": f" {CHECKED} ", "☒": f" {CHECKED} "}
)
_TYPED_BOX = re.compile(r"\A([-*•] )?\[([ xX])\](?= )")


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
    attached: bool = False
    """A list item or a code block, which stays with the paragraph that leads up to it."""


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """What the rows of one table share."""

    caption: str
    rows: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Row(Paragraph):
    """A row of a table, the fields of a form, or a record. It is a passage to itself."""

    table: Table = field(compare=False)
    number: int
    name: str
    cells: tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class LeftOut:
    """Something that the file has and its passages lack, for the build to report."""

    kind: str
    """A singular noun whose plural adds an "s", such as "chart" or "hidden row"."""
    count: int = 1


Block = Heading | Paragraph | LeftOut


def tidy(text: str) -> str:
    """Put text on one line, with check boxes in words and no superscript that could fuse with a number."""
    if not text.isascii() or "\0" in text:
        text = unicodedata.normalize("NFC", on_the_line(text.translate(_SPELLED)))
    text = " ".join(text.split())
    return _TYPED_BOX.sub(lambda box: UNCHECKED if box[2] == " " else CHECKED, text) if "[" in text else text


def listed(lines: Iterable[str]) -> str:
    """Join the lines of one cell, with a comma wherever they have no punctuation between them."""
    return re.sub(r"(?<![.,:;!?])\n(?![,(])", ", ", "\n".join(lines)).replace("\n,", ",").replace("\n", " ")


def with_wiki_links(paragraph: Paragraph) -> Paragraph:
    """Read "[[Big Iron|the cluster]]" as "the cluster", which leads to Big Iron."""
    links = list(paragraph.links)

    def anchor(found: re.Match[str]) -> str:
        links.append(wiki_link(found))
        return links[-1].anchor

    return replace(paragraph, text=WIKI_LINK.sub(anchor, paragraph.text), links=tuple(links))


def wiki_link(found: re.Match[str]) -> Link:
    return Link(found[1].rpartition("/")[2].strip().removesuffix(".md"), (found[2] or found[1]).strip())


def file_link(href: str, anchor: str) -> list[Link]:
    """A link to another file leads to that file's name, which is one of its aliases."""
    target = unquote(PurePosixPath(re.split("[#?]", href)[0]).stem)
    return [Link(target, anchor)] if target and ":" not in href else []


def dealt(links: Sequence[Link], parts: Sequence[str]) -> Iterator[tuple[Link, ...]]:
    """Share a text's links among its parts, in one pass. They are in the order of their anchors."""
    start = 0
    for number, part in enumerate(parts, 1):
        end, at = (len(links) if number == len(parts) else start), 0
        while end < len(links):
            anchor = links[end].anchor
            found = part.find(anchor, at)
            is_cut = found < 0 and anchor in f"{part[-len(anchor) :]} {parts[number][: len(anchor)]}"
            if found < 0 and (not is_cut or anchor in parts[number]):
                break
            end, at = end + 1, len(part) if is_cut else found + len(anchor)
        yield tuple(links[start:end])
        start = end
