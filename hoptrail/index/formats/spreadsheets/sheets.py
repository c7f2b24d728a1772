"""A spreadsheet's cells, whichever program saved them, and the grids of them that a reader sees."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import groupby

from hoptrail.core.errors import InputError
from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import Block, Heading, LeftOut, Paragraph, file_link, tidy
from hoptrail.index.formats.file import File
from hoptrail.index.formats.office.lines import Line, Run, Script, lines
from hoptrail.index.formats.sections import file_document
from hoptrail.index.formats.spreadsheets.areas import (
    MAX_COLUMNS,
    MAX_ROWS,
    Area,
    Axis,
    Place,
    PlaceIndex,
    only,
    positions,
)
from hoptrail.index.formats.spreadsheets.number_formats import shown_number, shown_text
from hoptrail.index.formats.tables import Cell, read_sheet, read_table

NO_VALUE = "(no value)"
"""It stands for an error or an unsaved result, where a blank could be taken to mean "as above"."""
_DEFAULT_SHEET_NAME = re.compile(r"(?:Sheet|Tabelle|Feuille|Feuil|Hoja|Blad) ?\d*")
_DRIVE = re.compile(r"^(?:file:/*)?(?:[A-Za-z]:)?")
# A grid may have this many places, and so many more for each of its cells.
_FREE_PLACES, _PLACES_PER_CELL = 50_000, 100


def one_line(runs: Sequence[Run], left_out: Counter[str]) -> str:
    """Return the text that runs show, and count the rest in `left_out`."""
    if len(runs) == 1 and runs[0].script is Script.NONE and not runs[0].unseen:
        return tidy(runs[0].text)  # as nearly every cell is
    found = list(lines(runs, label=""))
    left_out.update(item.kind for item in found if isinstance(item, LeftOut))
    return " ".join(item.text for item in found if isinstance(item, Line))


@dataclass
class Sheet:
    name: str = ""
    cells: dict[Place, Cell] = field(default_factory=dict)
    """A cell is without text only if its text is struck out or hidden."""
    merged: dict[Place, Area] = field(default_factory=dict)
    headers: list[Area] = field(default_factory=list)
    """The first row of each table or filter, and the rows that are printed on every page."""
    tables: list[Area] = field(default_factory=list)
    white: set[Place] = field(default_factory=set)
    """The cells whose own style is white text on white."""
    painted: list[Area] = field(default_factory=list)
    """Where something other than a cell's own style may colour it, such as a conditional format."""
    rows: Axis = field(default_factory=lambda: Axis(MAX_ROWS))
    columns: Axis = field(default_factory=lambda: Axis(MAX_COLUMNS))
    drawn: list[Block] = field(default_factory=list)
    """The text of the boxes that float above the cells."""
    left_out: Counter[str] = field(default_factory=Counter)

    def put(self, place: Place, runs: Sequence[Run], code: str = "@", emphasised: bool = False) -> None:
        """Add a cell whose runs are shown by the section for text of the number format `code`."""
        text = one_line(runs, self.left_out)
        shown = tidy(shown_text(text, code)) if text else ""
        if text and not shown:
            self.left_out["hidden cell"] += 1
        if any(run.text.strip() for run in runs):
            self.cells[place] = Cell(shown, emphasised=emphasised)

    def number(self, value: float, code: str, epoch: datetime) -> str:
        """Return a number as it is shown, and report one that its format hides."""
        text = shown_number(value, code, epoch)
        if value and not text:
            self.left_out["hidden cell"] += 1
        return text

    def centre_across(self, row: int, columns: Iterable[int]) -> None:
        """Merge each cell with the empty ones after it, where all are centred across a selection."""
        start, stop = None, -1
        for column in columns:
            if (row, column) in self.cells:
                start = column
            elif start is not None and column == stop:
                self.merge(Area(only(row), range(start, column + 1)))
            else:
                start = None
            stop = column + 1

    def link(self, place: Place, address: str) -> None:
        if place in self.cells:
            cell, path = self.cells[place], _DRIVE.sub("", address).replace("\\", "/")
            self.cells[place] = replace(cell, links=(*cell.links, *file_link(path, cell.text)))

    def merge(self, area: Area) -> None:
        self.merged[area.corner] = area

    def filter(self, area: Area) -> None:
        self.headers.append(Area(area.rows[:1], area.columns))

    def is_hidden(self, area: Area) -> bool:
        return None in (self.rows.first_visible(area.rows), self.columns.first_visible(area.columns))

    def blocks(self) -> Iterator[Block]:
        yield Heading(1, "" if _DEFAULT_SHEET_NAME.fullmatch(self.name) else tidy(self.name))
        self._blank_white()
        self._drop_hidden()
        index = PlaceIndex(self.cells)
        for area in self.headers:
            self._mark_header(index.within(area))
        crowded = [table for area in self.tables if (table := _crowded_table(area, index))]
        apart = {place for table in crowded for part in table for place in part}
        yield from self._read(sorted(self.cells.keys() - apart))
        for caption, places in crowded:
            grid = self._grid(places)
            if grid is None:
                yield from self._read(caption + places)
            else:
                yield from read_table(grid, "".join(self.cells[place].text for place in caption))
        yield from self.drawn
        yield from (LeftOut(kind, count) for kind, count in self.left_out.items())

    def _blank_white(self) -> None:
        index = PlaceIndex(self.white)
        coloured = {place for area in {*self.painted, *self.tables} for place in index.within(area)}
        for place in self.white - coloured:
            if self.cells.get(place, Cell()).text:
                self.cells[place] = Cell()
                self.left_out["hidden cell"] += 1

    def _drop_hidden(self) -> None:
        # A row that is all struck out is closed up, as an empty one would part its table in two.
        worded = {row for (row, _), cell in self.cells.items() if cell.text}
        struck = {row for row, _ in self.cells} - worded
        hidden_rows, hidden_columns = set(), set()
        visible, merged = {}, {}
        for place, cell in self.cells.items():
            area = self.merged.get(place) or Area(only(place[0]), only(place[1]))
            row, column = self.rows.first_visible(area.rows), self.columns.first_visible(area.columns)
            if row is None:
                hidden_rows.add(place[0])
            elif column is None:
                hidden_columns.add(place[1])
            elif cell.text:
                visible[row, column] = cell
                if place in self.merged:
                    merged[row, column] = area
        self.cells, self.merged = visible, merged
        for row in struck:
            self.rows.hide(only(row))
        self.left_out += Counter({"hidden row": len(hidden_rows), "hidden column": len(hidden_columns)})

    def _mark_header(self, places: Sequence[Place]) -> None:
        """Mark the last row that has several cells, since the rows that are printed again may hold titles."""
        rows = [list(row) for _, row in groupby(places, key=lambda place: place[0])]
        for place in next((row for row in reversed(rows) if len(row) > 1), ()):
            self.cells[place] = replace(self.cells[place], header=True)

    def _read(self, places: Sequence[Place]) -> Iterator[Block]:
        """Read cells as one grid or, if they are too scattered, as several that part at wide gaps."""
        grid = self._grid(places)
        if grid is not None:
            yield from read_sheet(grid)
            return
        # Only the middle half is searched, so that the parts shrink quickly.
        middle = range(len(places) // 4, 3 * len(places) // 4)
        cut = max(middle, key=lambda at: places[at][0] - places[at - 1][0])
        yield from self._read(places[:cut])
        yield from self._read(places[cut:])

    def _grid(self, places: Sequence[Place]) -> list[list[Cell]] | None:
        """Return the cells with one empty line for each gap, or None if that would be nearly all gaps."""
        used = {row for row, _ in places}
        rows, columns = self.rows.with_gaps(used), self.columns.with_gaps({column for _, column in places})
        size = len(rows) * len(columns)
        if size > _FREE_PLACES + _PLACES_PER_CELL * len(places):
            return None
        blank = [Cell() for _ in columns]
        grid = {row: blank.copy() for row in rows}
        for row, column in places:
            grid[row][bisect_left(columns, column)] = self.cells[row, column]
        for place in filter(self.merged.__contains__, places):
            area = self.merged[place]
            across, down = positions(columns, area.columns), rows[positions(rows, area.rows)]
            cells = [self.cells[place]] * (across.stop - across.start)
            size -= len(cells) * len(down)
            if size < 0:
                raise InputError("its merged cells overlap; open it, repair it and save it again")
            for row in down:
                grid[row][across] = cells
        # A row that merged cells only pass through is neither a row of its own nor a gap.
        return [line for row, line in grid.items() if row in used or not any(cell.text for cell in line)]


def _crowded_table(area: Area, index: PlaceIndex) -> tuple[list[Place], list[Place]] | None:
    """Return the caption and the cells of a defined table, if cells other than a caption touch it."""
    rows, columns = area
    above = index.within(Area(only(rows.start - 1), columns))
    caption = above if len(above) == 1 else []
    sides = (
        Area(only(rows.stop), columns),
        *(Area(rows, only(c)) for c in (columns.start - 1, columns.stop)),
    )
    return (caption, index.within(area)) if above != caption or any(map(index.within, sides)) else None


def workbook_document(file: File, sheets: Iterable[Sheet | LeftOut]) -> Document:
    blocks: list[Block] = []
    for sheet in sheets:
        blocks += sheet.blocks() if isinstance(sheet, Sheet) else [sheet]
    if not any(isinstance(block, Paragraph) for block in blocks):
        blocks = [block for block in blocks if isinstance(block, LeftOut)]
    return file_document(file, blocks)
