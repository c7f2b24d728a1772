"""AsciiDoc's tables, as HTML."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from hoptrail.core.errors import InputError

MAX_COLUMNS = 1000
# It stands before the separator, as in "2+|", ".3+^|" or "a|".
_SPECIFIER = re.compile(
    r"(?<=\s)(?:(\d{1,9})\*|(\d{0,9})(?:\.(\d{1,9}))?\+)?[<^>]?(?:\.[<^>])?([adehlmsv])?\Z"
)
_LONGEST_SPECIFIER = 30
_FORMATS = {",": "csv", ":": "dsv"}
_SEPARATORS = {"csv": ",", "tsv": "\t", "dsv": ":"}


@dataclass(frozen=True, slots=True)
class _Cell:
    text: str
    style: str = ""
    columns: int = 1
    rows: int = 1


def table_html(
    delimiter: str,
    lines: Sequence[str],
    options: Mapping[str, str],
    content: Callable[[str, str], str],
    spend: Callable[[int], None],
) -> str:
    """Return a table's rows. `content` translates a cell's text, given its style."""
    lines = [line for line in lines if not re.match("//(?!/)", line)]
    text = "\n".join(lines).strip("\n")
    kind = options.get("format", _FORMATS.get(delimiter[0], "psv"))
    separator = options.get("separator", _SEPARATORS.get(kind, delimiter[0])).replace("\\t", "\t") or "|"
    styles = _column_styles(options.get("cols", ""))
    if kind in _SEPARATORS:
        records = csv.reader(text.splitlines(keepends=True), delimiter=separator[0], skipinitialspace=True)
        rows = [[(at, _Cell(value)) for at, value in enumerate(record)] for record in records if record]
    else:
        cells, first_line_width = _cells(text, separator, spend)
        rows = list(_rows(cells, len(styles) or first_line_width, spend))
    _, second, third, *_ = [*text.split("\n", 3), "-", ""]
    is_implied = not second and (kind in _SEPARATORS or separator in third or not third)
    flags = options["options"].replace(",", " ").split()
    has_header = "header" in flags or (is_implied and "noheader" not in flags)
    markup = []
    for at, row in enumerate(rows):
        markup.append("<thead><tr>" if has_header and not at else "<tr>")
        for column, cell in row:
            style = cell.style or "".join(styles[column : column + 1])
            tag = "th" if style == "h" or (has_header and not at) else "td"
            inner = content(cell.text.strip(), style)
            markup.append(f"<{tag} colspan={cell.columns} rowspan={cell.rows}>{inner}</{tag}>")
        markup.append("</tr></thead>" if has_header and not at else "</tr>")
    return "".join(markup)


def _column_styles(cols: str) -> list[str]:
    """Return a style for each column of "3", "2*,a" or "1h,3"."""
    styles: list[str] = []
    for column in re.split("[,;]", f"{cols}*" if cols.isdecimal() else cols) if cols else ():
        repeat = re.match(r"\s*(\d{1,9})\*", column)
        count = int(repeat[1]) if repeat else 1
        if len(styles) + count > MAX_COLUMNS:
            raise InputError(f"it has a table of more than {MAX_COLUMNS:,} columns; split the table")
        styles += [column[-1] if column[-1:].isalpha() else ""] * count
    return styles


def _cells(text: str, separator: str, spend: Callable[[int], None]) -> tuple[list[_Cell], int]:
    """Return the cells, and how many columns those on the first line cover."""
    chunks = re.split(rf"(?<!\\){re.escape(separator)}", f"\n{text}")
    cells: list[_Cell] = []
    width, on_first_line = 0, True
    specifier = None
    for at, chunk in enumerate(chunks):
        following = (
            _SPECIFIER.search(chunk, max(0, len(chunk) - _LONGEST_SPECIFIER))
            if at + 1 < len(chunks)
            else None
        )
        value = chunk[: following.start() if following else None].replace(f"\\{separator}", separator)
        if at or value.strip():
            repeat, columns, rows, style = specifier.groups() if specifier else ("",) * 4
            cell = _Cell(value, style or "", max(1, int(columns or 1)), max(1, int(rows or 1)))
            spend((len(value) + 1) * (int(repeat or 1) - 1))
            cells += [cell] * int(repeat or 1)
            width += on_first_line * int(repeat or 1) * cell.columns
            on_first_line = on_first_line and "\n" not in chunk
        specifier = following
    return cells, width


def _rows(
    cells: Sequence[_Cell], width: int, spend: Callable[[int], None]
) -> Iterator[list[tuple[int, _Cell]]]:
    """Deal cells into rows, each with its column, around those that reach down from the rows above."""
    covered_until: dict[int, int] = {}
    row: list[tuple[int, _Cell]] = []
    at = column = 0
    for cell in cells:
        spend(cell.columns * cell.rows - 1)
        while column >= width or covered_until.get(column, 0) > at:
            column += 1
            if column >= width:
                yield row
                row, at, column, width = [], at + 1, 0, max(1, width)
        row.append((column, cell))
        covered_until |= dict.fromkeys(range(column, column + cell.columns), at + cell.rows)
        column += cell.columns
    yield row
