"""Walking a page, and writing down what a reader of it sees."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from hoptrail.core.passage import Link
from hoptrail.index.formats.blocks import Block, Heading, LeftOut, Paragraph, dealt, file_link, listed, tidy
from hoptrail.index.formats.notes import unwrapped
from hoptrail.index.formats.scripts import subscript, superscript
from hoptrail.index.formats.tables import Cell, read_table
from hoptrail.index.formats.web.grids import grid, is_layout, own_rows
from hoptrail.index.formats.web.inline import gap, shown_text
from hoptrail.index.formats.web.lists import Numbering
from hoptrail.index.formats.web.styles import Look, Styles

_NOT_CONTENT = {
    *("script", "style", "template", "noscript", "nav", "title", "datalist"),
    *("annotation", "annotation-xml", "rt", "rp"),
}
_NOT_READ = {"img": "picture", "svg": "picture", "iframe": "embedded page", "object": "embedded object"}
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = {
    *_HEADINGS,
    *("p", "div", "li", "ul", "ol", "dl", "dt", "dd", "table", "tr", "td", "th", "caption", "pre", "hr"),
    *("blockquote", "section", "article", "main", "header", "footer", "aside", "figure", "figcaption"),
    *("details", "summary", "address", "form", "fieldset", "legend", "center"),
}
_MATH_SIGNS = {"msup": "^", "msub": "_", "mfrac": "/"}
_SELF_LINKS = ("¶", "#", "§", "↩", "↩︎", "edit")


@dataclass
class Writer:
    styles: Styles
    blocks: list[Block] = field(default_factory=list)
    has_plain_text: bool = False
    """Whether any of the text is not bold."""
    _text: list[str] = field(default_factory=list)
    _links: list[Link] = field(default_factory=list)
    _prefix: str = ""
    """The number or the term that the next paragraph starts with."""
    _term: str = ""
    """The prefix of each definition of the latest term."""
    _lists: list[Numbering] = field(default_factory=list)
    _bold: int = 0
    _code: int = 0
    _unbroken: int = 0
    """The depth of elements, such as headings, whose contents are one piece of text."""
    _box_ended: LexborNode | None = None
    """The inline element that wrote last, if no text has come since."""
    _in_page_link: bool = False

    def read(self, root: LexborNode) -> list[Block]:
        # Each element is a generator of its children, since pages nest deeper than Python can recurse.
        stack = [root.iter(include_text=True)]
        while stack:
            node = next(stack[-1], None)
            if node is None:
                stack.pop()
            elif node.is_text_node:
                self._write(node.text_content or "")
            elif node.is_element_node:
                stack.append(self._element(node))
        self._end_paragraph()
        return self.blocks

    def _element(self, node: LexborNode) -> Iterator[LexborNode]:
        tag, attributes = node.tag or "", node.attributes
        if tag in _NOT_CONTENT or (attributes and attributes.get("role") in ("navigation", "search")):
            return
        look = self.styles.look(node, attributes)
        if look and self._leaves_out(node, look):
            return
        is_script = bool(look & (Look.RAISED | Look.LOWERED))
        if tag in _BLOCKS:
            self._end_paragraph()
        elif self._box_ended is not None and self._text and not (is_script or self._code):
            self._write(gap(self._box_ended, node, self._text[-1]))
        start, is_bold = len(self._text), Look.BOLD in look
        self._bold += is_bold
        if is_script and tag not in _BLOCKS:
            yield from self._script(node, look)
        else:
            yield from self._contents(node, tag, attributes)
        self._bold -= is_bold
        if tag in _BLOCKS:
            self._end_paragraph()
        elif len(self._text) > start:
            self._box_ended = node

    def _contents(
        self, node: LexborNode, tag: str, attributes: dict[str, str | None]
    ) -> Iterator[LexborNode]:
        children = node.iter(include_text=True)
        if tag in _HEADINGS and not self._unbroken:
            text = yield from self._as_one(children)
            self.blocks.append(Heading(_HEADINGS.index(tag) + 1, tidy(self._prefix + text)))
            self._prefix = ""
        elif tag == "a" and "href" in attributes:
            yield from self._link(children, attributes["href"] or "")
        elif tag in ("pre", "code"):
            yield from self._code_text(children, is_block=tag == "pre" and not self._unbroken)
        elif tag in ("ol", "ul"):
            self._lists.append(Numbering.of(node))
            yield from children
            self._end_paragraph()
            self._lists.pop()
        elif tag == "li" and self._lists:
            self._prefix += self._lists[-1].next(attributes.get("value"))
            yield from children
            self._end_paragraph()
            self._prefix = ""
        elif tag in ("dl", "dt", "dd"):
            yield from self._definitions(tag, children)
        elif tag == "table" and not self._unbroken and not is_layout(node):
            self._table(node)
        elif tag in _MATH_SIGNS:
            for place, child in enumerate(node.iter()):
                self._write(_MATH_SIGNS[tag] if place else "")
                yield child
        elif (shown := shown_text(node, tag, attributes)) is not None:
            self._text.append(shown)
        elif tag in _NOT_READ:
            self.blocks.append(LeftOut(_NOT_READ[tag]))
        else:
            yield from children

    def _definitions(self, tag: str, children: Iterator[LexborNode]) -> Iterator[LexborNode]:
        """Start each definition with its term."""
        if tag == "dt":
            self._end_term()
            term = yield from self._as_one(children)
            self._prefix = self._term = f"{tidy(term).rstrip(':')}: " if term.strip() else ""
        elif tag == "dd":
            self._prefix = self._prefix or self._term
            yield from children
        else:
            outer, self._term = self._term, ""
            yield from children
            self._end_term()
            self._term = outer

    def _leaves_out(self, node: LexborNode, look: Look) -> bool:
        if not look & (Look.HIDDEN | Look.STRUCK):
            return False
        if node.text().strip():
            self.blocks.append(LeftOut("hidden element" if Look.HIDDEN in look else "struck-out phrase"))
        return True

    def _write(self, text: str) -> None:
        if text:
            self._text.append(text if self._code else text.replace("\n", " "))
            self._box_ended = None
            self.has_plain_text |= not self._bold and not text.isspace()

    def _as_one(self, children: Iterator[LexborNode]) -> Generator[LexborNode, None, str]:
        """Walk some children, and take back the text that they wrote."""
        start = len(self._text)
        self._unbroken += 1
        yield from children
        self._unbroken -= 1
        text = "".join(self._text[start:])
        del self._text[start:]
        return text

    def _script(self, node: LexborNode, look: Look) -> Iterator[LexborNode]:
        text = yield from self._as_one(node.iter(include_text=True))
        before = "".join(self._text[-3:])
        is_note = self._in_page_link or node.css_first("a[href]") is not None
        self._text.append(
            superscript(before, text, is_note) if Look.RAISED in look else subscript(before, text)
        )

    def _link(self, children: Iterator[LexborNode], href: str) -> Iterator[LexborNode]:
        start, blocks, self._in_page_link = len(self._text), len(self.blocks), href.startswith("#")
        yield from children
        self._in_page_link = False
        anchor = tidy("".join(self._text[start if len(self.blocks) == blocks else 0 :]))
        if anchor in _SELF_LINKS and len(self.blocks) == blocks:
            del self._text[start:]
        elif anchor:
            self._links += file_link(href, anchor)

    def _code_text(self, children: Iterator[LexborNode], is_block: bool) -> Iterator[LexborNode]:
        self._code += 1
        text = yield from self._as_one(children)
        self._code -= 1
        if is_block:
            self.blocks.append(Paragraph(self._prefix + text.strip("\n").rstrip(), attached=True))
            self._prefix = ""
        else:
            self._write(text)

    def _table(self, table: LexborNode) -> None:
        captions = [self._cell(node).text for node in table.iter() if node.tag == "caption"]
        rows = [row for row in own_rows(table) if not self._leaves_out(row, self._look(row))]
        lines = [self._shown_cells(row) for row in rows]
        self.blocks += read_table(grid(lines, self._cell), " ".join(captions))

    def _shown_cells(self, row: LexborNode) -> list[LexborNode]:
        """A hidden cell gives up its place, while a struck-out one keeps it."""
        cells = (node for node in row.iter() if node.tag in ("td", "th"))
        return [cell for cell in cells if not self._leaves_out(cell, self._look(cell) & Look.HIDDEN)]

    def _look(self, node: LexborNode) -> Look:
        return self.styles.look(node, node.attributes)

    def _cell(self, node: LexborNode) -> Cell:
        look, group = self._look(node), node.parent and node.parent.parent
        if self._leaves_out(node, look):
            return Cell()
        is_header = node.tag == "th" or bool(group and group.tag == "thead")
        inner = Writer(self.styles, _bold=Look.BOLD in look)
        blocks = inner.read(node)
        self.blocks += (block for block in blocks if isinstance(block, LeftOut))
        parts = [block for block in blocks if not isinstance(block, LeftOut) and block.text.strip(",")]
        links = tuple(link for part in parts if isinstance(part, Paragraph) for link in part.links)
        text = " ".join(part.text for part in parts) if is_header else listed(part.text for part in parts)
        return Cell(text, links, is_header, emphasised=not inner.has_plain_text)

    def _end_term(self) -> None:
        """Write a term that turned out to have no definition."""
        if self._prefix.endswith(": ") and not self._unbroken:
            self.blocks.append(Paragraph(self._prefix.removesuffix(": ")))
            self._prefix = ""

    def _end_paragraph(self) -> None:
        self._box_ended = None
        if self._unbroken:
            self._text.append("\n" if self._code else " ")
            return
        if not self._text:
            return
        text, links = "".join(self._text), tuple(self._links)
        self._text, self._links = [], []
        lines = list(filter(None, map(tidy, unwrapped(text.split("\n")))))
        for line, own in zip(lines, dealt(links, lines), strict=True):
            self.blocks.append(Paragraph(self._prefix + line, own, attached=bool(self._lists)))
            self._prefix = ""
