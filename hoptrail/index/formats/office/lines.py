"""Runs of formatted text, and the lines that they make."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby

from hoptrail.core.passage import Link
from hoptrail.index.formats.blocks import LeftOut, file_link, tidy
from hoptrail.index.formats.scripts import subscript, superscript

HIDDEN, STRUCK = "hidden phrase", "struck-out phrase"
PAGE_NUMBER = "\ufdd0"
"""It stands for a page's number. Unicode keeps this code out of real text."""
TITLE_LEVEL = 1
LEAST_LIFT = 6
"""The least height above the line, in half points, at which text may be a superscript."""

_PAGE_COUNT = re.compile(
    rf"(?:\b(?:page|p\.|seite|p[aá]gina)[ |:]{{0,3}})?{PAGE_NUMBER}"
    rf"(?: ?(?:\w+|/) ?{PAGE_NUMBER}| of$| \| p ?a ?g ?e)?",
    re.IGNORECASE,
)
_TYPED_MARKER = re.compile(r"\s*(?:[•◦▪●■·\uf0b7\uf0a7]|[-–o]\t|(\(?(?:\d{1,3}|[a-z])[.)])\t)")
_BULLETS = set("•◦▪●■")
_CONTEXT = 40
_LONGEST_LIFTED = 3


class Script(Enum):
    NONE = auto()
    RAISED = auto()
    LOWERED = auto()
    NOTE_MARK = auto()
    LIFTED = auto()
    """Moved up, which makes a superscript only of a few characters at the end of a word."""


SCRIPTS = {"superscript": Script.RAISED, "subscript": Script.LOWERED}
"""By the names that Word and Excel give them."""


class Role(Enum):
    TEXT = auto()
    ITEM = auto()
    CAPTION = auto()
    NOTE = auto()
    CONTENTS = auto()
    MARK = auto()
    """A bullet with no text. It is a value only in a cell to itself under a header, where it means "yes"."""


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
    seen = list(_with_lifts_resolved(_seen(runs)))
    is_one_line = label is not None or level is not None or role is not Role.TEXT
    for piece in [seen] if is_one_line else _phrases(seen):
        line = _line(piece, label, role, level)
        if line.text:
            yield line


def note(mark: str, content: Iterable[Line]) -> Line:
    """Return a footnote's text as one line that starts with its mark."""
    parts = list(content)
    text = " ".join(line.text for line in parts).removeprefix(f"[{mark}]").strip()
    return Line(f"[{mark}] {text}", tuple(link for line in parts for link in line.links), Role.NOTE)


def continues(before: str, after: str) -> bool:
    """Say whether a break between two lines falls inside a phrase."""
    return before.endswith((",", "-", "–", "/", "&")) or after[:1].islower()


def _line(runs: Sequence[Run], label: str | None, role: Role, level: int | None) -> Line:
    written = _written(runs)
    if label is None and written.strip() in _BULLETS:
        return Line(written.strip(), role=Role.MARK)
    if label is None and (typed := _TYPED_MARKER.match(written)):
        label, written = typed[1] or "", written[typed.end() :]
    text = _without_page_number(tidy(written))
    worded = [run for run in runs if any(map(str.isalnum, run.text))]
    return Line(
        text and tidy(f"{_label(label or '')} {text}"),
        tuple(_links(runs)),
        Role.ITEM if label is not None and role is Role.TEXT else role,
        level,
        bold=bool(worded) and all(run.bold for run in worded),
        size=max((run.size for run in worded), default=0),
    )


def _with_lifts_resolved(runs: Iterable[Run]) -> Iterator[Run]:
    before = ""
    for is_lifted, group in groupby(runs, lambda run: run.script is Script.LIFTED):
        stretch = list(group)
        text = "".join(run.text for run in stretch)
        if is_lifted:
            is_script = (
                bool(before[-1:].strip() and text[:1].strip()) and len(text.strip()) <= _LONGEST_LIFTED
            )
            stretch = [replace(run, script=Script.RAISED if is_script else Script.NONE) for run in stretch]
        yield from stretch
        before = text


def _seen(runs: Iterable[Run]) -> Iterator[Run]:
    """Yield the runs that are shown. A space in what is struck out still parts the words around it."""
    has_gap = False
    for run in runs:
        if not run.unseen:
            if has_gap and run.text[:1].isalnum():
                yield Run(" ")
            has_gap = False
            yield run
        elif run.unseen == STRUCK and run.text != run.text.strip():
            has_gap = True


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


def _phrases(runs: Iterable[Run]) -> Iterator[list[Run]]:
    """Split a paragraph at its line breaks, except those that only wrap a phrase."""
    phrase: list[Run] = []
    before = ""
    for _, group in groupby(runs, lambda run: run.text == "\n"):
        stretch = list(group)
        text = "".join(run.text for run in stretch).strip()
        if text and before and not continues(before, text):
            yield phrase
            phrase = []
        phrase += stretch
        before = text or before
    yield phrase


def _without_page_number(text: str) -> str:
    return _PAGE_COUNT.sub("", text).strip(" |-–—•·,/") if PAGE_NUMBER in text else text


def _label(label: str) -> str:
    """Write "2." as "2)" and "2.1." as "2.1", lest the stop end a sentence."""
    label = label.strip()
    bare = label.removesuffix(".")
    return f"{bare})" if bare != label and bare.isalnum() else bare
