"""The sheets of an .xlsx or .xlsm package.

openpyxl's loader is not used: it makes an object for every place that a merge or a link covers, cannot tell a
formula with no saved value from an empty cell, and drops text boxes.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from zipfile import ZipFile

from hoptrail.core.errors import InputError
from hoptrail.index.formats.blocks import LeftOut
from hoptrail.index.formats.date_formats import EPOCH_1900, EPOCH_1904, iso_days
from hoptrail.index.formats.excel.drawings import read_controls, read_drawing
from hoptrail.index.formats.excel.parts import Relationships
from hoptrail.index.formats.number_formats import built_in_format
from hoptrail.index.formats.office.lines import (
    STRUCK,
    Run,
    Script,
)
from hoptrail.index.formats.office.parts import is_on
from hoptrail.index.formats.sheets import NO_VALUE, Place, Sheet, area
from hoptrail.index.formats.tables import Cell
from hoptrail.index.formats.xml_parts import Element, local_name, parse_part, stream_part

MAX_CHARACTERS = 100_000_000
_SHEET_TAGS = ("row", "col", "mergeCell", "autoFilter", "hyperlink", "control")
_PRINTED_ROWS = re.compile(r"!(\$?\d+:\$?\d+)")
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_SCRIPTS = {"superscript": Script.RAISED, "subscript": Script.LOWERED}
_WHITE = {("theme", "0"), ("indexed", "9"), ("indexed", "65"), ("rgb", "FFFFFFFF"), ("rgb", "00FFFFFF")}


class _Font(NamedTuple):
    script: Script = Script.NONE
    bold: bool = False
    struck: bool = False

    def run(self, text: str) -> Run:
        return Run(text, self.script, unseen=STRUCK if self.struck else "")


class _Style(NamedTuple):
    code: str = "General"
    font: _Font = _Font()
    filled: bool = False
    centred_across: bool = False


_PLAIN = _Style()
_String = list[tuple[str, _Font | None]]
"""Runs of text. One without a font has its cell's."""


class Workbook:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        [name] = Relationships(archive, "").targets("officeDocument")
        self._root, self._related = parse_part(archive, name), Relationships(archive, name)
        in_1904 = any(is_on(found.get("date1904")) for found in self._root.iterfind("{*}workbookPr"))
        self._epoch = EPOCH_1904 if in_1904 else EPOCH_1900
        self._awaits_calculation = any(
            is_on(c.get("fullCalcOnLoad")) for c in self._root.iterfind("{*}calcPr")
        )
        self._characters = 0
        self._styles = {
            str(number): style
            for part in self._related.targets("styles")
            for number, style in enumerate(_styles(parse_part(archive, part)))
        }
        self._strings = [
            _string(item)
            for part in self._related.targets("sharedStrings")
            for item in stream_part(archive, part, "si")
        ]

    def sheets(self) -> Iterator[Sheet | LeftOut]:
        print_titles = {
            name.get("localSheetId"): name.text or ""
            for name in self._root.iterfind("{*}definedNames/{*}definedName[@name='_xlnm.Print_Titles']")
        }
        for number, entry in enumerate(self._root.iterfind("{*}sheets/{*}sheet")):
            kind, part = self._related.of(entry)
            if entry.get("state", "visible") != "visible":
                yield LeftOut("hidden sheet")
            elif kind == "chartsheet":
                yield LeftOut("chart")
            elif kind == "worksheet":
                sheet = Sheet(entry.get("name"))
                sheet.headers += map(area, _PRINTED_ROWS.findall(print_titles.get(str(number), "")))
                related = Relationships(self._archive, part)
                controls = self._read_grid(sheet, part, related)
                self._read_attachments(sheet, related, controls)
                yield sheet

    def _read_grid(self, sheet: Sheet, part: str, related: Relationships) -> dict[str, str]:
        """Fill the sheet, and return the part that describes each form control, by its shape's id."""
        row = -1
        controls: dict[str, str] = {}
        results: dict[Place, str | None] = {}
        for element in stream_part(self._archive, part, *_SHEET_TAGS):
            match local_name(element), local_name(element.getparent()):
                case "row", "sheetData":
                    row = int(float(element.get("r", row + 2))) - 1
                    if _is_hidden(element, "ht"):
                        sheet.rows.hide(range(row, row + 1))
                    self._read_row(sheet, element, row, results)
                case "col", "cols" if _is_hidden(element, "width"):
                    sheet.columns.hide(range(int(element.get("min")) - 1, int(element.get("max"))))
                case "mergeCell", _:
                    sheet.merge(area(element.get("ref")))
                case "autoFilter", "worksheet" if element.get("ref"):
                    sheet.filter(area(element.get("ref")))
                case "hyperlink", _:
                    sheet.link(area(element.get("ref")).corner, related.of(element).target)
                case "control", _ if related.of(element).kind == "ctrlProp":
                    controls[element.get("shapeId")] = related.of(element).target
        # Programs that cannot calculate save every result as zero, and ask Excel to put that right.
        are_placeholders = self._awaits_calculation and not set(results.values()) - {"0", "", None}
        for place, result in results.items():
            if result is None or (result == "0" and are_placeholders):
                sheet.cells[place] = Cell(NO_VALUE)
                sheet.left_out["uncalculated formula"] += 1
        return controls

    def _read_row(self, sheet: Sheet, element: Element, row: int, results: dict[Place, str | None]) -> None:
        """Add a row's cells to the sheet, and the saved results of its formulas to `results`."""
        from openpyxl.utils import column_index_from_string

        column, centred = -1, []
        for cell in element.iterchildren("{*}c"):
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) - 1 if letters else column + 1
            style = self._styles.get(cell.get("s", "0"), _PLAIN)
            if style.centred_across:
                centred.append(column)
            children = {local_name(child): child for child in cell}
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
        sheet.centre_across(row, centred)

    def _value(self, sheet: Sheet, kind: str, value: Any, style: _Style) -> _String:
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

    def _read_attachments(self, sheet: Sheet, related: Relationships, controls: dict[str, str]) -> None:
        for part in related.targets("table"):
            table = parse_part(self._archive, part)
            sheet.tables.append(area(table.get("ref")))
            if table.get("headerRowCount") != "0":
                sheet.filter(sheet.tables[-1])
        for part in related.targets("comments"):
            sheet.left_out["comment"] += sum(1 for _ in stream_part(self._archive, part, "comment"))
        for part in related.targets("drawing"):
            read_drawing(sheet, parse_part(self._archive, part), controls)
        properties = [parse_part(self._archive, part) for part in controls.values()]
        for part in related.targets("vmlDrawing"):
            # Excel leaves the line breaks of these unclosed, as in HTML.
            read_controls(sheet, parse_part(self._archive, part, recover=True), properties)


