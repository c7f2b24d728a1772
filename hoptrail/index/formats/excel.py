"""Excel files."""

import datetime
import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import Block, Heading, Paragraph, tidy
from hoptrail.index.formats.file import File
from hoptrail.index.formats.packages import package
from hoptrail.index.formats.sections import file_document
from hoptrail.index.formats.tables import has_amounts, table

_EXACT_DECIMALS = 4
_DEFAULT_SHEET_NAME = re.compile(r"(?:Sheet|Tabelle|Feuil|Hoja|Blad) ?\d*")


def read_workbook(data: bytes, file: File) -> list[Document]:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # of the features that it would lose on saving
        workbook = openpyxl.load_workbook(package(data), data_only=True)
    blocks: list[Block] = []
    for sheet in (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"):
        # Walking the rows would make a cell for every place up to the last that has a format.
        cells = {place: _shown(cell) for place, cell in sheet._cells.items() if cell.value is not None}
        rows, columns = (sorted({place[axis] for place in cells}) for axis in (0, 1))
        for merged in sheet.merged_cells.ranges:
            covered = product(
                _between(rows, merged.min_row, merged.max_row),
                _between(columns, merged.min_col, merged.max_col),
            )
            cells |= dict.fromkeys(covered, cells.get((merged.min_row, merged.min_col), ""))
        blocks.append(Heading(1, "" if _DEFAULT_SHEET_NAME.fullmatch(sheet.title) else tidy(sheet.title)))
        for run in _tables(
            {number: [cells.get((number, column), "") for column in columns] for number in rows}
        ):
            blocks += table(run)
    return [file_document(file, blocks if any(isinstance(b, Paragraph) for b in blocks) else ())]


def _between(numbers: Sequence[int], first: int, last: int) -> Sequence[int]:
    return numbers[bisect_left(numbers, first) : bisect_right(numbers, last)]


def _tables(rows: dict[int, list[str]]) -> Iterator[list[list[str]]]:
    """After an empty row, another table starts if its first wide row looks like headers."""
    run: list[list[str]] = []
    for number, texts in rows.items():
        if run and number - 1 not in rows:
            wide = next((line for at in range(3) if _width(line := rows.get(number + at, [])) > 1), [])
            if wide and not has_amounts(wide) and (has_amounts(run[-1]) or _width(wide) != _width(run[-1])):
                yield run
                run = []
        run.append(texts)
    yield run


def _width(texts: Sequence[str]) -> int:
    return len(set(texts) - {""})


def _shown(cell: Any) -> str:
    """Much as the sheet shows it, with dates in words so that none is ambiguous."""
    value, pattern = cell.value, cell.number_format
    if isinstance(value, datetime.datetime):
        return f"{value.day} {value:%B %Y}" + (f" {value:%H:%M}" if value.time() != datetime.time() else "")
    if isinstance(value, datetime.time):
        return f"{value:%H:%M}"
    if isinstance(value, datetime.timedelta):
        return "{}:{:02}".format(*divmod(round(value.total_seconds() / 60), 60))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return _number(value, pattern.partition(";")[0]) if isinstance(value, int | float) else str(value)


def _number(value: float, pattern: str) -> str:
    code = re.sub(r'"[^"]*"|\\.|\[[^\]]*\]|[_*].', "", pattern)
    if "%" in code:
        return f"{100 * value:.10g}%"
    # A sheet may round 0.125 to 0.13, but nobody means all the digits of a third.
    decimals = len(found[1]) if (found := re.search(r"\.(0+)", code)) else 0
    exact, grouping = len(f"{value:.15g}".partition(".")[2]) <= _EXACT_DECIMALS, "," * ("#,#" in code)
    digits = f"{value:{grouping}.15g}" if exact or not decimals else f"{value:{grouping}.{decimals}f}"
    currency = re.search(r"[€£¥]|(?<!\[)\$", pattern)
    unit = re.search(r'[0#]\\?( ?)"([^"€£¥$]+)"\s*$', pattern)
    digits = digits.zfill(len(code) if set(code) == {"0"} else 0)
    return f"{currency[0] if currency else ''}{digits}{unit[1] + unit[2] if unit else ''}"


def read_xls(data: bytes, file: File) -> list[Document]:
    raise NotImplementedError
