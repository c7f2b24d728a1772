"""The sheets of an .xlsx or .xlsm package.

openpyxl's loader is not used: it makes an object for every place that a merge or a link covers, cannot tell a
formula with no saved value from an empty cell, and drops text boxes.
"""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from openpyxl.utils import column_index_from_string

from hoptrail.core.errors import InputError
from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import LeftOut
from hoptrail.index.formats.file import File
from hoptrail.index.formats.office.parts import Part, integer, is_on, main_part
from hoptrail.index.formats.spreadsheets.areas import WHOLE_SHEET, Place, area
from hoptrail.index.formats.spreadsheets.date_formats import EPOCH_1900, EPOCH_1904, iso_days
from hoptrail.index.formats.spreadsheets.drawings import read_controls, read_drawing
from hoptrail.index.formats.spreadsheets.sheets import NO_VALUE, Sheet, workbook_document
from hoptrail.index.formats.spreadsheets.xlsx_styles import (
    Font,
    Style,
    cell_styles,
    read_font,
    striking_formats,
)
from hoptrail.index.formats.tables import Cell

MAX_CHARACTERS = 100_000_000
_SHEET_PATHS = (
    "sheetData/row",
    "cols/col",
    "mergeCell",
    "worksheet/autoFilter",
    "hyperlink",
    "control",
    "worksheet/conditionalFormatting",
    "sqref",
    "worksheet/picture",
)
_PRINTED_ROWS = re.compile(r"!(\$?\d+:\$?\d+)")
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_PLAIN = Style()
_String = list[tuple[str, Font | None]]
"""Runs of text. One without a font has its cell's."""


def read_xlsx(data: bytes, file: File) -> list[Document]:
    return [workbook_document(file, _Workbook(main_part(data, "workbook")).sheets())]


