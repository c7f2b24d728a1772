"""Tables that show only in how their cells line up."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from hoptrail.index.formats.pdf.extent import MOST_COLUMNS, has_amounts
from hoptrail.index.formats.pdf.layout import AMOUNT, Box, Line, Text, around
from hoptrail.index.formats.pdf.rows import Row, whole_rows, with_outline
from hoptrail.index.formats.tables import Cell


@dataclass(slots=True, eq=False)
class _Column(Box):
    cells: dict[Line, Text]

    @property
    def is_flush_left(self) -> bool:
        cells = self.cells.values()
        return all(cell.left < self.left + 1 for cell in cells) and any(
            cell.right < self.right - 2 for cell in cells
        )


def aligned_grid(
    lines: Sequence[Line], rules: Mapping[int, Sequence[Box]], spell: Callable[[Iterable[str]], str]
) -> list[list[Cell]]:
    """Return the grid of the lines, or none if it is uncertain. `rules` are each page's level lines."""
    full = [line for line in lines if len(line.phrases) > 1]
    groups = full[0] if len(full) > 2 and _is_upper_header(full[0], full[1]) else None
    body = [line for line in full if line is not groups]
    columns = _columns(body) if len(body) > 1 else []
    if not 1 < len(columns) <= MOST_COLUMNS or not _are_aligned(body, columns):
        return []
    placed = []
    for line in lines:
        spans = [_span(phrase, columns) for phrase in line.phrases]
        if line is groups:
            spans = _group_spans(line, full[1], columns, rules[line.page])
        placed.append(_row(line, spans))
    crowded = [len(row.cells) < len(line.phrases) for row, line in zip(placed, lines, strict=True)]
    if crowded[0] or 5 * sum(crowded) > len(lines):
        return []
    grid: list[list[Cell]] = []
    for row in with_outline(list(whole_rows(placed))):
        if grid and _is_total(row, grid[min(1, len(grid) - 1)]):
            label = min(row.cells, key=min)
            row.cells[range(1)] = row.cells.pop(label)
        cells = [Cell(page=row.page) for _ in columns]
        for span, phrases in row.cells.items():
            emphasised = all(phrase.bold or phrase.shaded for phrase in phrases)
            cell = Cell(spell(phrase.text for phrase in phrases), emphasised=emphasised, page=row.page)
            cells[span.start : span.stop] = [cell] * len(span)
        grid.append(cells)
    return grid if len(grid) > 1 else []


def _row(line: Line, spans: Sequence[range]) -> Row:
    """Phrases that fall into the same column are one cell."""
    cells: dict[range, list[Text]] = {}
    for phrase, span in zip(line.phrases, spans, strict=True):
        if cells and next(reversed(cells)).stop > span.start:
            before, phrases = cells.popitem()
            cells[range(before.start, max(before.stop, span.stop))] = [*phrases, phrase]
        else:
            cells[span] = [phrase]
    return Row(cells, line.page)


def _is_total(row: Row, first: Sequence[Cell]) -> bool:
    """An invoice sets the labels of its totals in a column of figures, whose header is not theirs."""
    if len(row.cells) != 2:
        return False
    label, figure = sorted(row.cells, key=min)
    is_word = row.cells[label][0].text[:3].isalpha()
    are_figures = AMOUNT.fullmatch(first[label[-1]].text) and AMOUNT.fullmatch(row.cells[figure][0].text)
    return label.start > 0 and figure.stop == len(first) and is_word and bool(are_figures)


def _is_upper_header(line: Line, below: Line) -> bool:
    if has_amounts(line) or has_amounts(below) or len(below.phrases) < len(line.phrases) + 2:
        return False
    return below.bold or not line.bold


def _columns(lines: Sequence[Line]) -> list[Box]:
    """The fullest lines set the columns out, and the others widen them or add to them."""
    columns: list[Box] = []
    for line in sorted(lines, key=lambda line: -len(line.phrases)):
        for phrase in line.phrases:
            under = [column for column in columns if column.shares_column(phrase)]
            if not under:
                columns.append(Box(*around([phrase])))
            elif len(under) == 1 and sum(under[0].shares_column(other) for other in line.phrases) == 1:
                under[0].left, under[0].right = (
                    min(under[0].left, phrase.left),
                    max(under[0].right, phrase.right),
                )
        if len(columns) > MOST_COLUMNS:
            return []
    return _without_halves(sorted(columns, key=lambda column: column.left), lines)


