"""The text boxes, check boxes, charts and pictures that float above the cells of an .xlsx sheet."""

from collections.abc import Container, Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

from hoptrail.index.formats.blocks import CHECKED, UNCHECKED, tidy
from hoptrail.index.formats.office import flow
from hoptrail.index.formats.office.drawingml import shape_lines, shapes
from hoptrail.index.formats.office.parts import Part, integer, outermost
from hoptrail.index.formats.spreadsheets.areas import Area
from hoptrail.index.formats.spreadsheets.sheets import Sheet
from hoptrail.index.formats.tables import Cell

_ROW_PIXELS = 20


def read_drawing(sheet: Sheet, drawing: Part, controls: Container[str]) -> None:
    """Read every shape but those whose ids are in `controls`, which only stand in for form controls."""
    anchors = outermost(drawing.root, "twoCellAnchor", "oneCellAnchor", "absoluteAnchor")
    for anchor in sorted(anchors, key=lambda anchor: integer(anchor.findtext("from/row"))):
        if any(names.get("id") in controls for names in anchor.iterfind("sp/*/cNvPr")):
            continue
        for shape, is_hidden in shapes(anchor, _is_folded_away(sheet, anchor)):
            if is_hidden:
                sheet.left_out["hidden shape"] += 1
            elif shape.tag == "pic":
                sheet.left_out["picture"] += 1
            elif shape.tag == "graphicFrame":
                sheet.left_out["diagram" if shape.find(".//chart") is None else "chart"] += 1
            else:
                sheet.drawn += flow.blocks(shape_lines(shape, drawing))


def _is_folded_away(sheet: Sheet, anchor: Element) -> bool:
    if anchor.find("to") is None or anchor.get("editAs", "twoCell") != "twoCell":
        return False
    top, bottom, left, right = (
        integer(anchor.findtext(f"{end}/{axis}")) for axis in ("row", "col") for end in ("from", "to")
    )
    return sheet.is_hidden(Area(range(top, bottom + 1), range(left, right + 1)))


def read_controls(sheet: Sheet, drawing: Element, properties: Sequence[Element]) -> None:
    """Write each check box and option button into the cell that it lies on."""
    described = ((shape, control) for shape in drawing.iter() for control in shape.findall("ClientData"))
    controls = [(shape, control) for shape, control in described if control.get("ObjectType") != "Note"]
    boxes = [(shape, control) for shape, control in controls if _is_box(control.get("ObjectType"))]
    sheet.left_out["form control"] += len(controls) - len(boxes)
    states = [box.findtext("Checked", "").strip() == "1" for _, box in boxes]
    # LibreOffice saves the states only in the controls' properties, which come in the same order.
    stated = [found.get("checked") == "Checked" for found in properties if _is_box(found.get("objectType"))]
    if not any(states) and len(stated) == len(boxes):
        states = stated
    for (shape, control), is_checked in zip(boxes, states, strict=True):
        anchor = control.findtext("Anchor")
        if not anchor or "visibility:hidden" in shape.get("style", "").replace(" ", ""):
            continue
        column, _, top, top_offset, _, _, bottom, bottom_offset = map(int, anchor.split(","))
        # A box is often taller than its row, so it belongs where its middle is.
        offsets = min(top_offset, _ROW_PIXELS - 1) + min(bottom_offset, _ROW_PIXELS - 1)
        place = (int(top + bottom + offsets / _ROW_PIXELS) // 2, column)
        state = CHECKED if is_checked else UNCHECKED
        label = " ".join(text for box in shape.iterfind("textbox") for text in box.itertext())
        cell = sheet.cells.get(place, Cell())
        sheet.cells[place] = replace(cell, text=tidy(f"{cell.text} {state} {label}"))


def _is_box(kind: str | None) -> bool:
    return (kind or "").lower() in ("checkbox", "radio")
