"""The text boxes, check boxes, charts and pictures that float above the cells of an .xlsx sheet."""

from collections.abc import Container, Iterator, Sequence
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


def read_drawing(sheet: Sheet, drawing: Element, controls: Container[str]) -> None:
    """Read every shape but those whose ids are in `controls`, which only stand in for form controls."""
    # A fallback only tells older programs that they cannot show the shape.
    for fallback in list(drawing.iter("{*}Fallback")):
        fallback.clear()
    anchors = drawing.iter("{*}twoCellAnchor", "{*}oneCellAnchor", "{*}absoluteAnchor")
    for anchor in sorted(anchors, key=lambda anchor: int(anchor.findtext("{*}from/{*}row") or 0)):
        if any(names.get("id") in controls for names in anchor.iterfind("{*}sp/*/{*}cNvPr")):
            continue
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
        look: dict[str, str] = next((dict(properties.attrib) for properties in run.iterfind("{*}rPr")), {})
        height = float(look.get("baseline", "0").rstrip("%"))
        script = Script.RAISED if height > 0 else Script.LOWERED if height < 0 else Script.NONE
        is_struck = look.get("strike", "noStrike") != "noStrike"
        yield Run(run.findtext("{*}t", " "), script, unseen=STRUCK if is_struck else "")


def read_controls(sheet: Sheet, drawing: Element, properties: Sequence[Element]) -> None:
    """Write each check box and option button into the cell that it lies on."""
    controls = [c for c in drawing.iterfind(".//{*}ClientData") if c.get("ObjectType") != "Note"]
    boxes = [control for control in controls if _is_box(control.get("ObjectType"))]
    sheet.left_out["form control"] += len(controls) - len(boxes)
    states = [box.findtext("{*}Checked", "").strip() == "1" for box in boxes]
    # LibreOffice saves the states only in the controls' properties, which come in the same order.
    stated = [found.get("checked") == "Checked" for found in properties if _is_box(found.get("objectType"))]
    if not any(states) and len(stated) == len(boxes):
        states = stated
    for control, is_checked in zip(boxes, states, strict=True):
        shape, anchor = control.getparent(), control.findtext("{*}Anchor")
        if not anchor or "visibility:hidden" in shape.get("style", "").replace(" ", ""):
            continue
        column, _, top, top_offset, _, _, bottom, bottom_offset = map(int, anchor.split(","))
        # A box is often taller than its row, so it belongs where its middle is.
        offsets = min(top_offset, _ROW_PIXELS - 1) + min(bottom_offset, _ROW_PIXELS - 1)
        place = (int(top + bottom + offsets / _ROW_PIXELS) // 2, column)
        state = CHECKED if is_checked else UNCHECKED
        label = " ".join(text for box in shape.iterfind("{*}textbox") for text in box.itertext())
        cell = sheet.cells.get(place, Cell())
        sheet.cells[place] = replace(cell, text=tidy(f"{cell.text} {state} {label}"))


def _is_box(kind: str | None) -> bool:
    return (kind or "").lower() in ("checkbox", "radio")
