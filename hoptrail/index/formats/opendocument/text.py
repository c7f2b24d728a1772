"""Headings, paragraphs, lists, tables and frames, wherever an OpenDocument file has them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from types import MappingProxyType
from zipfile import ZipFile

from hoptrail.index.formats.blocks import LeftOut
from hoptrail.index.formats.office.grids import Item, text_lines
from hoptrail.index.formats.office.lines import TITLE_LEVEL, Line, Role, Run, lines, note
from hoptrail.index.formats.opendocument.inline import InlineReader, is_withheld
from hoptrail.index.formats.opendocument.lists import Lists
from hoptrail.index.formats.opendocument.names import attribute, children, count
from hoptrail.index.formats.opendocument.styles import Look, Styles, is_hidden
from hoptrail.index.formats.opendocument.tables import TableReader
from hoptrail.index.formats.packages import Element, local_name
from hoptrail.index.formats.tables import Cell

_PLAIN: Look = MappingProxyType({})
_CONTAINERS = ("section", "text-box", "bibliography", "index-body", "index-title", "numbered-paragraph")
_UNREAD = {"image": "picture", "object-ole": "embedded object", "plugin": "embedded object"}
_FIGURE_SEQUENCES = ("Figure", "Illustration", "Drawing")


class TextReader:
    def __init__(self, archive: ZipFile, body: Element, styles: Styles) -> None:
        self.styles, self.tables = styles, TableReader(styles)
        self.left_out: Counter[str] = Counter()
        self._inline = InlineReader(archive, body, styles, self.left_out)
        self._lists = Lists(styles)

    def body(self, elements: Iterable[Element]) -> Iterator[Item]:
        """Yield the lines and tables of some elements, each followed by its footnotes and frames."""
        for element in elements:
            if local_name(element) == "section" and not is_withheld(element):
                yield from self.body(element)
                continue
            if local_name(element) != "list":  # a list stays with its lead-in
                yield from self._asides()
            yield from self._item(element, _PLAIN)
        yield from self._asides()

    def cell(self, elements: Iterable[Element], look: Look = _PLAIN) -> Cell:
        """Return all the text of some elements on one line."""
        found = text_lines(self._items(elements, {**look, "role": "cell"}))
        links = tuple(link for line in found for link in line.links)
        return Cell(" ".join(line.text for line in found), links)

    def defer(self, elements: Iterable[Element]) -> None:
        """Keep footnotes and shapes until the paragraph, list or table that they are in has ended."""
        self._inline.asides += elements

    def report(self) -> list[LeftOut]:
        return [LeftOut(kind, number) for kind, number in self.left_out.items()]

    def _asides(self) -> Iterator[Item]:
        while self._inline.asides:
            elements, self._inline.asides = self._inline.asides, []
            yield from self._items(elements, _PLAIN)

    def _items(self, elements: Iterable[Element], look: Look) -> Iterator[Item]:
        for element in elements:
            yield from self._item(element, look)

    def _item(self, element: Element, look: Look) -> Iterator[Item]:
        match kind := local_name(element):
            case "p" | "h":
                yield from self._paragraph(element, look)
            case "list":
                for item, label in self._lists.items(element):
                    yield from self._paragraph(item, look, label)
            case "table":
                yield self.tables.boxed(element, self._items)
            case "note":
                content = self._items(element.iterfind("{*}note-body/*"), _PLAIN)
                yield note(element.findtext("{*}note-citation") or "", text_lines(content))
            case "section" if is_withheld(element):
                self.left_out["hidden section"] += 1
            case "annotation":
                self.left_out["comment"] += 1
            case _ if kind in _CONTAINERS:
                yield from self._items(element, look)
            case _ if kind and ":drawing:" in element.tag:
                yield from self._shape(element)

    def _paragraph(self, element: Element, look: Look, label: str | None = None) -> Iterator[Line]:
        """`label` is the number of a list's item, which is empty for a bullet."""
        look = {**look, **self.styles.of("paragraph", attribute(element, "text:style-name"))}
        level = TITLE_LEVEL if look.get("role") == "title" else None
        if local_name(element) == "h":
            level = TITLE_LEVEL + count(element, "text:outline-level")
            label = self._lists.heading_label(element) if label is None else label
        elif label is None and look.get("role") == "cell":
            label = ""  # it is one line, and a "●" in it is no bullet
        role = Role.CAPTION if _is_caption(element, look) else Role.TEXT
        for line in lines(self._inline.runs(element, look), label, role, level):
            if isinstance(line, LeftOut):
                self.left_out[line.kind] += 1
            else:
                yield line

    def _shape(self, shape: Element) -> Iterator[Item]:
        look = {
            **self.styles.of("graphic", attribute(shape, "draw:style-name")),
            **self.styles.of("presentation", attribute(shape, "presentation:style-name")),
        }
        if attribute(shape, "draw:display") == "none" or is_hidden(look):
            self.left_out["hidden shape"] += 1
        elif local_name(shape) == "control":
            yield from lines([Run(self._inline.control(shape))])
        elif local_name(shape) != "frame":
            yield from self._items(shape, look)
        elif attribute(shape, "presentation:placeholder") != "true":
            # What follows a frame's first content is a picture of it, for programs that cannot show that.
            for content in list(children(shape, "text-box", "table", "object", *_UNREAD))[:1]:
                yield from self._framed(content, look)

    def _framed(self, content: Element, look: Look) -> Iterator[Item]:
        kind = local_name(content)
        if kind == "object":
            found = self._inline.embedded(content)
            if isinstance(found, str):
                yield from lines([Run(found)])
            else:
                yield found
        elif kind in _UNREAD:
            yield LeftOut(_UNREAD[kind])
            yield from self._items(children(content, "p", "list"), look)
        else:
            yield from self._item(content, look)


def _is_caption(paragraph: Element, look: Look) -> bool:
    """Say whether a paragraph could be a table's caption, by what it numbers or else by its style."""
    sequences = [*paragraph.iterfind("{*}sequence"), *paragraph.iterfind("{*}span/{*}sequence")]
    if not sequences:
        return look.get("role") == "caption"
    return any(attribute(sequence, "text:name") not in _FIGURE_SEQUENCES for sequence in sequences)
