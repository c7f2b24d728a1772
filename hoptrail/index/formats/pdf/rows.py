"""The rows of a table without lines, whose cells may wrap."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median_high

from hoptrail.index.formats.pdf.layout import AMOUNT, Text, drawn_in_turn

WRAP_GAP = 0.5
"""The most room between the lines of one cell, as a multiple of the size of the text."""
_PADDING = 0.2
_LABELS = range(1)


@dataclass(slots=True)
class Row:
    cells: dict[range, list[Text]]
    """The lines of each cell, by the columns that it covers."""
    page: int

    @property
    def phrases(self) -> list[Text]:
        return [phrase for span in sorted(self.cells, key=min) for phrase in self.cells[span]]


def whole_rows(lines: Sequence[Row]) -> Iterator[Row]:
    """Join the lines that belong to one row."""
    for _, on_page in groupby(lines, key=lambda line: line.page):
        drawn = list(_as_drawn(list(on_page)))
        gaps = [_gap(above, below) for above, below in pairwise(drawn)]
        usual_gap = median_high(gaps or [0])
        rows = drawn[:1]
        for row, gap in zip(drawn[1:], gaps, strict=True):
            is_tight = gap < min(WRAP_GAP, usual_gap - _PADDING) and row.cells.keys() != rows[-1].cells.keys()
            is_wrapped = is_tight and _are_alike(rows[-1], row)
            if (is_wrapped or _runs_on(rows[-1], row, gap)) and (joined := _joined([rows[-1], row])):
                rows[-1] = joined
            else:
                rows.append(row)
        yield from rows


def with_outline(rows: Sequence[Row]) -> Iterator[Row]:
    """Put a lone label before the labels that are indented under it, as it speaks for no others."""
    margin = min(row.phrases[0].left for row in rows)

    def is_indented(row: Row) -> bool:
        return _LABELS in row.cells and row.phrases[0].left > margin + row.phrases[0].size / 3

    parent = None
    for row, following in zip(rows, [*rows[1:], None], strict=False):
        first = row.phrases[0]
        if parent and is_indented(row):
            yield Row(row.cells | {_LABELS: [parent, *row.cells[_LABELS]]}, row.page)
        elif len(row.phrases) == 1 and first.left < margin + 1 and following and is_indented(following):
            parent = replace(first, text=f"{first.text.rstrip(':')} >")
        else:
            parent = None
            yield row


def _gap(above: Row, below: Row) -> float:
    """Measure the room between two rows, as a multiple of the size of the text."""
    top, bottom = min(p.top for p in below.phrases), max(p.bottom for p in above.phrases)
    return (top - bottom) / below.phrases[0].size


def _are_alike(one: Row, other: Row) -> bool:
    """Tell whether one row has nothing but words in some of the other's cells, in the same type."""
    part, whole = sorted((one, other), key=lambda row: len(row.cells))
    return all(
        span in whole.cells
        and whole.cells[span][0].bold == cell[0].bold
        and not AMOUNT.fullmatch(cell[0].text)
        for span, cell in part.cells.items()
    )


def _as_drawn(lines: Sequence[Row]) -> Iterator[Row]:
    """Most programs finish a cell before they start the next, so a row's lines are drawn among each other."""
    parts = drawn_in_turn([line.phrases for line in lines])
    for part in parts:
        row = _joined(lines[part])
        # A table that is drawn column by column looks like one row with very many lines.
        is_table = row and len(parts) <= 2 and all(len(cell) > 1 for cell in row.cells.values())
        if row and not is_table and all(a.order < b.order for a, b in pairwise(row.phrases)):
            yield row
        else:
            yield from lines[part]


def _joined(lines: Sequence[Row]) -> Row | None:
    """Return the lines as one row, unless their cells clash. A figure does not wrap onto another."""
    cells: dict[range, list[Text]] = {}
    for line in lines:
        for span, phrases in line.cells.items():
            if span in cells and AMOUNT.fullmatch(cells[span][-1].text) and AMOUNT.fullmatch(phrases[0].text):
                return None
            cells.setdefault(span, []).extend(phrases)
    if any(left.stop > right.start for left, right in pairwise(sorted(cells, key=min))):
        return None
    return Row(cells, lines[0].page)


def _runs_on(row: Row, line: Row, gap: float) -> bool:
    """Tell whether a line that fills only some of a row's cells carries their text on."""
    if gap < -_PADDING:
        return True
    # A long label may have its figures beside its last line.
    if gap < WRAP_GAP and row.cells.keys() == {_LABELS} and _LABELS in line.cells:
        return line.phrases[0].text[0].islower() and not row.phrases[-1].text.endswith(":")
    if gap > WRAP_GAP or not line.cells.keys() < row.cells.keys():
        return False
    if all(cell[0].text[0].islower() or cell[0].text[0] == "(" for cell in line.cells.values()):
        return True
    (span, cell), *others = line.cells.items()
    last = row.cells[span][-1]
    return not others and span.start > 0 and last.bold == cell[0].bold and not AMOUNT.fullmatch(last.text)
