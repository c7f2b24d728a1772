"""Where a table without lines starts and ends."""

import re
from collections.abc import Sequence

from hoptrail.index.formats.pdf.forms import labels_of
from hoptrail.index.formats.pdf.layout import AMOUNT, Line
from hoptrail.index.formats.pdf.prose import MARKER
from hoptrail.index.formats.pdf.rows import WRAP_GAP

MOST_COLUMNS = 60
# These are multiples of the size of the text.
_WIDEST_GAP, _ROW_GAP = 3.0, 0.9
_MOST_LONE_LINES = 12
_YEAR = re.compile(r"(?:19|20)\d\d")


def table_start(lines: Sequence[Line], first: int, earliest: int) -> int:
    """Return where a table starts, given its first line of several cells. Its headers may wrap above that."""
    start, header = first, lines[first]
    while start > earliest and first - start < _MOST_LONE_LINES:
        line = lines[start - 1]
        phrase, *others = line.phrases
        is_close = line.column is header.column and lines[start].top - line.bottom < WRAP_GAP * line.size
        is_over_one = line.bold == header.bold and any(map(phrase.lines_up, header.phrases[1:]))
        if others or not is_close or not (is_over_one or line.bottom > header.top + 0.2 * line.size):
            break
        start -= 1
    return start


def table_end(lines: Sequence[Line], start: int) -> int:
    """Return where the lines that may be one table end."""
    if not _has_cells(lines[start]) or lines[start].has_fields:
        return start
    end, model, widest_gap, is_parted = start + 1, lines[start], 0.0, False
    rows = 1
    for at in range(start + 1, len(lines)):
        before, line = lines[at - 1], lines[at]
        if line.page != before.page:
            if not _lines_up(line, model):
                break
        else:
            gap = line.top - before.bottom
            if line.column is not before.column or gap > max(_WIDEST_GAP * line.size, 1.2 * widest_gap):
                break
            is_parted |= rows > 2 and gap > max(_ROW_GAP * line.size, 1.8 * widest_gap)
            widest_gap = widest_gap if is_parted else max(widest_gap, gap)
        if _has_cells(line):
            # After a blank line, only a row that keeps to the columns is more of the same table.
            if is_parted and (not _lines_up(line, model) or len(labels_of(line)) > 1):
                break
            is_repeat = any(line.text == top.text for top in lines[start : min(at, start + 3)])
            if not is_repeat and _starts_another(line, lines[end - 1], is_parted and end == at):
                break
            end, model, is_parted = at + 1, max(line, model, key=lambda found: len(found.phrases)), False
            rows += 2 * len(line.phrases) > len(model.phrases)
        elif at - end > _MOST_LONE_LINES or not _may_be_within(line, model):
            break
        elif end == at and _wraps(line, before, model):
            end = at + 1
    return end


def has_amounts(line: Line) -> bool:
    """A year is none, as it often heads a column."""
    return any(AMOUNT.fullmatch(phrase.text) and not _YEAR.fullmatch(phrase.text) for phrase in line.phrases)


def _has_cells(line: Line) -> bool:
    first, *others = line.phrases
    is_item = len(others) == 1 and MARKER.fullmatch(first.text) and not AMOUNT.fullmatch(others[0].text)
    return 0 < len(others) < MOST_COLUMNS and not is_item


def _lines_up(line: Line, model: Line) -> bool:
    """Labels may be indented, and so the first cell is free."""
    if len(line.phrases) == 1:
        return _may_be_within(line, model) and line.left > model.phrases[0].right
    later = line.phrases[1:]
    in_columns = sum(any(map(phrase.lines_up, model.phrases)) for phrase in later)
    return 2 * in_columns > len(later) and (len(later) > 1 or later[0].shares_column(model.phrases[-1]))


def _starts_another(line: Line, before: Line, is_parted: bool) -> bool:
    """Words head another table if they are bold, follow a blank line, or follow figures overleaf."""
    if has_amounts(line):
        return False
    are_words = all(phrase.text[0].isupper() for phrase in line.phrases)
    is_overleaf = (
        line.page != before.page and has_amounts(before) and len(line.phrases) >= len(before.phrases)
    )
    return is_parted or (line.bold and not before.bold) or (is_overleaf and are_words)


def _may_be_within(line: Line, model: Line) -> bool:
    """Tell whether a lone phrase could be a band, or a line of one cell."""
    under = sum(phrase.shares_column(line) for phrase in model.phrases)
    is_band = line.bold and line.width < model.width / 2
    is_item = line.text.startswith("•") and line.left < model.phrases[0].right
    return (under <= 1 or is_band) and not is_item and line.size <= 1.1 * model.size


def _wraps(line: Line, before: Line, model: Line) -> bool:
    """Tell whether a lone phrase under a table is the rest of a cell."""
    is_drawn_within = line.phrases[0].order < max(phrase.order for phrase in before.phrases)
    is_close = line.top - before.bottom < WRAP_GAP * line.size
    return is_close and (is_drawn_within or line.left > model.phrases[0].right or line.text[0].islower())
