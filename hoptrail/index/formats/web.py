"""HTML pages."""

import re
from collections.abc import Iterator
from itertools import groupby

from selectolax.lexbor import LexborHTMLParser, LexborNode

from hoptrail.core.passage import Link
from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import Block, Heading, Paragraph, file_link, tidy
from hoptrail.index.formats.decoding import decoded
from hoptrail.index.formats.file import File
from hoptrail.index.formats.sections import file_document
from hoptrail.index.formats.tables import table

# A hidden element with an id is often a panel that a click opens.
_UNSEEN = "script, style, template, noscript, svg, nav, [role=navigation], [hidden]:not([id]), select, iframe"
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = (
    *_HEADINGS,
    *("p", "div", "li", "ul", "ol", "dl", "dd", "table", "tbody", "tr", "td", "th", "caption", "pre", "hr"),
    *("blockquote", "section", "article", "main", "header", "footer", "aside", "figure", "figcaption"),
    *("details", "summary", "address", "form", "fieldset", "center"),
)
_WIDEST_SPAN = 100


def read_html(data: bytes, file: File) -> list[Document]:
    from bs4.dammit import EncodingDetector

    page = _visible(decoded(data, EncodingDetector.find_declared_encoding(data, is_html=True)))
    # A site's name is often added to the title, and never to the heading.
    named = [*(headings if len(headings := page.css("h1")) == 1 else ()), *page.css("head > title")]
    title = next(filter(None, (tidy(_text(node)) for node in named)), "")
    return [file_document(file, _body(page), title)]


def html_blocks(markup: str) -> Iterator[Block]:
    return _body(_visible(markup))


def _visible(markup: str) -> LexborHTMLParser:
    page = LexborHTMLParser(markup)
    for node in reversed(page.css(_UNSEEN)):  # inner ones first: removing a node frees those within it
        node.decompose()
    page.unwrap_tags(["font", "span"])  # old pages nest these by the hundred
    return page


def _body(page: LexborHTMLParser) -> Iterator[Block]:
    return _blocks(page.body) if page.body else iter(())


def _blocks(parent: LexborNode) -> Iterator[Block]:
    for inline, group in groupby(parent.iter(include_text=True), key=_is_inline):
        nodes = list(group)
        if inline:
            yield Paragraph(
                tidy("".join(map(_text, nodes))), tuple(k for node in nodes for k in _links(node))
            )
        for node in () if inline else nodes:
            if node.tag in _HEADINGS:
                yield Heading(_HEADINGS.index(node.tag) + 1, tidy(_text(node)))
            elif node.tag == "table" and not _is_layout(node):
                yield from (Paragraph(tidy(_text(caption))) for caption in node.css("caption"))
                yield from table(_rows(node), list(_links(node)))
            else:
                yield from _blocks(node)


def _is_inline(node: LexborNode) -> bool:
    return node.tag not in _BLOCKS and not (node.is_element_node and node.css_first(", ".join(_BLOCKS)))


def _is_layout(node: LexborNode) -> bool:
    return node.attributes.get("role") == "presentation" or len(node.css("table, h1, h2, h3")) > 1


def _text(node: LexborNode) -> str:
    if not node.is_element_node:
        return node.text() if node.is_text_node else ""
    inner = "".join(map(_text, node.iter(include_text=True)))
    if node.tag == "a" and inner.strip() in ("¶", "#"):  # a heading's link to itself
        return ""
    return f" {inner} " if node.tag in (*_BLOCKS, "br") else f"{inner}: " if node.tag == "dt" else inner


def _links(node: LexborNode) -> Iterator[Link]:
    for anchor in node.css("a[href]") if node.is_element_node else ():
        yield from file_link(anchor.attributes["href"] or "", tidy(anchor.text()))


def _rows(node: LexborNode) -> list[list[str]]:
    """A merged cell is repeated in each place that it covers."""
    lines = [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in node.css("tr")]
    if lines and all([cell.tag for cell in line] == ["th", "td"] for line in lines):
        return [[f"{tidy(_text(label)).rstrip(':')}:", _text(value)] for label, value in lines]
    grid: list[dict[int, str]] = [{} for _ in lines]
    for at, line in enumerate(lines):
        column = 0
        for cell in line:
            while column in grid[at]:
                column += 1
            for row in grid[at : at + _span(cell, "rowspan")]:
                row.update(dict.fromkeys(range(column, column + _span(cell, "colspan")), _text(cell)))
    return [[row.get(column, "") for column in range(max(row, default=-1) + 1)] for row in grid]


def _span(cell: LexborNode, name: str) -> int:
    digits = re.match(r"[1-9]\d{0,3}", cell.attributes.get(name) or "")
    return min(int(digits[0]), _WIDEST_SPAN) if digits else 1
