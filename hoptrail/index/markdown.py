"""Markdown files."""

import html
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from hoptrail.core.files import shown
from hoptrail.core.passage import Link
from hoptrail.index.documents import Document, Section
from hoptrail.index.notes import file_title, note_text

_FRONT_MATTER = re.compile(r"---\n(?=[\w-]+:)(.*?)\n---(?:\n|\Z)", re.DOTALL)
_FRONT_TITLE = re.compile(r"^title: *(['\"]?)(.+?)\1$", re.MULTILINE)
# A capital marks a type, as in List<String>, and not a tag.
_MARKUP = re.compile(r"<!--.*?-->|<(style|script)\b.*?</\1>|</?[a-z][^<>]*>", re.DOTALL)
# Past its nesting limit, 20 by default, the parser drops the rest of the file.
_parser = MarkdownIt("commonmark", {"maxNesting": 200}).enable("table")


def read_markdown(path: Path, key: str) -> Document:
    text = note_text(path).lstrip("\n")
    front_matter = _FRONT_MATTER.match(text)
    fields = front_matter[1] if front_matter else ""
    blocks = Node(_parser.parse(text[front_matter.end() :] if front_matter else text)).children
    declared = _FRONT_TITLE.search(fields)
    headings = (_inline_text(block) for block in blocks if block.tag == "h1")
    title = declared[2] if declared else next(headings, "") or file_title(path)
    sections = [section for section in _sections(blocks, title) if section.text] or [Section(title)]
    other_fields = Section("\n\n".join(_FRONT_TITLE.sub("", fields).strip().split("\n")))
    return Document(key, title, (*sections, other_fields), shown(path), aliases=(file_title(path),))


def _sections(blocks: list[Node], title: str) -> Iterator[Section]:
    """The text under each heading, with the path of headings that leads to it."""
    path: dict[str, str] = {}
    body: list[Node] = []
    for block in [*blocks, None]:
        if block is not None and block.type != "heading":
            body.append(block)
            continue
        heading = " > ".join(name for name in path.values() if name != title) or None
        text = "\n\n".join(filter(None, (paragraph for node in body for paragraph in _paragraphs(node))))
        # A heading with nothing under it may still state a fact.
        leaf = block is None or block.tag <= max(path, default="")
        yield Section(
            text or (leaf and heading) or "", heading, tuple(link for n in body for link in _links(n))
        )
        if block is not None:
            path = {tag: name for tag, name in path.items() if tag < block.tag} | {
                block.tag: _inline_text(block)
            }
            body = []


def _paragraphs(node: Node) -> Iterator[str]:
    if node.type in ("paragraph", "heading"):
        yield _inline_text(node)
    elif node.type == "table":
        header, *rows = (
            [_inline_text(cell) for cell in row.children] for row in node.walk() if row.type == "tr"
        )
        for row in rows or [[""] * len(header)]:
            yield "; ".join(f"{name}: {cell}".strip(": ") for name, cell in zip(header, row, strict=False))
    elif node.type == "html_block":
        yield " ".join(html.unescape(_MARKUP.sub(" ", node.content)).split())
    elif node.type in ("fence", "code_block"):
        yield node.content.strip()
    else:
        number = f"{node.info}) " if node.type == "list_item" and node.info else ""
        for place, paragraph in enumerate(text for child in node.children for text in _paragraphs(child)):
            yield paragraph if place else number + paragraph


def _inline_text(node: Node) -> str:
    return " ".join("".join(map(_leaf_text, node.walk())).split())


def _leaf_text(node: Node) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return " "
    if node.type == "html_inline":
        return " " if node.content.startswith("<br") else _MARKUP.sub("", node.content)
    return node.content if node.type in ("text", "code_inline") else ""


def _links(block: Node) -> Iterator[Link]:
    """A link to another note leads to its file's name, which is one of that note's aliases."""
    for node in block.walk():
        href = str(node.attrs["href"]) if node.type == "link" else ""
        if ":" not in href and (target := PurePosixPath(unquote(href.partition("#")[0])).stem):
            yield Link(target, _inline_text(node))
