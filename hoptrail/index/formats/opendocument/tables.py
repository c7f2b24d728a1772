"""The rows and columns of a table, which are the same in a text, a slide and a spreadsheet."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

from hoptrail.core.errors import InputError
from hoptrail.index.formats.opendocument.names import attribute, children, count
from hoptrail.index.formats.opendocument.styles import Look, Styles, is_hidden
from hoptrail.index.formats.packages import Element, local_name
from hoptrail.index.formats.spreadsheets.sheets import MAX_COLUMNS, MAX_ROWS, Area, Sheet
from hoptrail.index.formats.tables import Cell

MAX_COPIES = 1_000_000
"""How many cells a file may make by repeating others. A long cell counts as several."""
_CHARACTERS_PER_COPY = 50

CellReader = Callable[[Element, Look], Cell | None]


class TableReader:
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._copies = 0

    def fill(self, sheet: Sheet, table: Element, read_cell: CellReader) -> None:
        """Add a table's cells to a sheet. `read_cell` is asked only for cells that a reader sees."""
        column_styles: list[str] = []
        for column, columns in self._lines(table, "column", MAX_COLUMNS):
            column_styles += [attribute(column, "table:default-cell-style-name")] * len(columns)
            if self._is_hidden(column, "table-column"):
                sheet.columns.hide(columns)
        for row, rows in self._lines(table, "row", MAX_ROWS):
            if self._is_hidden(row, "table-row"):
                sheet.rows.hide(rows)
        for row, rows in self._lines(table, "row", MAX_ROWS):
            stop = 0
            for element in children(row, "table-cell", "covered-table-cell"):
                columns = range(stop, stop := stop + count(element, "table:number-columns-repeated"))
                if local_name(element) == "table-cell" and (len(element) or _has_value(element)):
                    name = attribute(element, "table:style-name") or attribute(
                        row, "table:default-cell-style-name"
                    )
                    name = name or "".join(column_styles[columns.start : columns.start + 1])
                    self._put(
                        sheet, element, Area(rows, columns), self._styles.of("table-cell", name), read_cell
                    )
            if local_name(row.getparent()) == "table-header-rows":
                sheet.headers.append(Area(rows, range(MAX_COLUMNS)))

    def _put(self, sheet: Sheet, element: Element, copies: Area, look: Look, read_cell: CellReader) -> None:
        if not copies.rows or copies.columns.stop > MAX_COLUMNS:
            raise InputError(f"it has a table of over {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns; split it")
        height, width = (count(element, f"table:number-{lines}-spanned") for lines in ("rows", "columns"))
        covered = Area(
            *(range(c.start, c.stop + span - 1) for c, span in zip(copies, (height, width), strict=True))
        )
        # A hidden cell is not read, lest its notes and frames be, but it is still counted.
        if sheet.is_hidden(covered):
            sheet.cells[copies.corner] = Cell("".join(element.itertext()).strip())
            return
        cell = read_cell(element, look)
        if cell is None:
            return
        repeats = len(copies.rows) * len(copies.columns) - 1
        self._copies += repeats * (1 + len(cell.text) // _CHARACTERS_PER_COPY)
        if self._copies > MAX_COPIES:
            raise InputError(f"it repeats cells over {MAX_COPIES:,} times; clear those that are not needed")
        for row, column in product(*copies):
            # One object in several places would be a merged cell.
            sheet.cells[row, column] = replace(cell) if repeats else cell
            if height * width > 1:
                sheet.merge(Area(range(row, row + height), range(column, column + width)))

    def _is_hidden(self, line: Element, family: str) -> bool:
        look = self._styles.of(family, attribute(line, "table:style-name"))
        return attribute(line, "table:visibility", "visible") != "visible" or is_hidden(look)

    def _lines(self, table: Element, kind: str, limit: int) -> Iterator[tuple[Element, range]]:
        """Yield each row or column with the numbers of its repeats."""
        start = 0
        for line in _ungrouped(table, kind):
            stop = min(start + count(line, f"table:number-{kind}s-repeated"), limit)
            yield line, range(start, stop)
            start = stop


def _ungrouped(parent: Element, kind: str) -> Iterator[Element]:
    for child in children(
        parent, f"table-{kind}", f"table-{kind}s", f"table-header-{kind}s", f"table-{kind}-group"
    ):
        yield from [child] if local_name(child) == f"table-{kind}" else _ungrouped(child, kind)


def _has_value(cell: Element) -> bool:
    return bool(attribute(cell, "office:value-type") or attribute(cell, "table:formula"))
