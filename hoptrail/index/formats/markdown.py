"""Markdown files."""

import re
from collections.abc import Iterator
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from hoptrail.core.passage import Link
from hoptrail.index.documents import Document, Section
from hoptrail.index.formats.blocks import (
    Block,
    Heading,
    Paragraph,
    file_link,
    tidy,
    with_wiki_links,
)
from hoptrail.index.formats.decoding import decoded
from hoptrail.index.formats.file import File
from hoptrail.index.formats.sections import file_document
from hoptrail.index.formats.tables import table
from hoptrail.index.formats.web import html_blocks

_FRONT_MATTER = re.compile(r"---\n(?=[\w-]+:)(.*?)\n---(?:\n|\Z)", re.DOTALL)
_FRONT_TITLE = re.compile(r"^title: *(['\"]?)([^>|\n].*?)\1$", re.MULTILINE)
# List<String> and <username> are text.
_MARKUP = re.compile(
    r"<!--.*?-->|</\w+>|<(?:[a-z]+ [^<>]*=[^<>]*|"
    r"[abipqsu]|em|strong|code|kbd|su[bp]|span|mark|del|ins|small)/?>",
    re.DOTALL,
)
# Past its nesting limit, 20 by default, the parser drops the rest of the file.
_parser = MarkdownIt("commonmark", {"maxNesting": 200}).enable("table")


def read_markdown(data: bytes, file: File) -> list[Document]:
    text = "\n".join(map(str.rstrip, decoded(data).splitlines())).lstrip("\n")
    front_matter = _FRONT_MATTER.match(text)
    fields = front_matter[1] if front_matter else ""
    nodes = Node(_parser.parse(text[front_matter.end() :] if front_matter else text)).children
    declared = _FRONT_TITLE.search(fields)
    headings = (_inline_text(node) for node in nodes if node.tag == "h1")
    title = declared[2] if declared else next(headings, "") or file.title
    document = file_document(file, (block for node in nodes for block in _blocks(node)), title)
    other_fields = Section("\n\n".join(_FRONT_TITLE.sub("", fields).strip().split("\n")))
    return [replace(document, sections=(*document.sections, other_fields))]


def markdown_blocks(text: str) -> Iterator[Block]:
    return (block for node in Node(_parser.parse(text)).children for block in _blocks(node))


def _blocks(node: Node) -> Iterator[Block]:
    if node.type == "heading":
        yield Heading(int(node.tag[1]), _paragraph(node).text)
    elif node.type == "paragraph":
        yield _paragraph(node)
    elif node.type == "table":
        rows = [[_paragraph(cell) for cell in row.children] for row in node.walk() if row.type == "tr"]
        links = [link for row in rows for cell in row for link in cell.links]
        yield from table(([cell.text for cell in row] for row in rows), links)
    elif node.type == "html_block":
        yield from html_blocks(node.content)
    elif node.type in ("fence", "code_block"):
        yield Paragraph(node.content.strip())
    else:
        number = f"{node.info}) " if node.type == "list_item" and node.info else ""
        for place, block in enumerate(block for child in node.children for block in _blocks(child)):
            yield block if place else replace(block, text=number + block.text)


def _paragraph(node: Node) -> Paragraph:
    code = " ".join(tidy(part.content) for part in node.walk() if part.type == "code_inline")
    return with_wiki_links(Paragraph(_inline_text(node), tuple(_links(node))), code)


def _inline_text(node: Node) -> str:
    return tidy("".join(map(_leaf_text, node.walk())))


def _leaf_text(node: Node) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return " "
    if node.type == "html_inline":
        return " " if re.match(r"<br[\s/>]", node.content) else _MARKUP.sub("", node.content)
    return node.content if node.type in ("text", "code_inline") else ""


def _links(block: Node) -> Iterator[Link]:
    for node in block.walk():
        if node.type == "link":
            yield from file_link(str(node.attrs["href"]), _inline_text(node))
