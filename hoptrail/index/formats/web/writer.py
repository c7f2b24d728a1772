"""Walking a page, and writing down what a reader of it sees."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from hoptrail.core.passage import Link
from hoptrail.index.formats.blocks import (
    CHECKED,
    UNCHECKED,
    Block,
    Heading,
    LeftOut,
    Paragraph,
    dealt,
    file_link,
    listed,
    tidy,
)
from hoptrail.index.formats.notes import unwrapped
from hoptrail.index.formats.scripts import subscript, superscript
from hoptrail.index.formats.tables import Cell, read_table
from hoptrail.index.formats.web.grids import grid, is_layout, own_rows
from hoptrail.index.formats.web.lists import Numbering
from hoptrail.index.formats.web.styles import Look, Styles

_NOT_CONTENT = {
    *("script", "style", "template", "noscript", "nav", "title", "datalist"),
    *("annotation", "annotation-xml", "rt", "rp"),
}
_NOT_READ = {"svg": "picture", "iframe": "embedded page", "object": "embedded object"}
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = {
    *_HEADINGS,
    *("p", "div", "li", "ul", "ol", "dl", "dt", "dd", "table", "tr", "td", "th", "caption", "pre", "hr"),
    *("blockquote", "section", "article", "main", "header", "footer", "aside", "figure", "figcaption"),
    *("details", "summary", "address", "form", "fieldset", "legend", "center"),
}
# Style sheets set these apart, while bold or italic may start anywhere in a word.
_BOXES = frozenset(["span", "a", "label", "button", "time", "small", "data", "output"])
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
        elif (
            self._box_ended is not None and not is_script and (tag in _BOXES or self._box_ended.tag in _BOXES)
        ):
            self._part_from_neighbour(node, self._box_ended)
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
        elif tag == "dl":
            yield from children
            self._end_term()
        elif tag == "dt":
            self._end_term()
            term = yield from self._as_one(children)
            self._prefix = f"{tidy(term).rstrip(':')}: " if term.strip() else ""
        elif tag == "table" and not self._unbroken and not is_layout(node):
            self._table(node)
        elif tag in ("msup", "msub", "mfrac"):
            for place, child in enumerate(node.iter()):
                self._write({"msup": "^", "msub": "_", "mfrac": "/"}[tag] if place else "")
                yield child
        elif (shown := self._replaced(node, tag, attributes)) is not None:
            self._text.append(shown)
        else:
            yield from children

    def _replaced(self, node: LexborNode, tag: str, attributes: dict[str, str | None]) -> str | None:
        """Return the text of an element that has no children to read, or None for any other."""
        if tag == "br":
            return "\n"
        if tag == "img" and (alt := attributes.get("alt")):
            return f" {tidy(alt)} "
        if tag == "input":
            kind = (attributes.get("type") or "text").lower()
            if kind in ("checkbox", "radio"):
                return f" {CHECKED if 'checked' in attributes else UNCHECKED} "
            is_shown = kind not in ("hidden", "password", "submit", "button", "reset", "image")
            return f" {tidy(attributes.get('value') or '')} " if is_shown else ""
        if tag == "select":
            return f" {', '.join(tidy(option.text()) for option in node.css('option[selected]'))} "
        if tag == "img" or tag in _NOT_READ:
            self.blocks.append(LeftOut(_NOT_READ.get(tag, "picture")))
            return ""
        return None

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

    def _part_from_neighbour(self, node: LexborNode, before: LexborNode) -> None:
        """Keep "42" and "7" in neighbouring boxes from reading as 427. An editor's runs are no boxes."""
        are_runs = all({"style", "lang"} & set(one.attributes) for one in (before, node))
        if self._code or are_runs or node.css_first("sup, sub") or not self._text:
            return
        last, first = self._text[-1][-2:], node.text()[:1]
        is_initial = len(last) == 1 and last.isupper()
        ends_value = last[-1:].isalnum() or last[-1:] in ("%", ")")
        starts_value = first.isupper() or first.isdigit() or first in ("$", "£", "€")
        if not is_initial and starts_value and (ends_value or last.endswith(":")):
            self._text.append("; " if ends_value else " ")
            self._box_ended = None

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
        lines = [
            [
                n
                for n in row.iter()
                if n.tag in ("td", "th") and not self._leaves_out(n, self._look(n) & Look.HIDDEN)
            ]
            for row in rows
        ]
        self.blocks += read_table(grid(lines, self._cell), " ".join(captions))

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
