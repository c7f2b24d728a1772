"""The lines under a header: bands, notes, blanks that mean "as above", and rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from hoptrail.index.formats.blocks import Paragraph, Table
from hoptrail.index.formats.tables.cells import (
    Cell,
    Kind,
    Line,
    column_kind,
    filled,
    is_figure,
    is_merged,
    texts,
)
from hoptrail.index.formats.tables.rows import Field, rows

_TOTAL = re.compile(r"(?:grand |sub-? ?)?(?:totals?|sum)\b", re.IGNORECASE)
_DITTO = frozenset(['"', "〃", "''", "”", "ditto", "as above", "same as above"])
_LONGEST_BAND = 150


def body_rows(lines: Sequence[Line], names: Sequence[str], caption: str) -> Iterator[Paragraph]:
    lone = {at: cells[0] for at, line in enumerate(lines) if len(cells := filled(line)) == 1}
    banners = _banners(lines, lone)
    notes = {at for at, cell in lone.items() if at not in banners and _is_note(lines[at], cell)}
    places = [at for at in range(len(lines)) if at not in banners and at not in notes]
    table, bands = Table(caption, len(places)), _bands(lines, banners)
    for number, (at, line) in enumerate(zip(places, _filled_down([lines[at] for at in places]), strict=True)):
        # One cell to itself may as well be a remark as a value.
        fields = [Field("", lone[at])] if len(filled(line)) == 1 < len(line) else _fields(line, names)
        yield from rows(fields, table, number, bands[at])
    yield from (Paragraph(lone[at].text, lone[at].links, lone[at].page) for at in sorted(notes))


def is_total(line: Line) -> bool:
    return bool(_TOTAL.match(next(filter(None, texts(line)), "")))


def _fields(line: Line, names: Sequence[str]) -> list[Field]:
    """Pair each cell with its header. A merged cell has those of all the columns that it covers."""
    fields = []
    for cell, covered in groupby(zip(line, names, strict=True), key=lambda place: place[0]):
        if cell.text not in ("", ":"):
            fields.append(Field(" / ".join(dict.fromkeys(name for _, name in covered if name)), cell))
    return fields


def _is_note(line: Line, cell: Cell) -> bool:
    is_prose = len(cell.text) > _LONGEST_BAND or cell.text.endswith(".") or ": " in cell.text
    return len(line) > 1 and (is_prose or is_merged(line, cell))


def _banners(lines: Sequence[Line], lone: dict[int, Cell]) -> dict[int, str]:
    """Find the lines that name the band of rows under them, among those with one cell."""
    last_row = max((at for at in range(len(lines)) if at not in lone), default=0)
    possible = {
        at: cell
        for at, cell in lone.items()
        if at < last_row and cell is lines[at][0] and len(cell.text) <= _LONGEST_BAND and cell.text[-1] != "."
    }
    # A cell that is merged with the one below heads its row, and no band.
    possible = {at: cell for at, cell in possible.items() if cell is not lines[at + 1][0]}
    plain = [line for at, line in enumerate(lines) if at not in lone]
    rows_are_bold = all(line[0].stands_out for line in plain)
    marked = {
        at
        for at, cell in possible.items()
        if is_merged(lines[at], cell) or cell.text.endswith(":") or (cell.stands_out and not rows_are_bold)
    }
    # Otherwise it may be a row whose values are missing.
    firsts = [line[0].text for line in plain]
    repeat = len(set(firsts)) <= 0.75 * len(firsts)
    opens_table = 0 in possible and (
        (len(possible) > 1 and (repeat or len(lines[0]) > 2)) or any(map(is_total, plain))
    )
    return {at: cell.text.rstrip(": ") for at, cell in possible.items() if opens_table or at in marked}


def _bands(lines: Sequence[Line], banners: dict[int, str]) -> list[str]:
    """Give each line its band. A total closes one, and belongs to it only if it cannot be a grand total."""
    bands, band, has_subtotals, last = [], "", False, max(banners, default=0)
    for at, line in enumerate(lines):
        if at in banners:
            band = f"{band}, {banners[at]}" if at - 1 in banners and at - 2 not in banners else banners[at]
        is_unnamed_total = not line[0].text and all(map(is_figure, filled(line)))
        closes = bool(band) and at not in banners and (is_total(line) or is_unnamed_total)
        has_subtotals |= closes and at < last
        bands.append(band if has_subtotals or not closes else "")
        band = "" if closes or (len(filled(line)) == 1 and at not in banners and line[0].text) else band
    return bands


def _filled_down(lines: Sequence[Line]) -> Iterator[Line]:
    """Repeat the value above for a ditto mark, and for a blank in a column that groups the rows."""
    data = [line for line in lines if not is_total(line)]
    depth = 0
    while data and depth < len(data[0]) - 1 and _groups_rows(data, depth):
        depth += 1
    above: Line = ()
    for line in lines:
        cells = list(line)
        if above and not is_total(line):
            start = next(at for at, cell in enumerate(cells) if cell.text)
            if start <= depth:
                cells[:start] = above[:start]
            cells = [
                over if cell.text.lower() in _DITTO else cell for over, cell in zip(above, cells, strict=True)
            ]
        above = () if is_total(line) else cells
        yield cells


def _groups_rows(lines: Sequence[Line], column: int) -> bool:
    """Say whether a column names each group once, where blanks that mean nothing would fall anywhere."""
    cells, following = [line[column] for line in lines], [line[column + 1] for line in lines]
    starts = [any(texts(line[:column])) for line in lines]
    blanks = sum(not cell.text for cell in cells)
    if not cells[0].text or 5 * blanks < len(cells) or blanks == len(cells) - 1 < 2:
        return False
    if any(start and not cell.text for start, cell in zip(starts, cells, strict=True)):
        return False
    # A blank beside bare figures is an unnamed total.
    if column_kind(following) is Kind.AMOUNT and not any(
        not is_figure(cell) for line in lines if not line[column].text for cell in filled(line)
    ):
        return False
    if column:
        return not any(a.text and a.text == b.text for a, b in pairwise(cells))
    named = [cell.text for cell in cells if cell.text]
    return len(set(named)) == len(named) and column_kind(cells) in (
        Kind.TEXT,
        Kind.YEAR,
        Kind.DATE,
        Kind.MEASURE,
    )