def _without_halves(columns: Sequence[Box], lines: Sequence[Line]) -> list[Box]:
    """Join what is one column, such as a header on the left and its figures on the right."""
    top = takewhile(lambda line: line.bold and not has_amounts(line), lines[:-1])
    header_texts = {line.text for line in (lines[0], *top)}
    headers = {line for line in lines if line.text in header_texts}
    found = [_Column(*around([column]), {}) for column in columns]
    for line in lines:
        for phrase in line.phrases:
            if len(span := _span(phrase, columns)) == 1:
                found[span.start].cells[line] = phrase

    def is_unheaded(at: int) -> bool:
        return 0 <= at < len(found) and headers.isdisjoint(found[at].cells)

    def join(at: int) -> None:
        found[at : at + 2] = [_Column(*around(found[at : at + 2]), found[at].cells | found[at + 1].cells)]

    # From the right, since it is the first column that may have no header.
    at = len(found)
    while (at := at - 1) >= 0:
        if found[at].cells.keys() <= headers:
            if is_unheaded(at + 1) and not found[at + 1].is_flush_left:
                join(at)
            elif is_unheaded(at - 1) and (at > 1 or _is_over_labels(*found[:3])):
                join(at := at - 1)
    # What is indented, or set to the other side of its cell, has no header and no neighbour in its line.
    for at in range(len(found) - 1, 0, -1):
        free = [other for other in found[at - 1 : at + 2] if other.cells.keys().isdisjoint(found[at].cells)]
        if is_unheaded(at) and found[at - 1] in free and (len(free) == 1 or at == 1):
            join(at - 1)
    return list(found)


def _is_over_labels(labels: Box, header: Box, following: Box | None = None) -> bool:
    """Tell whether a header is centred over the first column, and is not that of an empty second one."""
    return not following or header.centre - labels.left < 0.6 * (following.left - labels.left)


def _span(phrase: Box, columns: Sequence[Box]) -> range:
    """Return the columns that a phrase reaches, or else the nearest."""
    under = [at for at, column in enumerate(columns) if column.shares_column(phrase)] or [
        min(range(len(columns)), key=lambda at: abs(columns[at].centre - phrase.centre))
    ]
    return range(under[0], under[-1] + 1)


def _are_aligned(lines: Sequence[Line], columns: Sequence[Box]) -> bool:
    """The wide spaces of justified prose fall anywhere, and its lines leave no gutter."""
    spanning = sum(any(len(_span(phrase, columns)) > 1 for phrase in line.phrases) for line in lines[1:])
    if len(lines) > 3:
        return 3 * spanning < len(lines)
    above, below = lines[-2:]
    runs_on = all(phrase.text[0].islower() for phrase in below.phrases) and " " in below.phrases[0].text
    is_set_out = any(phrase.lines_up(other) for phrase in below.phrases[1:] for other in above.phrases)
    return not spanning and not runs_on and (is_set_out or _narrowest_gutter(columns) > 1.5 * below.size)


def _narrowest_gutter(columns: Sequence[Box]) -> float:
    return min(right.left - left.right for left, right in pairwise(columns))


def _group_spans(line: Line, below: Line, columns: Sequence[Box], rules: Sequence[Box]) -> list[range]:
    """Return the columns under each upper header, by the line under it or by the headers that repeat."""
    spans = [_span(phrase, columns) for phrase in line.phrases]
    has_corner = spans[0] == range(1)
    count = len(spans) - has_corner
    names = [phrase.text for phrase in below.phrases]
    width = names[::-1].index(names[-1], 1) if names[-1] in names[:-1] else 0
    if width and (first := len(columns) - count * width) >= has_corner:
        repeats = [range(start, start + width) for start in range(first, len(columns), width)]
        if all(
            span.start in repeat or span[-1] in repeat
            for span, repeat in zip(spans[-count:], repeats, strict=True)
        ):
            return spans[:has_corner] + repeats
    under = [rule for rule in rules if line.middle < rule.top < below.middle]
    for at, phrase in enumerate(line.phrases):
        own = [rule for rule in under if [p for p in line.phrases if p.shares_column(rule)] == [phrase]]
        # A header between two columns is centred over both.
        reach = Box(phrase.left - phrase.size, 0, phrase.right + phrase.size, 0)
        if own or not any(map(phrase.lines_up, below.phrases)):
            spans[at] = _span(own[0] if own else reach, columns)
    return spans
