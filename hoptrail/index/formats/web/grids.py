"""An HTML table as a grid of cells."""

import re
from collections.abc import Callable, Sequence

from selectolax.lexbor import LexborNode

from hoptrail.core.errors import InputError
from hoptrail.index.formats.tables import Cell

_WIDEST_SPAN, _MOST_PLACES = 1000, 5_000_000
_LONGEST_LONE_CELL = 300

Lines = Sequence[Sequence[LexborNode]]


def own_rows(table: LexborNode) -> list[LexborNode]:
    """List a table's rows without those of tables within it, with its foot last."""
    groups = [group for group in table.iter() if group.tag in ("thead", "tbody", "tfoot")]
    ordered = sorted(groups, key=lambda group: group.tag == "tfoot")
    return [row for group in ordered for row in group.iter() if row.tag == "tr"]


def is_layout(table: LexborNode) -> bool:
    """Say whether a table only places the parts of a page."""
    if table.attributes.get("role") in ("presentation", "none"):
        return True
    lines = [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in own_rows(table)]
    if any(cell.tag == "th" for line in lines for cell in line):
        return False
    cells = [cell for line in lines for cell in line]
    if len(cells) <= len(lines) or any(cell.css_first("table, h1, h2, h3") for cell in cells):
        return True
    return len(lines) == 1 and any(len(cell.text()) > _LONGEST_LONE_CELL for cell in cells)


def grid(lines: Lines, read: Callable[[LexborNode], Cell]) -> list[list[Cell]]:
    """Put each cell in every place that it covers."""
    rows: list[dict[int, Cell]] = [{} for _ in lines]
    places, blank = 0, Cell()
    for at, line in enumerate(lines):
        column = 0
        for node in line:
            while column in rows[at]:
                column += 1
            width = min(_span(node, "colspan") or 1, _WIDEST_SPAN)
            covered = rows[at : at + (_span(node, "rowspan") or len(rows))]
            places += (width * len(covered)) - 1
            if places > _MOST_PLACES:
                raise InputError(f"a table's merged cells cover more than {_MOST_PLACES:,} places; split it")
            span = dict.fromkeys(range(column, column + width), read(node))
            for row in covered:
                row.update(span)
    return [[row.get(column, blank) for column in range(max(row, default=-1) + 1)] for row in rows]


def _span(cell: LexborNode, name: str) -> int:
    digits = re.match(r"\s*(\d{1,6})", cell.attributes.get(name) or "")
    return int(digits[1]) if digits else 1