class _Workbook:
    def __init__(self, book: Part) -> None:
        self._book = book
        in_1904 = any(is_on(found.get("date1904")) for found in book.root.findall("workbookPr"))
        self._epoch = EPOCH_1904 if in_1904 else EPOCH_1900
        self._awaits_calculation = any(is_on(c.get("fullCalcOnLoad")) for c in book.root.findall("calcPr"))
        self._characters = 0
        self._styles = cell_styles(book.of_kind("styles").root)
        self._striking = striking_formats(book.of_kind("styles").root)
        self._strings = [_string(item) for item in book.of_kind("sharedStrings").stream("si")]

    def sheets(self) -> Iterator[Sheet | LeftOut]:
        print_titles = {
            name.get("localSheetId"): name.text or ""
            for name in self._book.root.iterfind("definedNames/definedName[@name='_xlnm.Print_Titles']")
        }
        for number, entry in enumerate(self._book.root.iterfind("sheets/sheet")):
            kind = self._book.relationship(entry.get("r:id")).kind
            if entry.get("state", "visible") != "visible":
                yield LeftOut("hidden sheet")
            elif kind == "chartsheet":
                yield LeftOut("chart")
            elif kind == "worksheet":
                sheet = Sheet(entry.get("name", ""))
                sheet.headers += map(area, _PRINTED_ROWS.findall(print_titles.get(str(number), "")))
                part = self._book.related(entry.get("r:id"))
                controls = self._read_grid(sheet, part)
                _read_attachments(sheet, part, controls)
                yield sheet

    def _read_grid(self, sheet: Sheet, part: Part) -> dict[str, Part]:
        """Fill the sheet, and return the part that describes each form control, by its shape's id."""
        row = -1
        controls: dict[str, Part] = {}
        results: dict[Place, str | None] = {}
        for element in part.stream(*_SHEET_PATHS):
            match element.tag:
                case "row":
                    row = integer(element.get("r"), row + 2) - 1
                    if _is_hidden(element, "ht"):
                        sheet.rows.hide(range(row, row + 1))
                    self._read_row(sheet, element, row, results)
                case "col" if _is_hidden(element, "width"):
                    sheet.columns.hide(range(integer(element.get("min")) - 1, integer(element.get("max"))))
                case "mergeCell":
                    sheet.merge(area(element.attrib["ref"]))
                case "autoFilter" if element.get("ref"):
                    sheet.filter(area(element.attrib["ref"]))
                case "hyperlink":
                    sheet.link(area(element.attrib["ref"]).corner, part.href(element.get("r:id")))
                case "conditionalFormatting":
                    sheet.painted += map(area, element.get("sqref", "").split())
                    # Their conditions are formulas, which only a spreadsheet program can work out.
                    rules = (rule.get("dxfId") in self._striking for rule in element)
                    sheet.left_out["conditional strike-out"] += sum(rules)
                case "sqref":  # the areas of a conditional format of a newer kind
                    sheet.painted += map(area, (element.text or "").split())
                case "picture":
                    sheet.painted.append(WHOLE_SHEET)
                case "control" if part.relationship(element.get("r:id")).kind == "ctrlProp":
                    controls[element.attrib["shapeId"]] = part.related(element.get("r:id"))
        # Programs that cannot calculate save every result as zero, and ask Excel to put that right.
        are_placeholders = self._awaits_calculation and not set(results.values()) - {"0", "", None}
        for place, result in results.items():
            if result is None or (result == "0" and are_placeholders):
                sheet.cells[place] = Cell(NO_VALUE)
                sheet.left_out["uncalculated formula"] += 1
        return controls

    def _read_row(self, sheet: Sheet, element: Element, row: int, results: dict[Place, str | None]) -> None:
        """Add a row's cells to the sheet, and the saved results of its formulas to `results`."""
        column, centred = -1, []
        for cell in element.findall("c"):
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) - 1 if letters else column + 1
            style = self._styles.get(cell.get("s", "0"), _PLAIN)
            if style.centred_across:
                centred.append(column)
            children = {child.tag: child for child in cell}
            kind, value = cell.get("t", "n"), children["v"].text if "v" in children else None
            if "f" in children and "is" not in children:
                results[row, column] = value or ("" if kind == "str" and "v" in children else None)
            if value or "is" in children:
                string = (
                    _string(children["is"]) if "is" in children else self._value(sheet, kind, value, style)
                )
                runs = [(font or style.font).run(text) for text, font in string]
                code = "@" if kind in ("n", "d") else style.code
                sheet.put((row, column), runs, code, emphasised=style.font.bold or style.filled)
                if style.on_white and all((font or style.font).white for _, font in string):
                    sheet.white.add((row, column))
        sheet.centre_across(row, centred)

    def _value(self, sheet: Sheet, kind: str, value: Any, style: Style) -> _String:
        match kind:
            case "s":
                string = self._strings[int(value)]
                # Any number of cells may share one long string.
                self._characters += sum(len(text) + 1 for text, _ in string)
                if self._characters > MAX_CHARACTERS:
                    raise InputError(f"its cells hold over {MAX_CHARACTERS:,} characters; split it")
                return string
            case "n":
                text = sheet.number(float(value), style.code, self._epoch)
            case "d":
                text = sheet.number(iso_days(value), style.code, EPOCH_1904)
            case "b":
                text = "yes" if is_on(value) else "no"
            case "e":
                text = NO_VALUE
                sheet.left_out["error value"] += 1
            case _:
                text = value
        return [(text, None)]


def _read_attachments(sheet: Sheet, part: Part, controls: dict[str, Part]) -> None:
    for table in part.all_of_kind("table"):
        sheet.tables.append(area(table.root.attrib["ref"]))
        if table.root.get("headerRowCount") != "0":
            sheet.filter(sheet.tables[-1])
    pivots = (pivot.root.find("location") for pivot in part.all_of_kind("pivotTable"))
    sheet.painted += (area(location.attrib["ref"]) for location in pivots if location is not None)
    sheet.left_out["comment"] += sum(1 for _ in part.of_kind("comments").stream("comment"))
    read_drawing(sheet, part.of_kind("drawing"), controls)
    for drawing in part.all_of_kind("vmlDrawing"):
        read_controls(sheet, drawing.root, [control.root for control in controls.values()])


def _is_hidden(line: Element, size: str) -> bool:
    return is_on(line.get("hidden")) or float(line.get(size, 1)) == 0


def _string(item: Element) -> _String:
    """Return the runs of a string, without the readings that Japanese text has above it."""
    runs: _String = []
    for child in item:
        if child.tag not in ("t", "r"):
            continue
        text, font = child.findtext("t", child.text), child.find("rPr")
        runs.append((_ESCAPED.sub(_unescaped, text or ""), None if font is None else read_font(font)))
    return runs


def _unescaped(found: re.Match[str]) -> str:
    character = chr(int(found[1], 16))
    return character if character.isprintable() else " "
