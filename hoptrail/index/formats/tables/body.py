"""The lines under a header: bands, notes, blanks that mean "as above", and rows."""

import re
from collections import Counter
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
    label_head,
    merged,
    texts,
)
from hoptrail.index.formats.tables.rows import Field, rows

_TOTAL = re.compile(r"(?:grand |sub-? ?)?(?:totals?|sum)\b", re.IGNORECASE)
_DITTO = frozenset(['"', "〃", "''", "”", "ditto", "as above", "same as above"])
# These are said of a few rows, so a blank under one means that there is nothing to say.
_REMARK_LABELS = frozenset(["note", "comment", "remark", "flag", "alert", "warning", "status"])
_MARK = re.compile(r"yes|no|y|x|true|new|mrs?|ms|miss|dr|prof|\(checked\)", re.IGNORECASE)
_GROUPING_KINDS = (Kind.TEXT, Kind.YEAR, Kind.DATE, Kind.MEASURE)
_LONGEST_BAND = 150


def body_rows(lines: Sequence[Line], names: Sequence[str], caption: str) -> Iterator[Paragraph]:
    """Write each line as a row under its band, and the table's notes after them."""
    lone = {at: cells[0] for at, line in enumerate(lines) if len(cells := filled(line)) == 1}
    banners = _banners(lines, lone)
    notes = {at for at, cell in lone.items() if at not in banners and _is_note(lines[at], cell)}
    places = [at for at in range(len(lines)) if at not in banners and at not in notes]
    table, bands = Table(caption, len(places)), _bands(lines, banners)
    in_summary = False
    completed = _filled_down([lines[at] for at in places], names)
    for number, (at, line) in enumerate(zip(places, completed, strict=True)):
        # "Subtotal" and the "VAT" after it stand beside their amounts, whatever that column is called.
        in_summary = not lines[at][0].text and (in_summary or is_total(lines[at]))
        fields = _fields(line, names)
        if len(fields) == 1 < len(line) and at in lone:  # it may as well be a remark as a value
            fields = [Field("", lone[at])]
        elif in_summary:
            fields = _without_header(fields, filled(lines[at])[0])
        yield from rows(fields, table, number, bands[at])
    yield from (Paragraph(lone[at].text, lone[at].links, lone[at].page) for at in sorted(notes))


def is_total(line: Line) -> bool:
    return bool(_TOTAL.match(_first_text(line)))


def _first_text(line: Line) -> str:
    return line[0].text or next(filter(None, texts(line)), "")


def _fields(line: Line, names: Sequence[str]) -> list[Field]:
    """Pair each cell with its header. A merged cell has those of all the columns that it covers."""
    if not merged(line):
        pairs = zip(names, line, strict=True)
        return [Field(name, cell) for name, cell in pairs if cell.text not in ("", ":")]
    fields = []
    for cell, covered in groupby(zip(line, names, strict=True), key=lambda place: place[0]):
        if cell.text not in ("", ":"):
            fields.append(Field(" / ".join(dict.fromkeys(name for _, name in covered if name)), cell))
    return fields


def _without_header(fields: Sequence[Field], label: Cell) -> list[Field]:
    return [Field("", label) if field.cell is label and not is_figure(label) else field for field in fields]


def _is_note(line: Line, cell: Cell) -> bool:
    is_prose = len(cell.text) > _LONGEST_BAND or cell.text.endswith(".") or ": " in cell.text
    return len(line) > 1 and (is_prose or cell in merged(line))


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
        if merged(lines[at]) or cell.text.endswith(":") or (cell.stands_out and not rows_are_bold)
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
    if not banners:
        return [""] * len(lines)
    bands, band, subtotals, last = [], "", set(), max(banners)
    for at, line in enumerate(lines):
        if at in banners:
            band = f"{band}, {banners[at]}" if at - 1 in banners and at - 2 not in banners else banners[at]
        is_unnamed_total = not line[0].text and all(map(is_figure, filled(line)))
        closes = bool(band) and at not in banners and (is_total(line) or is_unnamed_total)
        name = "" if is_unnamed_total else _first_text(line).lower()
        if closes and (at < last or band.lower() in name):
            subtotals.add(name)
        bands.append(band if name in subtotals or not closes else "")
        band = "" if closes or (len(filled(line)) == 1 and at not in banners and line[0].text) else band
    return bands


def _filled_down(lines: Sequence[Line], names: Sequence[str]) -> Iterator[Line]:
    """Repeat the value above for a ditto mark, and for a blank in a column that groups the rows."""
    are_totals = list(map(is_total, lines))
    data = [line for line, closes in zip(lines, are_totals, strict=True) if not closes]
    depth = 0
    while data and depth < len(data[0]) - 1 and _groups_rows(data, depth, names[depth]):
        depth += 1
    totals = Counter(_first_text(line) for line, closes in zip(lines, are_totals, strict=True) if closes)
    above: Line = ()
    for line, closes in zip(lines, are_totals, strict=True):
        # Only a total that recurs is that of its group.
        if closes and totals[_first_text(line)] == 1:
            above = ()
        cells = _completed(line, above, depth) if above else line
        above = () if closes else cells
        yield cells


def _completed(line: Line, above: Line, depth: int) -> Line:
    cells = [over if cell.text.lower() in _DITTO else cell for over, cell in zip(above, line, strict=True)]
    if depth and not line[0].text:
        start = next(at for at, cell in enumerate(line) if cell.text)
        if start <= depth:
            cells[:start] = above[:start]
    return cells


def _groups_rows(lines: Sequence[Line], column: int, name: str) -> bool:
    """Say whether a column names each group once, where blanks that mean nothing would fall anywhere."""
    cells, following = [line[column] for line in lines], [line[column + 1] for line in lines]
    named = [cell.text for cell in cells if cell.text]
    blanks = len(cells) - len(named)
    if not cells[0].text or 5 * blanks < len(cells) or len(cells) < 3:
        return False
    if label_head(name) in _REMARK_LABELS or all(_MARK.fullmatch(text.rstrip(".")) for text in named):
        return False
    unnamed = [line for line in lines if not line[column].text]
    if any(any(texts(line[:column])) for line in unnamed):
        return False
    # A blank beside bare figures is an unnamed total.
    are_bare = all(is_figure(cell) for line in unnamed for cell in filled(line))
    if are_bare and column_kind(following) is Kind.AMOUNT:
        return False
    if column:
        return not any(a.text and a.text == b.text for a, b in pairwise(cells))
    # A number may just be missing, unless the name beside it is left out in the same rows.
    is_keyed = all(bool(a.text) == bool(b.text) for a, b in zip(cells, following, strict=True))
    return len(set(named)) == len(named) and (is_keyed or column_kind(cells) in _GROUPING_KINDS)
