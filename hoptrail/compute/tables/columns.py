"""Choosing the column that a question means, in a table whose rows are records."""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass

from hoptrail.compute.tables.calculations import extremes
from hoptrail.compute.tables.cells import Cell, Row
from hoptrail.core.memo import cached_property
from hoptrail.core.text import terms
from hoptrail.index.formats.tables.cells import Kind, kind
from hoptrail.question.attributes import terms_for_column
from hoptrail.question.wording import EARLY, FEWER, LATE, LESSER, OLD, YOUNG, has

DATES, NUMBERS = (Kind.DATE, Kind.YEAR), (Kind.AMOUNT, Kind.MEASURE)
DOWNWARD = rf"{FEWER}|{LESSER}|\bminimum\b"
_IDENTIFIER = r"\bid$|[a-z] (?:no\.?|number|code)$"


@dataclass(frozen=True)
class Columns:
    text: str
    """The question, without the values that chose the rows."""
    rows: Sequence[Row]
    conditions: Sequence[tuple[str, str]] = ()

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        """Each column's commonest kind of cell."""
        counts: dict[str, Counter[Kind]] = defaultdict(Counter)
        for cell in (cell for row in self.rows for cell in row.cells if cell.header and not cell.is_blank):
            counts[cell.header][Kind.CODE if has(_IDENTIFIER, cell.header) else kind(cell.text)] += 1
        return {header: found.most_common(1)[0][0] for header, found in counts.items()}

    @property
    def scope(self) -> str:
        """Which rows these are, in words."""
        chosen = ", ".join(f"{header} {value}".strip() for header, value in self.conditions)
        return f"with {chosen}" if chosen else "in the table"

    def named(self, text: str, kinds: Sequence[Kind] = tuple(Kind)) -> str | None:
        """Return the column that a text names best, unless it names another as well."""
        asked, free = set(terms(text)), self.kinds.keys() - {header for header, _ in self.conditions}
        fits = {header: _fit(header, asked) for header in free if self.kinds[header] in kinds}
        best = [header for header, fit in fits.items() if fit[0] and fit == max(fits.values())]
        return best[0] if len(best) == 1 else None

    def measure(self) -> str | None:
        """Return the column to rank by. "The latest" needs no name if there is one column of dates."""
        if not has("|".join([EARLY, LATE, OLD, YOUNG]), self.text):
            return self.named(self.text, NUMBERS)
        is_of_age = has(f"{OLD}|{YOUNG}", self.text)
        named = self.named(self.text, DATES) or (self.named("age", NUMBERS) if is_of_age else None)
        dates = [header for header, found in self.kinds.items() if found in DATES]
        # A person's age is not told by just any date.
        is_implied = len(dates) == 1 and not (is_of_age and not has(r"\b(?:which|what)\b", self.text))
        return named or (dates[0] if is_implied else None)

    def cells(self, header: str | None) -> list[Cell]:
        """Return a column's filled cells or, without a header, the cells that name the rows."""
        cells = (row.cell(header) if header else row.name or row.cells[0] for row in self.rows)
        return [cell for cell in cells if cell and not (header and cell.is_blank)]

    def ranked(self, header: str) -> tuple[list[Cell], str]:
        """Return the column's cells that come first in the order asked for, and the working."""
        by_date = self.kinds[header] in DATES
        is_reversed = has(f"{EARLY}|{OLD}" if by_date else YOUNG, self.text)
        return extremes(self.cells(header), bool(is_reversed) == bool(has(DOWNWARD, self.text)), by_date)


def _fit(header: str, asked: Set[str]) -> tuple[int, int, int]:
    own = set(terms(header))
    return len(terms_for_column(header) & asked), len(own & asked), -len(own - asked)
