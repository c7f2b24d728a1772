"""RTF's tables, which are paragraphs with marks at the ends of cells and rows."""

from dataclasses import dataclass, field

from hoptrail.index.formats.office.grids import Box, Item, Table
from hoptrail.index.formats.rtf.groups import Word
from hoptrail.index.formats.rtf.header import Format

ROW_WORDS = {"trowd", "trhdr", "trleft", "cellx", "clmrg", "clvmrg", "clcbpat"}
_DEEPEST = 20
# Borders that are meant to line up differ by a few twips, of which an inch has 1,440.
_TOLERANCE = 40


@dataclass(slots=True)
class RowLayout:
    """A row's definition, which holds for later rows until another replaces it."""

    settings: Format = field(default_factory=dict)
    cells: list[Format] = field(default_factory=list)
    _pending: Format = field(default_factory=dict)

    def take(self, word: Word) -> None:
        if word.name == "trowd":
            self.settings, self.cells, self._pending = {}, [], {}
        elif word.name.startswith("tr"):
            self.settings[word.name] = word.number
        elif word.name == "cellx":
            self.cells.append(self._pending | {"cellx": word.number})
            self._pending = {}
        else:
            self._pending[word.name] = word.number


@dataclass(slots=True)
class _Level:
    """An unfinished table: its rows, the cells of its last row, and the content of its last cell."""

    rows: list[list[Box]] = field(default_factory=list)
    cells: list[list[Item]] = field(default_factory=list)
    content: list[Item] = field(default_factory=list)


class Nest:
    """Gathers paragraphs into tables, and tables into the cells around them. Depth 0 is outside any."""

    def __init__(self, shades: set[int]) -> None:
        self._shades = shades
        self._levels = [_Level()]

    def at(self, depth: int) -> list[Item]:
        """Finish any deeper tables, and return the content that is being gathered at this depth."""
        depth = min(max(depth, 0), _DEEPEST)
        while len(self._levels) > depth + 1:
            level = self._levels.pop()
            stray = [item for content in (*level.cells, level.content) for item in content]
            self._levels[-1].content += [*([_aligned(level.rows)] if level.rows else []), *stray]
        self._levels += (_Level() for _ in range(depth + 1 - len(self._levels)))
        return self._levels[-1].content

    def end_cell(self) -> None:
        level = self._levels[-1]
        level.cells.append(level.content)
        level.content = []

    def end_row(self, layout: RowLayout) -> None:
        level = self._levels[-1]
        boxes: list[Box] = []
        left = layout.settings.get("trleft", 0)
        for at, content in enumerate(level.cells):
            cell = layout.cells[at] if at < len(layout.cells) else {}
            right = cell.get("cellx", left + 2 * _TOLERANCE)
            if boxes and "clmrg" in cell:
                boxes[-1].right = right
                boxes[-1].content += content
            else:
                is_shaded = cell.get("clcbpat") in self._shades
                boxes.append(
                    Box(content, left, right, "trhdr" in layout.settings, is_shaded, "clvmrg" in cell)
                )
            left = right
        if boxes:
            level.rows.append(boxes)
        level.cells = []


def _aligned(rows: list[list[Box]]) -> Table:
    edges = sorted({edge for row in rows for box in row for edge in (box.left, box.right)})
    snapped, last = {}, edges[0]
    for edge in edges:
        last = snapped[edge] = edge if edge - last > _TOLERANCE else last
    for box in (box for row in rows for box in row):
        box.left, box.right = snapped[box.left], snapped[box.right]
    return Table(rows)
