"""The places, areas, rows and columns of a sheet, which may be vast and nearly empty."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

MAX_ROWS, MAX_COLUMNS = 2**20, 2**14

Place = tuple[int, int]
"""A row and a column, counted from zero."""


class Area(NamedTuple):
    rows: range
    columns: range

    @property
    def corner(self) -> Place:
        return self.rows.start, self.columns.start


WHOLE_SHEET = Area(range(MAX_ROWS), range(MAX_COLUMNS))


def area(reference: str) -> Area:
    """Return the area that "B2:C9", "$1:$2" or "A:A" names."""
    from openpyxl.utils import range_boundaries

    left, top, right, bottom = range_boundaries(reference)
    return Area(range((top or 1) - 1, bottom or MAX_ROWS), range((left or 1) - 1, right or MAX_COLUMNS))


class Axis:
    """The rows or the columns of a sheet, some of which are hidden."""

    def __init__(self, limit: int) -> None:
        self._hidden = bytearray(limit)

    def hide(self, span: range) -> None:
        start, stop = max(0, span.start), min(span.stop, len(self._hidden))
        self._hidden[start:stop] = b"\1" * (stop - start)

    def first_visible(self, span: range) -> int | None:
        found = self._hidden.find(0, span.start, span.stop)
        return found if found >= 0 else None

    def with_gaps(self, used: Iterable[int]) -> list[int]:
        """Return the used lines in order, and the last visible line of each gap between them."""
        kept: list[int] = []
        for line in sorted(used):
            gap = self._hidden.rfind(0, kept[-1] + 1, line) if kept else -1
            kept += [gap, line] if gap >= 0 else [line]
        return kept


class PlaceIndex:
    """It finds the cells of an area without visiting the area's empty places."""

    def __init__(self, places: Iterable[Place]) -> None:
        self._columns: dict[int, list[int]] = defaultdict(list)
        for row, column in sorted(places):
            self._columns[row].append(column)
        self._rows = list(self._columns)

    def within(self, area: Area) -> list[Place]:
        return [
            (row, column)
            for row in self._rows[positions(self._rows, area.rows)]
            for column in self._columns[row][positions(self._columns[row], area.columns)]
        ]


def only(line: int) -> range:
    return range(line, line + 1)


def positions(numbers: Sequence[int], wanted: range) -> slice:
    """Return where the wanted ones stand among sorted numbers."""
    return slice(bisect_left(numbers, wanted.start), bisect_left(numbers, wanted.stop))
