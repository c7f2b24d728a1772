"""The pages of a PDF put together into headings, paragraphs and tables."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from hoptrail.index.formats.blocks import Block, Heading, Paragraph
from hoptrail.index.formats.pdf.aligned import aligned_grid
from hoptrail.index.formats.pdf.columns import columns_of
from hoptrail.index.formats.pdf.extent import table_end, table_start
from hoptrail.index.formats.pdf.forms import side_by_side, spelled_out
from hoptrail.index.formats.pdf.layout import AMOUNT, Box, Line, Page, Text, lines_of
from hoptrail.index.formats.pdf.margins import without_line_numbers, without_running_heads
from hoptrail.index.formats.pdf.phrases import phrases_of
from hoptrail.index.formats.pdf.prose import Prose
from hoptrail.index.formats.pdf.ruled import RuledTable, ruled_tables
from hoptrail.index.formats.tables import Cell, read_table

_CAPTION = re.compile(
    r"(?:Table|TABLE|Tab\.|Exhibit|Schedule) [A-Z]?[\dIVX]+(?:[.-]\d+)*(?:[:.]| [-–—A-Z]|$)"
)
_LONGEST_CAPTION_WORDS = 40
_Grid = list[list[Cell]]


def blocks_of(pages: Sequence[Page]) -> Iterator[Block]:
    items = list(_in_reading_order(pages))
    prose = Prose([line for item in items for line in _lines_in(item)])
    rules = {page.number: page.horizontals for page in pages}
    parts: list[Block | _Grid] = []
    for _, group in groupby(items, key=type):
        run = list(group)
        parts += _ruled_grids([item for item in run if isinstance(item, RuledTable)], prose)
        parts += _prose_and_grids([item for item in run if isinstance(item, Line)], rules, prose)
    yield from _with_captions(parts)
    turned = {line.text: page.number for page in reversed(pages) for line in reversed(page.turned)}
    yield from (Paragraph(prose.spell([text]), page=page) for text, page in reversed(turned.items()))


def _lines_in(item: Line | RuledTable) -> list[Line]:
    return [item] if isinstance(item, Line) else [line for lines in item.contents.values() for line in lines]


def _in_reading_order(pages: Sequence[Page]) -> Iterator[Line | RuledTable]:
    tables, loose = [], []
    for page in pages:
        phrases = phrases_of(page)
        found, taken = ruled_tables(page, phrases)
        page.turned = [line for line in page.turned if line not in taken]
        tables.append(found)
        loose.append(without_line_numbers([phrase for phrase in phrases if phrase not in taken]))
    bodies = without_running_heads(loose, [page.box for page in pages], has_tables=any(tables))
    for page, phrases, found in zip(pages, bodies, tables, strict=True):
        # A table takes its turn among the columns as one large phrase.
        stand_ins = {_stand_in(table): table for table in found}
        for column in columns_of([*phrases, *stand_ins]):
            lines = lines_of([phrase for phrase in column if phrase not in stand_ins], page.number)
            items: list[Line | RuledTable] = [*lines, *(stand_ins[p] for p in column if p in stand_ins)]
            yield from sorted(items, key=lambda item: item.top)


def _stand_in(table: RuledTable) -> Text:
    order = max(phrase.order for line in _lines_in(table) for phrase in line.phrases)
    return Text(table.left, table.top, table.right, table.bottom, "Table", 1, order=order)


def _ruled_grids(tables: Sequence[RuledTable], prose: Prose) -> list[_Grid]:
    """A table goes on overleaf if its columns do, and no other header stands over them."""
    grids: list[_Grid] = []
    for before, table in zip([None, *tables], tables, strict=False):
        grid = table.grid(prose.spell)
        if before and table.page == before.page + 1 and _have_same_columns(before, table):
            is_repeated = [cell.text for cell in grid[0]] == [cell.text for cell in grids[-1][0]]
            is_headed = all(cell.emphasised for cell in grid[0] if cell.text) and len(set(grid[0])) > 1
            is_headed |= _has_amounts(grids[-1][-1]) and all(cell.text[:1].isupper() for cell in grid[0])
            is_striped = any(row[-1].emphasised for row in grid[2:4])
            if is_repeated or is_striped or not is_headed:
                grids[-1] += grid
                continue
        grids.append(grid)
    return grids


def _has_amounts(row: Sequence[Cell]) -> bool:
    return any(AMOUNT.fullmatch(cell.text) for cell in row)


def _have_same_columns(one: RuledTable, other: RuledTable) -> bool:
    shifts = [a - b for a, b in zip(one.edges, other.edges, strict=False)]
    return len(one.edges) == len(other.edges) and max(shifts) - min(shifts) < 3


def _prose_and_grids(
    lines: Sequence[Line], rules: Mapping[int, Sequence[Box]], prose: Prose
) -> Iterator[Block | _Grid]:
    done = at = 0
    while at < len(lines):
        end = table_end(lines, at)
        start = table_start(lines, at, done) if end > at else at
        if found := list(_set_out(lines[start:end], rules, prose)):
            yield from prose.blocks(lines[done:start])
            yield from found
            done = end
        at = max(end, at + 1)
    yield from prose.blocks(lines[done:])


def _set_out(
    lines: Sequence[Line], rules: Mapping[int, Sequence[Box]], prose: Prose
) -> Iterator[Block | _Grid]:
    """Yield the lines as forms or as a table, or nothing if they are neither."""
    if len(lines) < 2:
        return
    # Addresses stand side by side, each drawn as a block.
    if lines[0].page == lines[-1].page:
        blocks = list(columns_of([phrase for line in lines for phrase in line.phrases]))
        if len(blocks) > 1:
            for block in blocks:
                parts = _prose_and_grids(lines_of(block, lines[0].page), rules, prose)
                # "Ship to" heads its own block, and not the rest of the page.
                yield from (
                    Paragraph(f"{p.text}:", page=p.page) if isinstance(p, Heading) else p for p in parts
                )
            return
    forms = side_by_side(lines)
    for form in filter(None, forms):
        has_title = len(form) > 1 and len(form[0].phrases) == 1 and form[0].bold
        entries = form[has_title:]
        if grid := aligned_grid(entries, rules, prose.spell):
            yield from read_table(grid, form[0].text if has_title else "")
        else:
            yield from (Paragraph(prose.spell([spelled_out(line)]), page=line.page) for line in form)
    if not forms and (grid := aligned_grid(lines, rules, prose.spell)):
        yield grid


def _with_captions(parts: Sequence[Block | _Grid]) -> Iterator[Block]:
    """Give each table the caption above it, or else the one below."""
    captions: dict[int, int] = {}
    taken: set[int] = set()
    for at in (at for at, part in enumerate(parts) if isinstance(part, list)):
        near = [n for n in (at - 1, at + 1) if 0 <= n < len(parts) and n not in taken and _caption(parts[n])]
        if near:
            captions[at] = near[0]
            taken.add(near[0])
    for at, part in enumerate(parts):
        if isinstance(part, list):
            yield from read_table(part, _caption(parts[captions[at]]) if at in captions else "")
        elif at not in taken:
            yield part


def _caption(part: Block | _Grid) -> str:
    text: str = getattr(part, "text", "")
    return text if _CAPTION.match(text) and len(text.split()) <= _LONGEST_CAPTION_WORDS else ""
