"""The text boxes, check boxes, charts and pictures that float above the cells of an .xlsx sheet."""

from collections.abc import Iterator
from dataclasses import replace

from hoptrail.index.formats.blocks import CHECKED, UNCHECKED, Paragraph, tidy
from hoptrail.index.formats.office.lines import (
    STRUCK,
    Run,
    Script,
)
from hoptrail.index.formats.office.parts import is_on
from hoptrail.index.formats.sheets import Area, Sheet, one_line
from hoptrail.index.formats.tables import Cell
from hoptrail.index.formats.xml_parts import Element, local_name

_ROW_PIXELS = 20


def read_drawing(sheet: Sheet, drawing: Element) -> None:
    # A fallback only tells older programs that they cannot show the shape.
    for fallback in list(drawing.iter("{*}Fallback")):
        fallback.clear()
    anchors = drawing.iter("{*}twoCellAnchor", "{*}oneCellAnchor", "{*}absoluteAnchor")
    for anchor in sorted(anchors, key=lambda anchor: int(anchor.findtext("{*}from/{*}row") or 0)):
        if _is_folded_away(sheet, anchor):
            sheet.left_out["hidden shape"] += 1
        else:
            _read_shapes(sheet, anchor)


def _is_folded_away(sheet: Sheet, anchor: Element) -> bool:
    if anchor.find("{*}to") is None or anchor.get("editAs", "twoCell") != "twoCell":
        return False
    top, bottom, left, right = (
        int(anchor.findtext(f"{{*}}{end}/{{*}}{axis}")) for axis in ("row", "col") for end in ("from", "to")
    )
    return sheet.is_hidden(Area(range(top, bottom + 1), range(left, right + 1)))


def _read_shapes(sheet: Sheet, parent: Element) -> None:
    for shape in parent.iterchildren("{*}*"):
        if any(is_on(properties.get("hidden")) for properties in shape.iterfind("*/{*}cNvPr")):
            continue
        match local_name(shape):
            case "grpSp" | "AlternateContent" | "Choice":
                _read_shapes(sheet, shape)
            case "pic":
                sheet.left_out["picture"] += 1
            case "graphicFrame":
                sheet.left_out["diagram" if shape.find(".//{*}chart") is None else "chart"] += 1
            case "sp":
                for paragraph in shape.iterfind("{*}txBody/{*}p"):
                    sheet.drawn.append(Paragraph(one_line(list(_runs(paragraph)), sheet.left_out)))
                    sheet.left_out["equation"] += len(paragraph.findall(".//{*}oMath"))


def _runs(paragraph: Element) -> Iterator[Run]:
    for run in paragraph.iterchildren("{*}r", "{*}fld", "{*}br"):
        look = next((properties.attrib for properties in run.iterfind("{*}rPr")), {})
        height = float(look.get("baseline", "0").rstrip("%"))
        script = Script.RAISED if height > 0 else Script.LOWERED if height < 0 else Script.NONE
        is_struck = look.get("strike", "noStrike") != "noStrike"
        yield Run(run.findtext("{*}t", " "), script, unseen=STRUCK if is_struck else "")


def read_controls(sheet: Sheet, drawing: Element) -> None:
    """Write each check box and option button into the cell that it lies on."""
    for control in drawing.iterfind(".//{*}ClientData"):
        shape, kind = control.getparent(), control.get("ObjectType")
        if kind == "Note" or "visibility:hidden" in shape.get("style", "").replace(" ", ""):
            continue
        anchor = control.findtext("{*}Anchor")
        if kind not in ("Checkbox", "Radio") or not anchor:
            sheet.left_out["form control"] += 1
            continue
        column, _, top, top_offset, _, _, bottom, bottom_offset = map(int, anchor.split(","))
        # A box is often taller than its row, so it belongs where its middle is.
        offsets = min(top_offset, _ROW_PIXELS - 1) + min(bottom_offset, _ROW_PIXELS - 1)
        place = (int(top + bottom + offsets / _ROW_PIXELS) // 2, column)
        state = CHECKED if control.findtext("{*}Checked", "").strip() == "1" else UNCHECKED
        label = " ".join(text for box in shape.iterfind("{*}textbox") for text in box.itertext())
        cell = sheet.cells.get(place, Cell())
        sheet.cells[place] = replace(cell, text=tidy(f"{cell.text} {state} {label}"))
