"""Tables as word processors and slides store them: boxes with edges, which hold lines and other tables."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from hoptrail.core.errors import InputError
from hoptrail.index.formats.blocks import LeftOut, listed
from hoptrail.index.formats.office.lines import Line, Role, continues
from hoptrail.index.formats.tables import Cell

MAX_PLACES = 2_000_000
_PROSE_CHARACTERS = 300


@dataclass(slots=True)
class Box:
    """A cell of a table. Its edges are in any unit, as long as its table keeps to one."""

    content: list["Item"]
    left: int
    right: int
    header: bool = False
    emphasised: bool = False
    merged_up: bool = False


@dataclass(slots=True)
class Table:
    rows: list[list[Box]] = field(default_factory=list)
    caption: str = ""


Item = Line | Table | LeftOut


def flattened(items: Iterable[Item]) -> Iterator[Line | LeftOut]:
    """Yield the items, with each table's content in its place."""
    for item in items:
        if isinstance(item, Table):
            yield from flattened(inner for row in item.rows for box in row for inner in box.content)
        else:
            yield item


def text_lines(items: Iterable[Item]) -> list[Line]:
    """Return the lines among the items and inside their tables, apart from footnotes and marks."""
    return [i for i in flattened(items) if isinstance(i, Line) and i.role not in (Role.NOTE, Role.MARK)]


def is_layout(table: Table) -> bool:
    """Say whether a table only arranges text on the page, so that its rows are no records."""
    filled = [[box for box in row if text_lines(box.content)] for row in table.rows]
    rows = [row for row in filled if row]
    boxes = [box for row in rows for box in row]
    if all(len(row) == 1 for row in table.rows) or len(boxes) < 2:
        return True
    if len(rows) == 1:
        is_divided = any(len(text_lines(box.content)) > 1 for box in boxes)
        if is_divided:
            return True
    elif all(box.header or _is_emphasised(box) for box in rows[0]):
        return False
    long = sum(sum(len(line.text) for line in text_lines(box.content)) > _PROSE_CHARACTERS for box in boxes)
    return 2 * long > len(boxes) or any(isinstance(item, Table) for box in boxes for item in box.content)


def grid(table: Table, page: int | None) -> list[list[Cell]]:
    """Lay a table's cells out in columns, with a merged cell in each place that it covers."""
    # Rows of equal length are in step, even where someone has dragged a border in one of them.
    in_step = len({(len(row), row[0].left) for row in table.rows if row}) == 1
    edges = [] if in_step else sorted({box.left for row in table.rows for box in row})
    if len(edges) * len(table.rows) > MAX_PLACES:
        raise InputError(f"a table has more than {MAX_PLACES:,} cells; split it")
    rows: list[list[Cell]] = [[]]
    for boxes in _without_stripes(table.rows):
        above, row = rows[-1], list[Cell]()
        for at, box in enumerate(boxes):
            start, end = (
                (at, at + 1) if in_step else (bisect_left(edges, box.left), bisect_left(edges, box.right))
            )
            row += (Cell(page=page) for _ in range(start - len(row)))
            is_headed = any(cell.text for top in rows[1:2] for cell in top[start : start + 1])
            cell = above[start] if box.merged_up and start < len(above) else _cell(box, page, is_headed)
            row += [cell] * max(end - len(row), 1)
        rows.append(row)
    return rows[1:]


def _without_stripes(rows: list[list[Box]]) -> list[list[Box]]:
    """Shading on every row of the body, or on every other row, only guides the eye."""
    is_shaded = [all(box.emphasised for box in row) for row in rows]
    if not any(stripes and all(stripes) for stripes in (is_shaded[1::2], is_shaded[2::2])):
        return rows
    return [
        [replace(box, emphasised=False) for box in row] if at and is_shaded[at] else row
        for at, row in enumerate(rows)
    ]


def _cell(box: Box, page: int | None, is_headed: bool) -> Cell:
    is_emphasised = _is_emphasised(box)
    text = _joined(box.content, is_label=box.header or is_emphasised)
    marks = [item.text for item in box.content if isinstance(item, Line) and item.role is Role.MARK]
    if is_headed and not text and len(marks) == 1:
        text = marks[0]
    links = tuple(link for line in text_lines(box.content) for link in line.links)
    return Cell(text, links, box.header, is_emphasised, page)


def _joined(content: Iterable[Item], is_label: bool = False) -> str:
    """Write a cell on one line. A label's lines are one phrase, and other lines are entries of a list."""
    found: list[Line] = []
    for item in content:
        if isinstance(item, Table):
            rows = (", ".join(filter(None, (_joined(box.content) for box in row))) for row in item.rows)
            text = "; ".join(filter(None, rows))
            found += [Line(text, role=Role.ITEM)] if text else []
        else:
            found += text_lines([item])
    entries = [[line.text] for line in found[:1]]
    for before, line in pairwise(found):
        is_wrapped = line.role is not Role.ITEM and (is_label or continues(before.text, line.text))
        if not is_wrapped:
            entries.append([])
        entries[-1].append(line.text)
    return listed(map(" ".join, entries))


def _is_emphasised(box: Box) -> bool:
    found = text_lines(box.content)
    return box.emphasised or (bool(found) and all(line.bold for line in found))
