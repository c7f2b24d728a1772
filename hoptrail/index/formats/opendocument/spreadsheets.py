"""The sheets of an OpenDocument spreadsheet."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from hoptrail.index.formats.blocks import LeftOut, tidy
from hoptrail.index.formats.office import flow
from hoptrail.index.formats.opendocument.data_styles import format_code
from hoptrail.index.formats.opendocument.names import attribute, children
from hoptrail.index.formats.opendocument.styles import Look, is_bold, is_hidden, is_shaded, run
from hoptrail.index.formats.opendocument.text import TextReader
from hoptrail.index.formats.packages import Element, local_name
from hoptrail.index.formats.spreadsheets.areas import Area, area
from hoptrail.index.formats.spreadsheets.date_formats import EPOCH_1904, iso_days
from hoptrail.index.formats.spreadsheets.number_formats import shown_number, shown_text
from hoptrail.index.formats.spreadsheets.sheets import NO_VALUE, Sheet, one_line
from hoptrail.index.formats.tables import Cell

_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_RANGE = re.compile(r"\$?('(?:[^']|'')*'|[^.']*)\.([$A-Z\d]+):.*\.([$A-Z\d]+)")
_NUMBERS = ("float", "percentage", "currency")
_TRUTHS = {"TRUE": "yes", "FALSE": "no"}
_SEPARATORS = re.compile(r"[-−.,'’\s]|^0(?=[.,])")
_IN_TEXT = ("p", "h", "list", "control")


def sheets(reader: TextReader, body: Element) -> Iterator[Sheet | LeftOut]:
    cells = _CellReader(reader)
    for table in children(body, "table"):
        if is_hidden(reader.styles.of("table", attribute(table, "table:style-name"))):
            yield LeftOut("hidden sheet")
            continue
        sheet = Sheet(attribute(table, "table:name"))
        reader.tables.fill(sheet, table, cells.read)
        if sheet.headers:  # the rows that are printed on every page are one area
            first, last = sheet.headers[0], sheet.headers[-1]
            sheet.headers = [Area(range(first.rows.start, last.rows.stop), first.columns)]
        for database in body.iterfind("{*}database-ranges/{*}database-range"):
            _add_database(sheet, database)
        sheet.drawn += flow.blocks(reader.body(table.iterfind("{*}shapes/*")))
        yield sheet
    yield from reader.report()


def _add_database(sheet: Sheet, database: Element) -> None:
    """Add a named table or a filter. Sorting also leaves a nameless range behind, which states nothing."""
    found = _RANGE.fullmatch(attribute(database, "table:target-range-address"))
    if not found or sheet.name not in (found[1], found[1][1:-1].replace("''", "'")):
        return
    cells = area(f"{found[2]}:{found[3]}")
    is_named = not attribute(database, "table:name").startswith("__Anonymous")
    if is_named:
        sheet.tables.append(cells)
    has_filter = attribute(database, "table:display-filter-buttons") == "true"
    if (is_named or has_filter) and attribute(database, "table:contains-header") != "false":
        sheet.filter(cells)


class _CellReader:
    def __init__(self, reader: TextReader) -> None:
        self._reader = reader
        self._code = cache(partial(format_code, reader.styles))

    def read(self, element: Element, look: Look) -> Cell | None:
        reader = self._reader
        reader.defer(child for child in element if local_name(child) not in _IN_TEXT)
        code = self._code(look.get("data-style", ""))
        value = self._value(element, code, has_style="data-style" in look)
        if value is None:
            cell = reader.cell(children(element, *_IN_TEXT), look)
            # The saved text already has the format's words, so only a format that hides it matters.
            text = cell.text if shown_text(cell.text, code or "@") else ""
        else:
            cell = reader.cell(children(element, "control"))
            text = tidy(f"{one_line([run(value, look)], reader.left_out)} {cell.text}")
        if not text and not any("".join(p.itertext()).strip() for p in children(element, "p")):
            reader.left_out["hidden cell"] += bool(code and attribute(element, "office:value"))
            return None
        return replace(cell, text=text, emphasised=is_bold(look) or is_shaded(look))

    def _value(self, element: Element, code: str | None, has_style: bool) -> str | None:
        """Return what a cell shows by its value, or None if its saved text is to be read."""
        kind, saved = attribute(element, "office:value-type"), element.find("{*}p")
        if attribute(element, "calcext:value-type") == "error":
            self._reader.left_out["error value"] += 1
            return NO_VALUE
        if not kind and attribute(element, "table:formula") and saved is None:
            self._reader.left_out["uncalculated formula"] += 1
            return NO_VALUE
        if kind == "boolean":
            return "yes" if attribute(element, "office:boolean-value") == "true" else "no"
        if saved is None:
            return _formatted(element, kind, code) or attribute(element, "office:string-value")
        if has_style and code is None:
            return None
        text, shown = tidy("".join(saved.itertext())), _formatted(element, kind, code)
        if kind not in _NUMBERS:
            return shown
        if text in _TRUTHS:
            return _TRUTHS[text]
        # A data style cannot say all that a format did, so it only settles the separators and the sign.
        is_general = kind == "float" and code in (None, "General")
        return shown if is_general or _SEPARATORS.sub("", text) == _SEPARATORS.sub("", shown or "") else None


def _formatted(cell: Element, kind: str, code: str | None) -> str | None:
    if kind in _NUMBERS:
        usual = {"percentage": "0.##%", "currency": f'General" {attribute(cell, "office:currency")}"'}
        return shown_number(float(attribute(cell, "office:value")), code or usual.get(kind, ""))
    if kind == "date":
        days = iso_days(attribute(cell, "office:date-value"))
        return shown_number(days, code or ("d mmmm yyyy hh:mm" if days % 1 else "d mmmm yyyy"), EPOCH_1904)
    if kind == "time" and (found := _DURATION.fullmatch(attribute(cell, "office:time-value"))):
        days, hours, minutes, seconds = (float(part or 0) for part in found.groups()[1:])
        days += (hours + (minutes + seconds / 60) / 60) / 24
        return shown_number(-days if found[1] else days, code or "[hh]:mm:ss")
    return None
