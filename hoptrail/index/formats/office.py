"""Word, PowerPoint and Excel files."""

import datetime
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import product
from typing import Any

from hoptrail.core.errors import InputError
from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import Block, Heading, Paragraph, file_document, tidy
from hoptrail.index.formats.file import File
from hoptrail.index.formats.tables import has_amounts, table
from hoptrail.index.formats.web import html_blocks

MAX_UNPACKED_BYTES = 256 * 2**20

_EXACT_DECIMALS = 4
# Word's title stands above its first-level headings.
_WORD_STYLES = "\n".join(
    [
        "p[style-name='Title'] => h1:fresh",
        *(f"p[style-name='Heading {n}'] => h{n + 1}:fresh" for n in range(1, 6)),
    ]
)
_DEFAULT_SHEET_NAME = re.compile(r"(?:Sheet|Tabelle|Feuil|Hoja|Blad) ?\d*")


def read_word(data: bytes, file: File) -> list[Document]:
    import mammoth

    converted = mammoth.convert_to_html(_package(data), style_map=_WORD_STYLES, convert_image=lambda _: [])
    return [file_document(file, html_blocks(converted.value))]


def read_slides(data: bytes, file: File) -> list[Document]:
    import pptx

    blocks: list[Block] = []
    for page, slide in enumerate(pptx.Presentation(_package(data)).slides, 1):
        if slide.element.get("show") == "0":
            continue
        heading = slide.shapes.title
        blocks.append(Heading(1, tidy(heading.text) if heading is not None else "", page))
        blocks += _shapes((shape for shape in slide.shapes if shape != heading), page)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
            blocks += (Paragraph(tidy(paragraph.text), page=page) for paragraph in notes.paragraphs)
    return [file_document(file, blocks, (blocks[0].text if blocks else "") or file.title)]


def read_workbook(data: bytes, file: File) -> list[Document]:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # of the features that it would lose on saving
        workbook = openpyxl.load_workbook(_package(data), data_only=True)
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


def _package(data: bytes) -> BytesIO:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it has a password, or is in Office's older format; save it again without either")
    with zipfile.ZipFile(BytesIO(data)) as package:
        if sum(member.file_size for member in package.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB; split it")
    return BytesIO(data)


def _shapes(shapes: Iterable[Any], page: int) -> Iterator[Paragraph]:
    for shape in shapes:
        if hasattr(shape, "shapes"):
            yield from _shapes(shape.shapes, page)
        elif getattr(shape, "has_table", False):
            yield from table(([cell.text for cell in row.cells] for row in shape.table.rows), page=page)
        elif shape.has_text_frame:
            yield from (
                Paragraph(tidy(paragraph.text), page=page) for paragraph in shape.text_frame.paragraphs
            )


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
