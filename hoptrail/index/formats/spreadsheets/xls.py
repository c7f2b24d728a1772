"""The sheets of a workbook in Excel's binary format."""

import struct
from collections.abc import Iterator
from io import StringIO
from itertools import pairwise
from typing import Any

import xlrd

from hoptrail.core.errors import InputError
from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import LeftOut
from hoptrail.index.formats.decoding import decoded
from hoptrail.index.formats.file import File
from hoptrail.index.formats.office.lines import STRUCK, Run, Script
from hoptrail.index.formats.spreadsheets.areas import WHOLE_SHEET, Area
from hoptrail.index.formats.spreadsheets.date_formats import EPOCH_1900, EPOCH_1904
from hoptrail.index.formats.spreadsheets.number_formats import built_in_format, sets_colour
from hoptrail.index.formats.spreadsheets.sheets import NO_VALUE, Sheet, workbook_document

_SCRIPTS = {1: Script.RAISED, 2: Script.LOWERED}
_XLS_ROWS = 2**16
_CENTRED_ACROSS = 6
_WHITE = (255, 255, 255)
_BEGIN_RECORD, _END_RECORD, _OBJECT_RECORD = 0x809, 0x0A, 0x5D
# A conditional format of the older or the newer kind, a table, a pivot table and a background picture.
_PAINTING_RECORDS = (0x1B0, 0x879, 0x872, 0xB0, 0xE9)
_OBJECT_KINDS = {
    **dict.fromkeys([2, 3, 6, 30], "shape"),
    5: "chart",
    8: "picture",
    **dict.fromkeys([11, 12, 18], "form control"),
    25: "comment",
}


def read_xls(data: bytes, file: File) -> list[Document]:
    return [workbook_document(file, _sheets(data))]


def _sheets(data: bytes) -> Iterator[Sheet | LeftOut]:
    with _opened(data) as book:
        for number in range(book.nsheets):
            source = book.sheet_by_index(number)
            yield LeftOut("hidden sheet") if source.visibility else _sheet(book, source)
            book.unload_sheet(number)


def _opened(data: bytes) -> Any:
    try:
        return xlrd.open_workbook(
            file_contents=data, logfile=StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise InputError("it has a password; save it again without one") from error
        raise InputError(
            "it is not in Excel's binary format, and may be a web page, CSV or .xlsx under this name;"
            " give it its true suffix, or open it and save it as .xlsx"
        ) from error


def _sheet(book: Any, source: Any) -> Sheet:
    sheet = Sheet(source.name)
    _read_records(sheet, book, source.number)
    for row in range(source.nrows):
        for column, cell in enumerate(source.row(row)):
            if cell.value != "":
                _put(sheet, book, (row, column), cell, source.rich_text_runlist_map.get((row, column), []))
        aligns = (book.xf_list[cell.xf_index].alignment.hor_align for cell in source.row(row))
        sheet.centre_across(row, (column for column, align in enumerate(aligns) if align == _CENTRED_ACROSS))
    for row, line in source.rowinfo_map.items():
        if line.hidden or not (line.height or line.has_default_height):
            sheet.rows.hide(range(row, row + 1))
    for column, line in source.colinfo_map.items():
        if line.hidden or not line.width:
            sheet.columns.hide(range(column, column + 1))
    for top, bottom, left, right in source.merged_cells:
        sheet.merge(Area(range(top, bottom), range(left, right)))
    for link in source.hyperlink_list:
        target = link.url_or_path or ""
        sheet.link((link.frowx, link.fcolx), decoded(target) if isinstance(target, bytes) else target)
    for area in _named_areas(book, source.number, "_FilterDatabase"):
        sheet.filter(area)
    sheet.headers += (
        area for area in _named_areas(book, source.number, "Print_Titles") if len(area.rows) < _XLS_ROWS
    )
    return sheet


def _put(sheet: Sheet, book: Any, place: tuple[int, int], cell: Any, changes: list[tuple[int, int]]) -> None:
    """Add a cell. `changes` gives the offset and the font of each run of its text."""
    style = book.xf_list[cell.xf_index]
    code = getattr(book.format_map.get(style.format_key), "format_str", None) or built_in_format(
        style.format_key
    )
    is_recoloured = bool(changes) or sets_colour(code)
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        text, code = sheet.number(cell.value, code, EPOCH_1904 if book.datemode else EPOCH_1900), "@"
    elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
        text = "yes" if cell.value else "no"
    elif cell.ctype == xlrd.XL_CELL_ERROR:
        text = NO_VALUE
        sheet.left_out["error value"] += 1
    else:
        text = cell.value
    runs = []
    for (start, number), (end, _) in pairwise([(0, style.font_index), *changes, (len(text), 0)]):
        font = book.font_list[number]
        script = _SCRIPTS.get(font.escapement, Script.NONE)
        runs.append(Run(text[start:end], script, unseen=STRUCK if font.struck_out else ""))
    colour = book.colour_map.get(style.background.pattern_colour_index)
    is_filled = style.background.fill_pattern == 1 and colour not in (None, _WHITE)
    font = book.font_list[style.font_index]
    sheet.put(place, runs, code, emphasised=is_filled or font.weight > 500)
    is_on_white = not style.background.fill_pattern or colour == _WHITE
    if is_on_white and book.colour_map.get(font.colour_index) == _WHITE and not is_recoloured:
        sheet.white.add(place)


def _named_areas(book: Any, number: int, label: str) -> Iterator[Area]:
    name = book.name_and_scope_map.get((label.lower(), number))
    if name is not None and name.result is not None and name.result.kind == xlrd.oREF:
        for reference in name.result.value or ():
            yield Area(range(reference.rowxlo, reference.rowxhi), range(reference.colxlo, reference.colxhi))


def _read_records(sheet: Sheet, book: Any, number: int) -> None:
    """Note what floats above a sheet's cells or colours them, from the records that xlrd passes over."""
    position, depth = book._sh_abs_posn[number], 0
    while book.biff_version >= 80 and position + 4 <= len(book.mem):
        record, length = struct.unpack_from("<HH", book.mem, position)
        depth += (record == _BEGIN_RECORD) - (record == _END_RECORD)
        if depth == 0:
            break
        if record == _OBJECT_RECORD and depth == 1:
            [kind] = struct.unpack_from("<H", book.mem, position + 8)
            sheet.left_out.update([_OBJECT_KINDS[kind]] if kind in _OBJECT_KINDS else [])
        elif record in _PAINTING_RECORDS:
            sheet.painted = [WHOLE_SHEET]
        position += 4 + length