def _is_hidden(line: Element, size: str) -> bool:
    return is_on(line.get("hidden")) or float(line.get(size, 1)) == 0


def _styles(root: Element) -> Iterator[_Style]:
    codes = {int(f.get("numFmtId")): f.get("formatCode") for f in root.iterfind("{*}numFmts/{*}numFmt")}
    fonts = dict(enumerate(map(_font, root.iterfind("{*}fonts//{*}font"))))
    fills = dict(enumerate(map(_is_filled, root.iterfind("{*}fills/{*}fill"))))
    for style in root.iterfind("{*}cellXfs/{*}xf"):
        code, font, fill = (int(style.get(name, 0)) for name in ("numFmtId", "fontId", "fillId"))
        yield _Style(
            code=codes.get(code) or built_in_format(code),
            font=fonts.get(font, _Font()),
            filled=fills.get(fill, False),
            centred_across=style.find("{*}alignment[@horizontal='centerContinuous']") is not None,
        )


def _font(element: Element) -> _Font:
    values = {local_name(child): child.get("val", "1") for child in element.iterchildren("{*}*")}
    script = _SCRIPTS.get(values.get("vertAlign", ""), Script.NONE)
    return _Font(script, is_on(values.get("b")), is_on(values.get("strike")))


def _is_filled(fill: Element) -> bool:
    colour = fill.find("{*}patternFill[@patternType='solid']/{*}fgColor")
    return colour is not None and (float(colour.get("tint", 0)) < 0 or _WHITE.isdisjoint(colour.items()))


def _string(item: Element) -> _String:
    """Return the runs of a string, without the readings that Japanese text has above it."""
    runs: _String = []
    for child in item.iterchildren("{*}t", "{*}r"):
        is_run = local_name(child) == "r"
        text, font = (child.findtext("{*}t"), child.find("{*}rPr")) if is_run else (child.text, None)
        runs.append((_ESCAPED.sub(_unescaped, text or ""), None if font is None else _font(font)))
    return runs


def _unescaped(found: re.Match[str]) -> str:
    character = chr(int(found[1], 16))
    return character if character.isprintable() else " "
