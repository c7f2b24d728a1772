"""The paragraphs and tables of one story, as Word calls the body, a note, a header or a text box."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

from hoptrail.core.errors import InputError
from hoptrail.index.formats.blocks import LeftOut
from hoptrail.index.formats.office.equations import linear
from hoptrail.index.formats.office.fields import field_result, is_contents
from hoptrail.index.formats.office.graphics import graphic
from hoptrail.index.formats.office.grids import Box, Item, Table, text_lines
from hoptrail.index.formats.office.lines import Run, Script, lines, note, style_role
from hoptrail.index.formats.office.parts import MAX_DEPTH, Part, integer, is_on, outermost, value
from hoptrail.index.formats.word.notes import Notes
from hoptrail.index.formats.word.numbering import Numbering
from hoptrail.index.formats.word.runs import character, fill_control, form_value, formatted
from hoptrail.index.formats.word.styles import Properties, Styles, is_shaded, paragraph_level

_DELETED = ("del", "moveFrom")


@dataclass(slots=True)
class _Field:
    """A field that has begun and not yet ended."""

    start: int
    """The place among the paragraph's runs at which its result starts."""
    within_shown: bool
    code: list[str] = field(default_factory=list)
    shown: bool = False


class Story:
    def __init__(self, part: Part, styles: Styles, numbering: Numbering, notes: Notes) -> None:
        self._part, self._styles, self._numbering, self._notes = part, styles, numbering, notes
        self._fields: list[_Field] = []
        self._runs: list[Run] = []
        self._asides: list[Item] = []

    def items(self, container: Element) -> Iterator[Item]:
        for element in outermost(container, "p", "tbl", "sdt", "altChunk", *_DELETED):
            if element.tag == "p":
                yield from self._paragraph(element)
            elif element.tag == "tbl":
                yield from self._table(element)
            elif element.tag == "altChunk":
                yield LeftOut("embedded object")
            elif element.tag == "sdt" and value(element, "sdtPr/*/docPartGallery") != "Table of Contents":
                fill_control(element)
                yield from self.items(element)
        # What is left of a last paragraph whose mark is deleted has nothing to run on into.
        if self._runs:
            yield from self._paragraph(Element("p"))

    def _paragraph(self, paragraph: Element) -> Iterator[Item]:
        properties = self._styles.of_paragraph(paragraph)
        self._inline(paragraph, properties)
        is_deleted = any(paragraph.find(f"pPr/rPr/{tag}") is not None for tag in _DELETED)
        if is_deleted:  # with its mark gone, it runs on into the next paragraph
            return
        runs, asides, self._runs, self._asides = self._runs, self._asides, [], []
        if self._fields:
            self._fields[-1].start = 0
        mark = next(paragraph.iterfind("pPr"), paragraph)
        is_hidden = is_on(self._styles.of_run(mark, properties).get("vanish")) and all(r.unseen for r in runs)
        label = None if is_hidden else self._numbering.next_label(properties)
        yield from lines(runs, label, style_role(properties.get("name", "")), paragraph_level(properties))
        yield from asides

    def _inline(self, parent: Element, paragraph: Properties) -> None:
        for child in parent:
            start = len(self._runs)
            if child.tag == "r":
                self._run(child, self._styles.of_run(child, paragraph))
            elif child.tag in ("oMath", "oMathPara"):
                self._add(formatted(linear(child), paragraph))
            elif child.tag not in ("pPr", "sdtPr", *_DELETED):
                if child.tag == "sdt":
                    fill_control(child)
                self._inline(child, paragraph)
                if child.tag == "fldSimple":
                    self._runs[start:] = field_result(child.get("instr", ""), self._runs[start:])
                elif child.tag == "hyperlink":
                    href = self._part.href(child.get("r:id"))
                    self._runs[start:] = (replace(run, href=href) for run in self._runs[start:])

    def _run(self, run: Element, properties: Properties) -> None:
        for child in run:
            if child.tag == "fldChar":
                self._field_mark(child, properties)
            elif child.tag == "instrText" and self._fields:
                self._fields[-1].code.append(child.text or "")
            elif child.tag in ("footnoteReference", "endnoteReference"):
                self._note(child, run, properties)
                if is_on(child.get("customMarkFollows")):
                    break
            elif child.tag in ("drawing", "pict", "object"):
                if not formatted("", properties).unseen:
                    self._asides += self._drawing(child)
            elif child.tag in ("AlternateContent", "Choice", "Fallback"):
                self._run(child, properties)
            elif child.tag == "ruby":
                self._inline(next(child.iterfind("rubyBase"), child), properties)
            elif text := character(child, properties):
                self._add(formatted(text, properties))

    def _add(self, run: Run) -> None:
        if not self._fields or self._fields[-1].shown:
            self._runs.append(run)

    def _field_mark(self, mark: Element, properties: Properties) -> None:
        kind = mark.get("fldCharType")
        if kind == "begin":
            if len(self._fields) >= MAX_DEPTH:
                raise InputError(f"its fields are nested more than {MAX_DEPTH} deep; simplify it")
            if chosen := form_value(mark):
                self._add(formatted(chosen, properties))
            self._fields.append(_Field(len(self._runs), not self._fields or self._fields[-1].shown))
        elif kind == "separate" and self._fields:
            current = self._fields[-1]
            current.shown = current.within_shown and not is_contents("".join(current.code))
        elif kind == "end" and self._fields:
            ended = self._fields.pop()
            if ended.within_shown:
                self._runs[ended.start :] = field_result("".join(ended.code), self._runs[ended.start :])

    def _note(self, reference: Element, run: Element, properties: Properties) -> None:
        kind = reference.tag.removesuffix("Reference")
        if is_on(reference.get("customMarkFollows")):
            mark = "".join(character(child, properties) for child in run).strip() or "*"
        else:
            mark = self._notes.next_mark(kind)
        content = self._notes.take(kind, reference.get("id"))
        if content is not None and not formatted("", properties).unseen:
            self._add(Run(mark, Script.NOTE_MARK))
            self._asides.append(note(mark, text_lines(self._story(self._notes.parts[kind]).items(content))))

    def _drawing(self, drawing: Element) -> Iterator[Item]:
        if any(is_on(frame.get("hidden")) for frame in drawing.iterfind("*/docPr")):
            yield LeftOut("hidden shape")
        elif drawing.tag == "object":
            yield LeftOut("embedded object")
        elif (data := drawing.find("*/graphic/graphicData")) is not None and not _holds_shapes(data):
            yield from graphic(data, self._part)
        else:
            for shape in outermost(drawing, "txbxContent", "textpath", "pic", "imagedata"):
                if shape.tag == "txbxContent":
                    yield from self._story(self._part).items(shape)
                elif shape.tag == "textpath":  # WordArt, such as a watermark
                    yield from lines([Run(shape.get("string", ""))])
                else:
                    yield LeftOut("picture")

    def _table(self, table: Element) -> Iterator[Item]:
        first_row, first_column = (self._styles.emphasises(table, part) for part in ("firstRow", "firstCol"))
        for control in (*table.findall("sdt"), *table.findall("tr/sdt")):
            fill_control(control)
        rows: list[list[Box]] = []
        for row in outermost(table, "tr"):
            if row.find("trPr/del") is not None:
                continue
            if is_on(value(row, "trPr/hidden")):
                yield LeftOut("hidden row")
                continue
            boxes: list[Box] = []
            left, is_header = integer(value(row, "trPr/gridBefore")), is_on(value(row, "trPr/tblHeader"))
            for cell in outermost(row, "tc"):
                right = left + max(integer(value(cell, "tcPr/gridSpan")), 1)
                is_styled = (first_row and not rows) or (first_column and not boxes) or is_shaded(cell)
                content = list(self._story(self._part).items(cell))
                if boxes and _is_merged(cell, "hMerge"):
                    boxes[-1].right = right
                else:
                    boxes.append(Box(content, left, right, is_header, is_styled, _is_merged(cell, "vMerge")))
                left = right
            rows.append(boxes)
        yield Table(rows)

    def _story(self, part: Part) -> "Story":
        return Story(part, self._styles, self._numbering, self._notes)


def _holds_shapes(data: Element) -> bool:
    return any(child.tag in ("wsp", "wgp", "wpc", "lockedCanvas") for child in data)


def _is_merged(cell: Element, direction: str) -> bool:
    return value(cell, f"tcPr/{direction}", "restart") != "restart"
