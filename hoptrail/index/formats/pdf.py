"""PDF files, which hold placed letters. Headings, paragraphs and tables are told from sizes and gaps."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

from hoptrail.core.errors import InputError
from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import Block, Heading, Paragraph, tidy
from hoptrail.index.formats.file import File
from hoptrail.index.formats.notes import LIST_ITEM
from hoptrail.index.formats.sections import file_document
from hoptrail.index.formats.tables import table

# As multiples of the height of the text.
_HEADING_SIZE, _PARAGRAPH_GAP, _COLUMN_GAP = 1.12, 0.45, 0.9
_LONGEST_HEADING_WORDS, _LONGEST_HEADER_WORDS = 14, 4
_BULLET = re.compile(r"\W|\(?\w[.)]|\d+(?:\.\d+)*\.|\d+(?:\.\d+)+")
_LIGATURES = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\x02": "", "\ufffe": ""}
)


@dataclass(frozen=True, slots=True)
class _Word:
    text: str
    first: Sequence[float]
    """The left, bottom, right and top of its first letter."""
    last: Sequence[float]


@dataclass(frozen=True, slots=True)
class _Cell:
    text: str
    left: float
    right: float


@dataclass(frozen=True, slots=True)
class _Line:
    cells: tuple[_Cell, ...]
    top: float
    bottom: float
    size: float
    page: int

    @property
    def text(self) -> str:
        return tidy(" ".join(cell.text for cell in self.cells))


def read_pdf(data: bytes, file: File) -> list[Document]:
    import pypdfium2

    with pypdfium2.PdfDocument(data) as pdf:
        pages = [list(_lines(page.get_textpage(), number)) for number, page in enumerate(pdf, 1)]
    if not (lines := _without_margins(pages)):
        raise InputError("it has no text, and is probably a scan; run OCR on it")
    return [file_document(file, _blocks(lines))]


def _lines(page: Any, number: int) -> Iterator[_Line]:
    from pypdfium2.raw import FPDFText_GetUnicode

    # `get_text_range` leaves some characters out, so its offsets are not those of the boxes.
    codes = (FPDFText_GetUnicode(page, at) for at in range(page.count_chars()))
    text = "".join(chr(code) if 0 < code <= 0x10FFFF else " " for code in codes)
    words: list[_Word] = []
    for found in re.finditer(r"\S+", text):
        first, last = (_upright_box(page, at) for at in (found.start(), found.end() - 1))
        # PDFium's own line breaks fall between the cells of some rows.
        if words and not words[-1].last[1] < (first[1] + first[3]) / 2 < words[-1].last[3]:
            yield _line(words, number)
            words = []
        spelled = found[0].translate(_LIGATURES).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        words.append(_Word(spelled, first, last))
    if words:
        yield _line(words, number)


def _upright_box(page: Any, at: int) -> Sequence[float]:
    """A landscape page is often an upright one whose letters are turned."""
    from pypdfium2.raw import FPDFText_GetCharAngle

    left, bottom, right, top = page.get_charbox(at, loose=True)
    for _ in range(-round(FPDFText_GetCharAngle(page, at) / (math.pi / 2)) % 4):
        left, bottom, right, top = bottom, -right, top, -left
    return left, bottom, right, top


def _line(words: Sequence[_Word], page: int) -> _Line:
    size = median(word.first[3] - word.first[1] for word in words)
    cells: list[_Cell] = []
    for word in words:
        after_bullet = len(cells) == 1 and bool(_BULLET.fullmatch(cells[0].text))
        if cells and (after_bullet or word.first[0] - cells[-1].right < _COLUMN_GAP * size):
            cells[-1] = _Cell(f"{cells[-1].text} {word.text}", cells[-1].left, word.last[2])
        else:
            cells.append(_Cell(word.text, word.first[0], word.last[2]))
    return _Line(tuple(cells), words[0].first[3], words[-1].last[1], round(size, 1), page)


def _without_margins(pages: Sequence[Sequence[_Line]]) -> list[_Line]:
    """Running heads and page numbers stand at the same height on most pages, and say the same."""

    def mark(line: _Line) -> tuple[str, int]:
        return re.sub(rf"\b{line.page}\b", "#", line.text), round(line.top)

    edges = [{edge(page, key=lambda line: line.top) for edge in (min, max)} for page in pages if page]
    counts = Counter(mark(line) for lines in edges for line in lines if len(line.cells) < 3)
    running = {found for found, count in counts.items() if count >= max(2, len(edges) / 2)}
    lines = [line for page in pages for line in page]
    return [line for line in lines if mark(line) not in running]


def _blocks(lines: Sequence[_Line]) -> Iterator[Block]:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    body, at = sizes.most_common(1)[0][0], 0
    while at < len(lines):
        rows, end = _table(lines, at)
        if len(rows) > 1 and all(len(cell.split()) > _LONGEST_HEADER_WORDS for cell in rows[0][1]):
            columns = zip(*(cells for _, cells in rows), strict=True)  # of prose, drawn line by line
            yield from (Paragraph(tidy(" ".join(column)), page=rows[0][0]) for column in columns)
            at = end
            continue
        if len(rows) > 1:
            for page in dict.fromkeys(page for page, _ in rows[1:]):
                yield from table([rows[0][1], *(cells for on, cells in rows[1:] if on == page)], page=page)
            at = end
            continue
        end = at + 1
        while end < len(lines) and _continues(lines[end - 1], lines[end]) and len(_table(lines, end)[0]) < 2:
            end += 1
        text, first = " ".join(line.text for line in lines[at:end]), lines[at]
        if first.size >= _HEADING_SIZE * body and len(text.split()) <= _LONGEST_HEADING_WORDS:
            yield Heading(-round(first.size), text, first.page)
        else:
            yield Paragraph(text, page=first.page)
        at = end


def _continues(before: _Line, line: _Line) -> bool:
    if abs(before.size - line.size) > 0.1 * line.size or LIST_ITEM.match(line.text):
        return False
    if line.page != before.page or line.top > before.top:  # a new page or column
        return not re.search(r"[.!?:]\W?$", before.text)
    return before.bottom - line.top < _PARAGRAPH_GAP * line.size


def _table(lines: Sequence[_Line], start: int) -> tuple[list[tuple[int, list[str]]], int]:
    """The rows whose cells stand under those of one line, each with its page, and the line after them."""
    columns, rows, end = lines[start].cells, list[tuple[int, list[str]]](), start
    while len(columns) > 1 and end < len(lines):
        line, before = lines[end], lines[end - 1]
        under = [
            [n for n, c in enumerate(columns) if c.left < cell.right and cell.left < c.right]
            for cell in line.cells
        ]
        wrapped = (
            end > start and line.page == before.page and before.bottom - line.top < _PARAGRAPH_GAP * line.size
        )
        if any(len(found) != 1 for found in under) or (len(under) == 1 and not wrapped):
            break
        if len(under) == len(columns) or not wrapped:
            rows.append((line.page, [""] * len(columns)))
        for (column,), cell in zip(under, line.cells, strict=True):
            rows[-1][1][column] += f" {cell.text}"
        end += 1
    return rows, end
