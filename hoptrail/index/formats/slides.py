"""PowerPoint files.

The XML is read directly, because python-pptx passes over shapes that hold equations, and does not tell
of struck-out text, inherited bullets or SmartArt.
"""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import Block, Heading, LeftOut, Paragraph
from hoptrail.index.formats.file import File
from hoptrail.index.formats.office import flow
from hoptrail.index.formats.office.drawingml import shape_lines, shapes
from hoptrail.index.formats.office.graphics import graphic
from hoptrail.index.formats.office.grids import Box, Item, Table, text_lines
from hoptrail.index.formats.office.lines import Line
from hoptrail.index.formats.office.parts import Part, is_on, main_part
from hoptrail.index.formats.sections import file_document

_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "dt", "ftr", "hdr", "sldImg")


def read_slides(data: bytes, file: File) -> list[Document]:
    deck = main_part(data, "presentation")
    slides = dict.fromkeys(deck.related(entry.get("r:id")) for entry in deck.root.iterfind("sldIdLst/sldId"))
    blocks: list[Block] = []
    footers: list[Line] = []
    for page, slide in enumerate(slides, 1):
        if is_on(slide.root.get("show", "1")):
            blocks += _slide(slide, page)
            footers += _placed(slide, ("ftr",))
        else:
            blocks.append(LeftOut("hidden slide"))
    title = next((block.text for block in blocks if isinstance(block, Heading)), "")
    if footers:  # they speak of the whole deck, so they come once, apart from any slide
        blocks += [Heading(1, ""), *dict.fromkeys(Paragraph(line.text, line.links) for line in footers)]
    return [file_document(file, blocks, title or file.title)]


def _slide(slide: Part, page: int) -> Iterator[Block]:
    yield Heading(1, " ".join(line.text for line in _placed(slide, _TITLES)), page)
    for part in (slide, slide.of_kind("notesSlide")):
        if not part.was_read:
            part.was_read = True
            yield from flow.blocks(_content(part), page)
    yield LeftOut("comment", len(slide.of_kind("comments").root))


def _placeholder(shape: Element) -> dict[str, str]:
    found = shape.find("*/nvPr/ph")
    return {} if found is None else {"type": "body", "idx": "0"} | found.attrib


def _placed(slide: Part, kinds: tuple[str, ...]) -> list[Line]:
    """Return the text of a slide's placeholders of these kinds."""
    placed = (s for s, hidden in shapes(slide.root) if not hidden and _placeholder(s).get("type") in kinds)
    return text_lines(item for shape in placed for item in shape_lines(shape, slide))


def _content(slide: Part) -> Iterator[Item]:
    for shape, is_hidden in shapes(slide.root):
        if _placeholder(shape).get("type") in (*_TITLES, *_FURNITURE):
            continue
        data = shape.find("graphic/graphicData")
        if is_hidden:
            yield LeftOut("hidden shape")
        elif shape.tag == "pic":
            yield LeftOut("picture")
        elif data is None:
            yield from shape_lines(shape, slide, _list_styles(shape, slide))
        elif (table := data.find("tbl")) is not None:
            yield _table(table, slide)
        else:
            yield from graphic(data, slide)


def _list_styles(shape: Element, slide: Part) -> list[Element]:
    """Return the list styles that a shape inherits, nearest first: its own, its layout's, its master's."""
    styles, placeholder = shape.findall("txBody/lstStyle"), _placeholder(shape)
    if placeholder:
        layout = slide.of_kind("slideLayout")
        for model in layout.root.iterfind("cSld/spTree/sp"):
            if _placeholder(model).get("idx") == placeholder["idx"]:
                styles += model.findall("txBody/lstStyle")
        styles += layout.of_kind("slideMaster").root.findall("txStyles/bodyStyle")
    return styles


def _table(table: Element, slide: Part) -> Table:
    look = next(table.iterfind("tblPr"), Element("tblPr"))
    rows: list[list[Box]] = []
    for row in table.findall("tr"):
        boxes: list[Box] = []
        for at, cell in enumerate(row.findall("tc")):
            if boxes and is_on(cell.get("hMerge")):
                boxes[-1].right = at + 1
                continue
            is_styled = (not rows and is_on(look.get("firstRow"))) or (not at and is_on(look.get("firstCol")))
            is_covered = is_on(cell.get("vMerge"))
            content: list[Item] = [] if is_covered else list(shape_lines(cell, slide))
            boxes.append(Box(content, at, at + 1, emphasised=is_styled, merged_up=is_covered))
        rows.append(boxes)
    return Table(rows)
