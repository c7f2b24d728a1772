"""PowerPoint files.

The XML is read directly, because python-pptx passes over shapes that hold equations, and does not tell
of struck-out text, inherited bullets or SmartArt.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import Block, Heading, LeftOut, Paragraph
from hoptrail.index.formats.file import File
from hoptrail.index.formats.office import flow
from hoptrail.index.formats.office.equations import linear
from hoptrail.index.formats.office.graphics import graphic
from hoptrail.index.formats.office.grids import Box, Item, Table, text_lines
from hoptrail.index.formats.office.lines import PAGE_NUMBER, STRUCK, Line, Run, Script, lines
from hoptrail.index.formats.office.numerals import numeral
from hoptrail.index.formats.office.parts import Part, integer, is_on, main_part, outermost
from hoptrail.index.formats.office.symbols import bullet, in_font
from hoptrail.index.formats.sections import file_document

_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "dt", "ftr", "hdr", "sldImg")
_BULLETS = ("buNone", "buAutoNum", "buChar", "buBlip")
_NUMERALS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}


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


def _shapes(group: Element, hidden: bool = False) -> Iterator[tuple[Element, bool]]:
    """Yield each shape in reading order, and whether it or a group around it is hidden."""
    for shape in outermost(group, "sp", "grpSp", "graphicFrame", "pic"):
        is_hidden = hidden or any(is_on(names.get("hidden")) for names in shape.iterfind("*/cNvPr"))
        if shape.tag == "grpSp":
            yield from _shapes(shape, is_hidden)
        else:
            yield shape, is_hidden


def _placeholder(shape: Element) -> dict[str, str]:
    found = shape.find("*/nvPr/ph")
    return {} if found is None else {"type": "body", "idx": "0"} | found.attrib


def _placed(slide: Part, kinds: tuple[str, ...]) -> list[Line]:
    """Return the text of a slide's placeholders of these kinds."""
    shapes = (s for s, hidden in _shapes(slide.root) if not hidden and _placeholder(s).get("type") in kinds)
    return text_lines(item for shape in shapes for item in _text(shape, slide, []))


def _content(slide: Part) -> Iterator[Item]:
    for shape, is_hidden in _shapes(slide.root):
        if _placeholder(shape).get("type") in (*_TITLES, *_FURNITURE):
            continue
        data = shape.find("graphic/graphicData")
        if is_hidden:
            yield LeftOut("hidden shape")
        elif shape.tag == "pic":
            yield LeftOut("picture")
        elif data is None:
            yield from _text(shape, slide, _list_styles(shape, slide))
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


def _text(shape: Element, slide: Part, list_styles: list[Element]) -> Iterator[Item]:
    counters: dict[int, tuple[dict[str, str], int]] = {}
    for paragraph in shape.iterfind("txBody/p"):
        runs = [_run(piece, slide) for piece in outermost(paragraph, "r", "fld", "br", "oMath")]
        if not any(run.text.strip() for run in runs):
            continue
        own = paragraph.findall("pPr")
        depth = min(integer(own[0].get("lvl")), 8) if own else 0
        levels = [
            *own,
            *(level for style in list_styles for level in style if level.tag == f"lvl{depth + 1}pPr"),
        ]
        marker = next(
            (child for level in levels for child in level if child.tag in _BULLETS), Element("buNone")
        )
        # A count goes on past deeper items, and starts again after any other paragraph.
        scheme, number = counters.get(depth, ({}, 0))
        number = number + 1 if scheme == marker.attrib else integer(marker.get("startAt"), 1)
        counters = {at: state for at, state in counters.items() if at < depth} | {
            depth: (marker.attrib, number)
        }
        font = next((f.get("typeface", "") for level in levels for f in level.findall("buFont")), "")
        yield from lines(runs, _label(marker, number, font))


def _label(marker: Element, number: int, font: str) -> str | None:
    if marker.tag != "buAutoNum":
        return None if marker.tag == "buNone" else bullet(marker.get("char", ""), font)
    scheme = marker.get("type", "")
    pattern = next((form for ending, form in _PUNCTUATION.items() if scheme.endswith(ending)), "{}")
    return pattern.format(numeral(number, _NUMERALS.get(scheme[:7], "decimal")))


def _run(piece: Element, slide: Part) -> Run:
    if piece.tag in ("br", "oMath"):
        return Run("\n" if piece.tag == "br" else linear(piece))
    if piece.get("type") == "slidenum":
        return Run(PAGE_NUMBER)
    settings = next(piece.iterfind("rPr"), Element("rPr"))
    fonts = {child.tag: child.get("typeface", "") for child in settings}
    text = in_font(piece.findtext("t", ""), fonts.get("latin", ""))
    # The symbol font applies only to characters of the private use area.
    text = re.sub("[\uf020-\uf0ff]", lambda code: in_font(code[0], fonts.get("sym", "")), text)
    lift = integer(settings.get("baseline", "").rstrip("%"))
    return Run(
        text,
        Script.RAISED if lift > 0 else Script.LOWERED if lift < 0 else Script.NONE,
        bold=is_on(settings.get("b")),
        href=next((slide.href(link.get("r:id")) for link in settings.findall("hlinkClick")), ""),
        unseen="" if settings.get("strike", "noStrike") == "noStrike" else STRUCK,
    )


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
            content = [] if is_covered else list(_text(cell, slide, []))
            boxes.append(Box(content, at, at + 1, emphasised=is_styled, merged_up=is_covered))
        rows.append(boxes)
    return Table(rows)
