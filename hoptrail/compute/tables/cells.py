"""Rows and cells as read back from passages, with the amounts and dates that they hold."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal

from hoptrail.core.answer import Value
from hoptrail.core.dates import day_number, find_dates
from hoptrail.core.memo import cached_property
from hoptrail.core.passage import Passage
from hoptrail.core.quantities import COUNT, Quantity, Unit, find_quantities
from hoptrail.index.formats.tables.cells import Kind, kind

DAYS = Unit("days", "date", Decimal(1))

_FOREIGN_CURRENCY = re.compile(r"[A-Z]{1,3}\$|[¥₹]|^[A-Z]{3}(?= \d)")
_DASH = re.compile(r"[$€£ ]*[-–—][-–— ]*%?")
_TOTAL = re.compile(r"\b(?:sub-?)?totals?\b", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Cell:
    """A cell, or an item of a list."""

    passage: Passage
    row_name: str
    header: str
    text: str
    start: int

    @property
    def value(self) -> Value:
        end = self.start + len(self.text)
        return Value(self.row_name, self.header, self.text, self.passage.id, self.start, end)

    @property
    def is_blank(self) -> bool:
        return kind(self.text) is Kind.NOTHING

    @cached_property
    def amount(self) -> Quantity | None:
        """The one number that the cell is. As in accounts, "(123)" is negative and a dash is zero."""
        if _DASH.fullmatch(self.text):
            return Quantity(Decimal(0), Decimal(0), COUNT, (0, len(self.text)))
        if kind(self.text) not in (Kind.AMOUNT, Kind.MEASURE, Kind.YEAR):
            return None
        sign = -1 if re.match(r"\D*[-−(]", self.text) else 1
        unsigned = re.sub(r"^(\D*?)[-−+]|[()]", r"\1", _FOREIGN_CURRENCY.sub("", self.text))
        bare = re.sub(r"(?<!\d)\.(?=\d)", "0.", " ".join(unsigned.split()))
        found = next((q for q in find_quantities(bare) if q.span == (0, len(bare)) and q.low == q.high), None)
        if found and (currency := _FOREIGN_CURRENCY.search(self.text)):
            found = replace(found, unit=Unit(currency[0], currency[0], Decimal(1)))
        return found and replace(found, low=sign * found.low, high=sign * found.high)

    @cached_property
    def date(self) -> Quantity | None:
        """The range of days that the cell's date could be."""
        dates = find_dates(self.text) if kind(self.text) in (Kind.DATE, Kind.YEAR) else []
        if not dates:
            return None
        first, last = day_number(dates[0].first), day_number(dates[-1].last)
        return Quantity(Decimal(first), Decimal(last), DAYS, dates[0].span)


@dataclass(frozen=True, eq=False)
class Row:
    table: str
    table_rows: int
    name: Cell | None
    cells: tuple[Cell, ...]

    @property
    def is_total(self) -> bool:
        """Accounts leave a total without a label."""
        return not self.name or bool(_TOTAL.search(self.name.text))

    def cell(self, header: str) -> Cell | None:
        return next((cell for cell in self.cells if cell.header == header), None)


def read_rows(passages: Iterable[Passage]) -> list[Row]:
    """Put the passages together as rows, in their tables' order."""
    parts: dict[tuple[str, int, int], dict[str, Passage]] = defaultdict(dict)
    for passage in passages:
        if passage.row:
            parts[passage.row.table, passage.row.rows, passage.row.number][passage.id] = passage
    tables = list(dict.fromkeys(table for table, _, _ in parts))
    places = sorted(parts, key=lambda place: (tables.index(place[0]), place))
    return [_row(table, size, [*parts[table, size, number].values()]) for table, size, number in places]


def _row(table: str, table_rows: int, parts: list[Passage]) -> Row:
    cells = [cell for part in parts for cell in _cells(part)]
    leading = [cell for cell in cells if not cell.header][-1:] or cells[:1]
    names = [cell for cell in cells if cell.text == cell.passage.subject]
    names += [cell for cell in leading if kind(cell.text) not in (Kind.AMOUNT, Kind.NOTHING)]
    named = [replace(cell, row_name=names[0].text if names else "") for cell in cells]
    return Row(table, table_rows, named[cells.index(names[0])] if names else None, tuple(named))


def _cells(passage: Passage) -> Iterable[Cell]:
    reached = 0
    for header, text in passage.row.cells if passage.row else ():
        field = f"{header}: {text}" if header else text
        if (start := passage.text.find(field, reached)) >= 0:
            reached = start + len(field)
            yield Cell(passage, "", header, text, reached - len(text))
