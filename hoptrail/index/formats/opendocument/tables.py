"""The rows and columns of a table, with their spans and repeats."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

from hoptrail.core.errors import InputError
from hoptrail.index.formats.office.grids import Box, Item, Table
from hoptrail.index.formats.opendocument.names import attribute, children, count
from hoptrail.index.formats.opendocument.styles import Look, Styles, is_hidden, is_shaded, is_white_on_white
from hoptrail.index.formats.packages import Element, local_name
from hoptrail.index.formats.spreadsheets.areas import MAX_COLUMNS, MAX_ROWS, Area
from hoptrail.index.formats.spreadsheets.sheets import Sheet
from hoptrail.index.formats.tables import Cell

MAX_COPIES = 1_000_000
"""How many cells a file may make by repeating others. A long cell counts as several."""
_CHARACTERS_PER_COPY = 50

CellReader = Callable[[Element, Look], Cell | None]


class TableReader:
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._copies = 0

    def boxed(self, table: Element, read: Callable[[Element, Look], Iterator[Item]]) -> Table:
        """Return a table of a text or a slide. `read` gives the content of a cell."""
        styles_first_row = attribute(table, "table:use-first-row-styles") == "true"
        rows: list[list[Box]] = []
        spans: dict[int, Area] = {}
        for row in _ungrouped(table, "row"):
            boxes, left, copies = list[Box](), 0, self._copies
            is_header = local_name(row.getparent()) == "table-header-rows"
            for cell in children(row, "table-cell", "covered-table-cell"):
                is_covered = local_name(cell) == "covered-table-cell"
                look = self._styles.of("table-cell", attribute(cell, "table:style-name"))
                is_styled = is_shaded(look) or (styles_first_row and not rows)
                before, content = self._copies, [] if is_covered else list(read(cell, look))
                for _ in range(self._repeats(cell, "columns", before)):
                    if not is_covered:
                        height, width = _spans(cell)
                        spans[left] = Area(range(len(rows), len(rows) + height), range(left, left + width))
                        boxes.append(Box(content, left, left + width, is_header, is_styled))
                    elif left in spans and len(rows) in spans[left].rows:
                        boxes.append(Box([], left, spans[left].columns.stop, merged_up=True))
                    left += 1
            rows += [boxes] * self._repeats(row, "rows", copies)
        return Table(rows)

    def _repeats(self, element: Element, lines: str, copies_before: int) -> int:
        """Return how often a row or a cell stands. The copies made within it are copied too."""
        times = count(element, f"table:number-{lines}-repeated")
        if times > 1:
            size = len(element) + len("".join(element.itertext())) // _CHARACTERS_PER_COPY
            self._count_copies((times - 1) * (1 + size + self._copies - copies_before))
        return times

    def _count_copies(self, copies: int) -> None:
        self._copies += copies
        if self._copies > MAX_COPIES:
            raise InputError(f"it repeats cells over {MAX_COPIES:,} times; clear those that are not needed")

    def fill(self, sheet: Sheet, table: Element, read_cell: CellReader) -> None:
        """Add a spreadsheet's cells to a sheet. `read_cell` is asked only for cells that a reader sees."""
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
        height, width = _spans(element)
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
        self._count_copies(repeats * (1 + len(cell.text) // _CHARACTERS_PER_COPY))
        for row, column in product(*copies):
            # One object in several places would be a merged cell.
            sheet.cells[row, column] = replace(cell) if repeats else cell
            if is_white_on_white(look) and element.find("{*}p/{*}span") is None:
                sheet.white.add((row, column))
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


def _spans(cell: Element) -> tuple[int, int]:
    return count(cell, "table:number-rows-spanned"), count(cell, "table:number-columns-spanned")


def _has_value(cell: Element) -> bool:
    return bool(attribute(cell, "office:value-type") or attribute(cell, "table:formula"))
