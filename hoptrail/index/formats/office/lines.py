"""Runs of formatted text, and the lines that they make."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby

from hoptrail.core.passage import Link
from hoptrail.index.formats.blocks import LeftOut, file_link, tidy
from hoptrail.index.formats.scripts import subscript, superscript

HIDDEN, STRUCK = "hidden phrase", "struck-out phrase"
PAGE_NUMBER = "\ufdd0"
"""It stands for a page's number. Unicode keeps this code out of real text."""
TITLE_LEVEL = 1

_PAGE_COUNT = re.compile(
    rf"(?:\b(?:page|p\.|seite|p[aá]gina) ?)?{PAGE_NUMBER}(?: ?(?:\w+|/) ?{PAGE_NUMBER})?(?: \| p ?a ?g ?e)?",
    re.IGNORECASE,
)
_TYPED_MARKER = re.compile(r"\s*(?:[•◦▪●■·\uf0b7\uf0a7]|[-–o]\t|(\(?(?:\d{1,3}|[a-z])[.)])\t)")
_CONTEXT = 40


class Script(Enum):
    NONE = auto()
    RAISED = auto()
    LOWERED = auto()
    NOTE_MARK = auto()


class Role(Enum):
    TEXT = auto()
    ITEM = auto()
    CAPTION = auto()
    NOTE = auto()
    CONTENTS = auto()


@dataclass(frozen=True, slots=True)
class Run:
    text: str
    script: Script = Script.NONE
    bold: bool = False
    size: int = 0
    href: str = ""
    unseen: str = ""
    """The kind under which it is reported, if it is hidden or struck out."""


@dataclass(frozen=True, slots=True)
class Line:
    """A paragraph, or the piece of one that a line break sets apart."""

    text: str
    links: tuple[Link, ...] = ()
    role: Role = Role.TEXT
    level: int | None = None
    """Its level as a heading."""
    bold: bool = False
    size: int = 0


def style_role(name: str) -> Role:
    """Return the role of a built-in paragraph style, whose stored name is English in every locale."""
    if re.fullmatch(r"toc (?:\d|heading)|contents (?:\d+|heading)|table of figures", name):
        return Role.CONTENTS
    return Role.CAPTION if name == "caption" else Role.TEXT


def heading_level(style_name: str, outline_level: int | None) -> int | None:
    """Return a paragraph's level as a heading. Word counts outline levels from 0, and 9 is body text."""
    if style_name == "title":
        return TITLE_LEVEL
    if outline_level is None and re.fullmatch(r"heading [1-9]", style_name):
        outline_level = int(style_name[-1]) - 1
    return TITLE_LEVEL + 1 + outline_level if outline_level is not None and 0 <= outline_level < 9 else None


def lines(
    runs: Sequence[Run], label: str | None = None, role: Role = Role.TEXT, level: int | None = None
) -> Iterator[Line | LeftOut]:
    """Read a paragraph. A list item has a `label`, which is empty for a bullet."""
    if role is Role.CONTENTS:
        return
    for kind, group in groupby(runs, lambda run: run.unseen):
        if kind and any(run.text.strip() for run in group):
            yield LeftOut(kind)
    seen = [run for run in runs if not run.unseen]
    worded = [run for run in seen if any(map(str.isalnum, run.text))]
    is_bold = bool(worded) and all(run.bold for run in worded)
    size = max((run.size for run in worded), default=0)
    links = tuple(_links(seen))
    written = _written(seen)
    if label is None and (typed := _TYPED_MARKER.match(written)):
        label, written = typed[1] or "", written[typed.end() :]
    if label is not None and role is Role.TEXT:
        role = Role.ITEM
    is_one_line = level is not None or role is not Role.TEXT
    pieces = [tidy(written)] if is_one_line else list(_unwrapped(map(tidy, written.split("\n"))))
    for text in filter(None, map(_without_page_number, pieces)):
        own_links = tuple(link for link in links if link.anchor in text) if len(pieces) > 1 else links
        yield Line(tidy(f"{_label(label or '')} {text}"), own_links, role, level, is_bold, size)


def note(mark: str, content: Iterable[Line]) -> Line:
    """Return a footnote's text as one line that starts with its mark."""
    parts = list(content)
    text = " ".join(line.text for line in parts).removeprefix(f"[{mark}]").strip()
    return Line(f"[{mark}] {text}", tuple(link for line in parts for link in line.links), Role.NOTE)


def continues(before: str, after: str) -> bool:
    """Say whether a break between two lines falls inside a phrase."""
    return before.endswith((",", "-", "–", "/", "&")) or after[:1].islower()


def _written(runs: Iterable[Run]) -> str:
    pieces, before = [], ""
    for script, group in groupby(runs, lambda run: run.script):
        texts = [run.text for run in group]
        text = "".join(texts)
        if script is Script.NOTE_MARK:
            text = "".join(superscript(before, mark, is_note=True) for mark in texts)
        elif script is Script.RAISED and text.strip():
            text = superscript(before, text)
        elif script is Script.LOWERED:
            text = subscript(before, text)
        pieces.append(text)
        before = (before + text)[-_CONTEXT:]
    return "".join(pieces)


def _links(runs: Iterable[Run]) -> Iterator[Link]:
    for href, group in groupby(runs, lambda run: run.href):
        if href and (anchor := tidy("".join(run.text for run in group))):
            yield from file_link(href.replace("\\", "/"), anchor)


def _unwrapped(pieces: Iterable[str]) -> Iterator[str]:
    phrase: list[str] = []
    for piece in filter(None, pieces):
        if phrase and not continues(phrase[-1], piece):
            yield " ".join(phrase)
            phrase = []
        phrase.append(piece)
    yield " ".join(phrase)


def _without_page_number(text: str) -> str:
    return _PAGE_COUNT.sub("", text).strip(" |-–—•·,/") if PAGE_NUMBER in text else text


def _label(label: str) -> str:
    """Write "2." as "2)" and "2.1." as "2.1", lest the stop end a sentence."""
    label = label.strip()
    bare = label.removesuffix(".")
    return f"{bare})" if bare != label and bare.isalnum() else bare
