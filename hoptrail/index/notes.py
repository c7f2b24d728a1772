"""Plain text and Markdown files."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

import charset_normalizer
from markdown_it import MarkdownIt
from markdown_it.token import Token

from hoptrail.core.errors import InputError
from hoptrail.core.files import MAX_LINE_BYTES, open_bytes
from hoptrail.core.passage import Link
from hoptrail.index.documents import Document, Section

MAX_NOTE_BYTES = MAX_LINE_BYTES

_FRONT_MATTER = re.compile(r"\A---\n(?=[\w-]+:)(.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_FRONT_TITLE = re.compile(r"^title:[ \t]*(['\"]?)(.+?)\1[ \t]*$", re.MULTILINE)
_WRAPPED_LINE = re.compile(r"(?<=\S)[ \t]*\n[ \t]*(?=[^\s*•-])(?!\d+[.)] )")
_TAG = re.compile(r"<!--.*?-->|<[^<>]*>", re.DOTALL)
_markdown = MarkdownIt("commonmark")


def read_text(path: Path, key: str) -> Document:
    text = _WRAPPED_LINE.sub(" ", _decoded(path))
    return Document(key, _file_title(path), (Section(text),), _shown(path))


def read_markdown(path: Path, key: str) -> Document:
    text = _decoded(path).lstrip("\n")
    front_matter = _FRONT_MATTER.match(text)
    declared = front_matter and _FRONT_TITLE.search(front_matter[1])
    tokens = _markdown.parse(text[front_matter.end() :] if front_matter else text)
    headings = (_plain(inline) for opening, inline in pairwise(tokens) if opening.tag == "h1")
    title = declared[2] if declared else next(headings, "") or _file_title(path)
    sections = tuple(_sections(tokens, title))
    return Document(key, title, sections, _shown(path), aliases=(_file_title(path),))


def _decoded(path: Path) -> str:
    with open_bytes(path) as stream:
        data = stream.read(MAX_NOTE_BYTES + 1)
    if len(data) > MAX_NOTE_BYTES:
        raise InputError(f"{path} is larger than {MAX_NOTE_BYTES >> 20} MiB; split it.")
    decoded = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if decoded is None:
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8.")
    return unicodedata.normalize("NFC", "\n".join(str(decoded).splitlines()))


def _shown(path: Path | str) -> str:
    """A file's name as valid text, whatever bytes it is made of."""
    return str(path).encode(errors="replace").decode()


def _file_title(path: Path) -> str:
    return unicodedata.normalize("NFC", _shown(path.stem)).replace("_", " ")


def _sections(tokens: list[Token], title: str) -> Iterator[Section]:
    heading: str | None = None
    blocks: list[str] = []
    links: list[Link] = []
    for before, token in pairwise([Token("start", "", 0), *tokens]):
        if before.type == "heading_open":
            # A heading with nothing under it may still state a fact, so it is kept as text.
            yield Section("\n\n".join(blocks) or heading or "", heading, tuple(links))
            heading, blocks, links = _plain(token) if _plain(token) != title else None, [], []
        elif token.type == "inline":
            blocks.append(_plain(token))
            links += _links(token)
        elif token.type == "html_block":
            blocks.append(_TAG.sub(" ", token.content).strip())
        elif token.type in ("fence", "code_block"):
            blocks.append(token.content.strip())
    yield Section("\n\n".join(blocks) or heading or "", heading, tuple(links))


def _plain(inline: Token) -> str:
    pieces = (
        " " if child.type in ("softbreak", "hardbreak") else child.content
        for child in inline.children or ()
        if child.type != "html_inline"
    )
    return "".join(pieces).strip()


def _links(inline: Token) -> Iterator[Link]:
    """A link to another note leads to its file's name, which is one of that note's aliases."""
    for opening, anchor in pairwise(inline.children or ()):
        if opening.type == "link_open" and ":" not in (href := str(opening.attrs["href"])):
            target = PurePosixPath(unquote(urlsplit(href.lstrip("/")).path)).stem
            if target:
                yield Link(target, anchor.content)
