"""Telling apart the tables on a sheet, which only empty rows and columns part."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from hoptrail.index.formats.blocks import Paragraph
from hoptrail.index.formats.tables.cells import (
    SAMPLED_LINES,
    Kind,
    Line,
    column_kind,
    filled,
    is_figure,
    is_label,
    rectangle,
    share_of_labels,
    texts,
)
from hoptrail.index.formats.tables.forms import is_form
from hoptrail.index.formats.tables.headers import find_header
from hoptrail.index.formats.tables.table import is_title, read_table


def read_sheet(grid: Iterable[Line]) -> Iterator[Paragraph]:
    """Read a grid that may hold several tables, above or beside each other."""
    for lines in _stacked(grid):
        parts = _side_by_side(lines)
        for part in parts:
            yield from read_sheet(part) if len(parts) > 1 else read_table(part)


def _stacked(grid: Iterable[Line]) -> Iterator[list[Line]]:
    """Group the runs of lines between gaps into tables. Titles go with the run after them."""
    table: list[Line] = []
    titles: list[Line] = []
    for has_text, group in groupby(grid, key=lambda line: any(texts(line))):
        run = list(group) if has_text else []
        if all(map(is_title, run)):
            titles += run
            continue
        if table and not _continues(table, run, is_titled=bool(titles) or is_title(run[0])):
            yield table
            table = []
        table += [*titles, *run]
        titles = []
    yield from (table, titles)


def _continues(table: Sequence[Line], run: Sequence[Line], is_titled: bool) -> bool:
    """Say whether the lines after a gap are more rows of the table before it."""
    earlier = [line for line in table[:SAMPLED_LINES] if not is_title(line)]
    later = [line for line in run[:SAMPLED_LINES] if not is_title(line)]
    if not earlier or not later:
        return False
    if texts(filled(later[0])) == texts(filled(earlier[0])):
        return not is_titled
    if not _columns(later) <= _columns(earlier) | {min(_columns(earlier)) - 1}:
        return False
    lines = rectangle([*earlier, *later])
    earlier, later = lines[: len(earlier)], lines[len(earlier) :]
    header = find_header(lines)
    if header and header.stop >= len(earlier):  # the gap is under the header, or within it
        return header.start < len(earlier)
    if find_header(later) or (is_form(later) and len(later) > 1) != is_form(earlier):
        return False
    if len(later[0]) > 2 and is_form(later):
        return is_form(earlier)
    shared = differing = 0
    for old, new in zip(zip(*earlier[header.stop :], strict=True), zip(*later, strict=True), strict=True):
        kinds = {column_kind(old), column_kind(new)} - {Kind.NOTHING}
        differing += len(kinds) > 1 and Kind.TEXT in kinds
        is_typed = len(kinds) == 1 and Kind.TEXT not in kinds and is_figure(new[0])
        shared += is_typed or bool(set(texts(old)) & set(texts(new)) - {""})
    if is_form(earlier):
        return not is_titled
    fills_columns = 2 * len(_columns(later)) > len(later[0])
    may_be_header = is_titled or (is_label(later[0][0].text) and share_of_labels(later[0]) >= 0.5)
    return shared > differing or (fills_columns and not differing and not may_be_header)


def _columns(lines: Iterable[Line]) -> set[int]:
    return {at for line in lines for at, cell in enumerate(line) if cell.text}


def _side_by_side(lines: Sequence[Line]) -> list[list[Line]]:
    """Cut at each empty column that has a table of its own to its right, and is no mere spacer."""
    used = sorted(_columns(line for line in lines if not is_title(line)))
    starts = [*used[:1], *(right for left, right in pairwise(used) if right > left + 1)]
    if len(starts) < 2:
        return [list(lines)]
    blocks = [
        rectangle(line[start:end] for line in lines[:SAMPLED_LINES])
        for start, end in pairwise([*starts, used[-1] + 1])
    ]
    cuts = [start for start, pair in zip(starts[1:], pairwise(blocks), strict=True) if _are_apart(*pair)]
    return [[line[start:end] for line in lines] for start, end in pairwise([0, *cuts, None])]


def _are_apart(left: Sequence[Line], right: Sequence[Line]) -> bool:
    places = [[at for at, line in enumerate(side) if len(filled(line)) > 1] for side in (left, right)]
    if not all(places):
        return False
    left, right = ([side[at] for at in found] for side, found in zip((left, right), places, strict=True))
    if column_kind(line[0] for line in right[1:] or right) is not Kind.TEXT:
        return False
    both_have_figures = all(any(is_figure(cell) for line in side for cell in line) for side in (left, right))
    ends_differ = (places[0][0], places[0][-1]) != (places[1][0], places[1][-1])
    return ends_differ or both_have_figures or left[0][0].text == right[0][0].text or is_form(right)
