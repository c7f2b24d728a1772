"""Headings, paragraphs, lists, tables and frames, wherever an OpenDocument file has them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from types import MappingProxyType
from zipfile import ZipFile

from hoptrail.index.formats.blocks import Block, Heading, LeftOut, Paragraph, tidy
from hoptrail.index.formats.office.lines import TITLE_LEVEL, Role, lines
from hoptrail.index.formats.opendocument.inline import InlineReader, is_withheld
from hoptrail.index.formats.opendocument.lists import Lists
from hoptrail.index.formats.opendocument.names import attribute, children, count
from hoptrail.index.formats.opendocument.styles import Look, Styles, is_hidden, is_shaded
from hoptrail.index.formats.opendocument.tables import TableReader
from hoptrail.index.formats.packages import Element, local_name
from hoptrail.index.formats.spreadsheets.sheets import Sheet
from hoptrail.index.formats.tables import Cell, read_table

_PLAIN: Look = MappingProxyType({})
_CONTAINERS = ("text-box", "bibliography", "index-body", "index-title", "numbered-paragraph")
_UNREAD = {"image": "picture", "object-ole": "embedded object", "plugin": "recording"}
_FIGURE_SEQUENCES = ("Figure", "Illustration", "Drawing")


class TextReader:
    def __init__(self, archive: ZipFile, body: Element, styles: Styles) -> None:
        self.styles, self.tables = styles, TableReader(styles)
        self.left_out: Counter[str] = Counter()
        self.page: int | None = None
        self._inline = InlineReader(archive, body, styles, self.left_out)
        self._lists = Lists(styles)
        self._is_bold = True

    def body(self, elements: Iterable[Element]) -> Iterator[Block]:
        """Yield the blocks of some elements, each followed by its footnotes and frames."""
        for element in elements:
            if local_name(element) == "section" and not is_withheld(element):
                yield from self.body(element)
                continue
            if local_name(element) != "list":  # a list stays with its lead-in
                yield from self._asides()
            yield from self._block(element, _PLAIN)
        yield from self._asides()

    def cell(self, elements: Iterable[Element], look: Look = _PLAIN) -> Cell:
        """Return all the text of some elements as one cell."""
        self._is_bold = True
        blocks = [
            block
            for block in self._blocks(elements, {**look, "role": "cell"})
            if not isinstance(block, LeftOut)
        ]
        text = " ".join(block.text for block in blocks if block.text)
        links = tuple(link for block in blocks if isinstance(block, Paragraph) for link in block.links)
        return Cell(text, links, emphasised=(self._is_bold and bool(text)) or is_shaded(look), page=self.page)

    def defer(self, elements: Iterable[Element]) -> None:
        """Keep footnotes and shapes until the paragraph, list or table that they are in has ended."""
        self._inline.asides += elements

    def report(self) -> list[LeftOut]:
        return [LeftOut(kind, number) for kind, number in self.left_out.items()]

    def _asides(self) -> Iterator[Block]:
        while self._inline.asides:
            elements, self._inline.asides = self._inline.asides, []
            yield from self._blocks(elements, _PLAIN)

    def _blocks(self, elements: Iterable[Element], look: Look) -> Iterator[Block]:
        for element in elements:
            yield from self._block(element, look)

    def _block(self, element: Element, look: Look) -> Iterator[Block]:
        match kind := local_name(element):
            case "p" | "h" if not _is_caption(element):
                yield from self._paragraph(element, look)
            case "list":
                for item, label in self._lists.items(element):
                    yield from self._paragraph(item, look, label)
            case "table":
                yield from self._table(element)
            case "note":
                note = self.cell(element.iterfind("{*}note-body/*"))
                yield Paragraph(
                    tidy(f"[{element.findtext('{*}note-citation')}] {note.text}"), note.links, self.page
                )
            case "section" if is_withheld(element):
                self.left_out["hidden section"] += 1
            case "annotation":
                self.left_out["comment"] += 1
            case _ if kind in (*_CONTAINERS, "section"):
                yield from self._blocks(element, look)
            case _ if kind and ":drawing:" in element.tag:
                yield from self._shape(element)

    def _paragraph(
        self, element: Element, look: Look, label: str | None = None
    ) -> Iterator[Heading | Paragraph]:
        """`label` is the number of a list's item, which is empty for a bullet."""
        look = {**look, **self.styles.of("paragraph", attribute(element, "text:style-name"))}
        level = TITLE_LEVEL if look.get("role") == "title" else None
        if local_name(element) == "h":
            level = TITLE_LEVEL + count(element, "text:outline-level")
            label = self._lists.heading_label(element) if label is None else label
        elif label is None and look.get("role") == "cell":
            label = ""  # a cell is one line, and a lone "●" in it is no bullet
        for line in lines(self._inline.runs(element, look), label, level=level):
            if isinstance(line, LeftOut):
                self.left_out[line.kind] += 1
                continue
            self._is_bold &= line.bold
            if level is None:
                yield Paragraph(line.text, line.links, self.page, attached=line.role is Role.ITEM)
            else:
                yield Heading(level, line.text, self.page)

    def _table(self, table: Element) -> Iterator[Block]:
        caption = _caption(table)
        title = "" if caption is None else " ".join(line.text for line in self._paragraph(caption, _PLAIN))
        sheet = Sheet()
        if table.find(".//{*}table-cell/{*}table") is not None:  # it only lays out other tables
            yield Paragraph(title, page=self.page)
            for cell in table.xpath("(*|*/*)[local-name()='table-row']/*[local-name()='table-cell']"):
                yield from self._blocks(cell, _PLAIN)
            return
        self.tables.fill(sheet, table, self.cell)
        if attribute(table, "table:use-first-row-styles") == "true":
            sheet.cells |= {
                place: replace(c, emphasised=True) for place, c in sheet.cells.items() if not place[0]
            }
        yield from read_table(sheet.grid(), title)
        self.left_out.update(sheet.left_out)

    def _shape(self, shape: Element) -> Iterator[Block]:
        look = {
            **self.styles.of("graphic", attribute(shape, "draw:style-name")),
            **self.styles.of("presentation", attribute(shape, "presentation:style-name")),
        }
        if attribute(shape, "draw:display") == "none" or is_hidden(look):
            self.left_out["hidden shape"] += 1
        elif local_name(shape) == "control":
            yield Paragraph(tidy(self._inline.control(shape)), page=self.page)
        elif local_name(shape) != "frame":
            yield from self._blocks(shape, look)
        elif attribute(shape, "presentation:placeholder") != "true":
            # What follows a frame's first content is a picture of it, for programs that cannot show that.
            for content in list(children(shape, "text-box", "table", "object", *_UNREAD))[:1]:
                yield from self._framed(content, look)

    def _framed(self, content: Element, look: Look) -> Iterator[Block]:
        kind = local_name(content)
        if kind == "object":
            found = self._inline.embedded(content)
            if isinstance(found, str):
                yield Paragraph(tidy(found), page=self.page)
            else:
                self.left_out[found.kind] += 1
        elif kind in _UNREAD:
            self.left_out[_UNREAD[kind]] += 1
            yield from self._blocks(children(content, "p", "list"), look)
        else:
            yield from self._block(content, look)


def _caption(table: Element) -> Element | None:
    """Return the numbered paragraph above a table, or else one below it that is not above the next."""
    above, below = table.getprevious(), table.getnext()
    if _numbers_a_table(above):
        return above
    return below if _numbers_a_table(below) and not _is_table(below.getnext()) else None


def _is_caption(paragraph: Element) -> bool:
    return any(
        _is_table(e) and _caption(e) is paragraph for e in (paragraph.getprevious(), paragraph.getnext())
    )


def _is_table(element: Element | None) -> bool:
    return element is not None and local_name(element) == "table"


def _numbers_a_table(element: Element | None) -> bool:
    if element is None or local_name(element) != "p":
        return False
    sequences = [*element.iterfind("{*}sequence"), *element.iterfind("{*}span/{*}sequence")]
    return any(attribute(sequence, "text:name") not in _FIGURE_SEQUENCES for sequence in sequences)
