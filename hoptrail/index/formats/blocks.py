"""Headings, paragraphs and rows, which every document is reduced to, and the sections that they make."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote

from hoptrail.core.passage import Link

_WIKI_LINK = re.compile(
    r"(?<![\w\]])\[\[([^\[\]|#\n]{1,200}+)(?:#[^\[\]|\n]{0,200}+)?(?:\|([^\[\]\n]{1,200}+))?\]\]"
)
_INVISIBLE = dict.fromkeys(map(ord, "\0\xad\u200b\ufeff"))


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


@dataclass(frozen=True, slots=True)
class Row(Paragraph):
    """A passage to itself, which goes by the name in its first cell."""

    name: str = ""


@dataclass(frozen=True, slots=True)
class LeftOut:
    """Something that the file has and its passages lack, for the build to report."""

    kind: str
    """A singular noun whose plural adds an "s", such as "chart" or "hidden row"."""
    count: int = 1


Block = Heading | Paragraph | LeftOut
CHECKED, UNCHECKED = "(checked)", "(not checked)"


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
