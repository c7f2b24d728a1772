"""Finding the lines that head a table, and the name that they give to each column."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from hoptrail.index.formats.tables.cells import (
    SAMPLED_LINES,
    Cell,
    Kind,
    Line,
    column_kind,
    filled,
    is_day_or_month,
    is_figure,
    is_label,
    is_proper_name,
    kind,
    merged,
    share_of_labels,
    texts,
)
from hoptrail.index.formats.tables.forms import is_field

_DEEPEST_HEADER, _LONGEST_HEADER_WORDS = 5, 20
# A word above so many figures is no stray value.
_LONG_RUN = 6
_UNIT = re.compile(r"\(.*|\S+/\S+|[%$€£¥]|°[CF]|[kcmµ]?[gmls]|k?Wh?")


def find_header(lines: Sequence[Line]) -> range:
    """Return the places of the header's lines, or an empty range where no header is certain.

    Titles and forms above a header are narrower than it, so only a line wider than all before it is tried.
    """
    found, widest = None, 1
    for at, line in enumerate(lines[: min(SAMPLED_LINES, len(lines) - 1)]):
        if found is not None and is_stated(lines[found]) and not is_stated(line):
            break
        width = len(filled(line))
        is_widest = width > widest or (width == widest > 1 and found is None and not line[0].text)
        may_head = is_widest and (widest == 1 or _may_follow_form(line, lines[0]))
        if may_head and is_header(line, lines[at + 1 : at + SAMPLED_LINES]):
            found = at
        widest = max(widest, width)
    if found is None:
        return range(0)
    start, end = found, found + 1
    while start and end - start < _DEEPEST_HEADER and _stands_over(lines[start - 1], lines[start]):
        start -= 1
    while end - start < _DEEPEST_HEADER and _goes_on(lines[end - 1], lines[end : end + SAMPLED_LINES]):
        end += 1
    return range(start, end)


def is_stated(line: Line) -> bool:
    cells = filled(line)
    return len(cells) > 1 and all(cell.header for cell in cells)


def is_header(line: Line, below: Sequence[Line]) -> bool:
    """Weigh what sets a line apart from the lines below it against what it has in common with them."""
    body = [other for other in below if len(filled(other)) > 1 and texts(other) != texts(line)]
    body = [other for other in body if not (is_stated(other) or _gives_units(other))]
    columns = {cell: [other[at] for other in body] for at, cell in enumerate(line) if cell.text}
    labels = _labels(columns)
    has_corner = not line[0].text and all(texts(line[1:])) and any(other[0].text for other in body)
    is_introduced = has_corner or is_label(line[0].text)
    years_head = is_introduced or _has_years(line)
    contrast = sum(_contrast(cell, column, years_head) for cell, column in columns.items())
    alike = [cell for cell, column in columns.items() if _is_like(cell, column)]
    if is_stated(line):  # Markdown needs a header row, so its authors put data in one
        holds_data = any(map(is_figure, alike))
        return bool(labels or contrast or is_introduced or is_figure(line[0])) or not holds_data
    if any(len(cell.text.split()) > _LONGEST_HEADER_WORDS for cell in columns):
        return False
    is_styled = _stands_out(line) and not any(map(_stands_out, body[:1]))
    if is_introduced and _counts_up(line[1:]):
        return True
    points = len(labels) + contrast + 2 * is_styled + 2 * has_corner - 2 * len(alike)
    if contrast and len(columns) > 2 and len(body) > 1 and all(map(_is_heading_word, columns)):
        points += 1
    if contrast or is_styled or has_corner:
        return points >= 2
    if is_introduced:
        points += sum(_is_unlike(cell, column) for cell, column in columns.items() if cell not in labels)
    return points >= max(2, len(columns) * (0.5 if is_introduced else 0.7))


def column_names(header: Sequence[Line], body: Sequence[Line]) -> list[str]:
    """Join the header's lines, as in "Home City"."""
    sample = [line for line in body[:SAMPLED_LINES] if len(filled(line)) > 1]
    kinds = {column_kind(column) for column in list(zip(*sample, strict=True))[1:]} - {Kind.NOTHING}
    all_numbers = kinds <= {Kind.AMOUNT, Kind.MEASURE}
    levels = [_spread(line, below, all_numbers) for line, below in pairwise([*header, header[-1]])]
    return [" ".join(dict.fromkeys(filter(None, parts))).rstrip(":") for parts in zip(*levels, strict=True)]


def _may_follow_form(line: Line, first: Line) -> bool:
    """Ask more of a header that comes later, since a row with no value missing may also be the widest."""
    has_periods = any(kind(cell.text) in (Kind.YEAR, Kind.DATE) for cell in line) and not first[-1].text
    return _stands_out(line) or has_periods or not line[0].text or share_of_labels(line) >= 0.5


def _labels(columns: dict[Cell, list[Cell]]) -> set[Cell]:
    """Find the cells that name a property, but for a "Director" above a "Manager" beside other data."""
    labels = {cell for cell in columns if is_label(cell.text)}
    apart = {cell for cell in labels if not _is_among_labels(cell, columns[cell])}
    return labels if apart and len(labels) == len(columns) else apart


def _is_heading_word(cell: Cell) -> bool:
    """Say whether a cell is one capitalised word, as unfamiliar headers mostly are."""
    return cell.text.isalpha() and cell.text.istitle()


def _is_among_labels(cell: Cell, column: Sequence[Cell]) -> bool:
    if not is_day_or_month(cell.text):  # "Day" heads "Monday", while "Sunday" does not
        column = [other for other in column if not is_day_or_month(other.text)]
    return share_of_labels(column) > 0.5


def _gives_units(line: Line) -> bool:
    units = filled(line)
    return not line[0].text and all(_UNIT.fullmatch(cell.text) and not is_figure(cell) for cell in units)


def _stands_out(line: Line) -> bool:
    return all(cell.stands_out for cell in filled(line))


def _contrast(cell: Cell, column: Sequence[Cell], years_head: bool) -> int:
    """Give points to a cell that is of another kind than the figures under it."""
    own, below = kind(cell.text), column_kind(column)
    if below in (Kind.TEXT, Kind.NOTHING, own) or own in (Kind.NOTHING, Kind.AMOUNT):
        return 0
    if own is Kind.YEAR and not years_head:
        return 0
    return 2 if sum(map(is_figure, column)) >= _LONG_RUN else 1


def _is_like(cell: Cell, column: Sequence[Cell]) -> bool:
    """Say whether a cell looks like one more value of its column."""
    own, values = kind(cell.text), [other.text for other in column if other.text and other is not cell]
    if own not in (Kind.TEXT, Kind.NOTHING):
        return own is Kind.AMOUNT or own is column_kind(column)
    is_name = is_proper_name(cell.text) and not is_label(cell.text)
    return cell.text in values or (is_name and _share_of_names(column) > 0.5)


def _is_unlike(cell: Cell, column: Sequence[Cell]) -> bool:
    """Say whether a word or two stand above text of another shape: names, phrases, or a few set values."""
    values = [other.text for other in column if other.text]
    if len(values) < 2 or len(cell.text.split()) > 2 or not cell.text.replace(" ", "").isalpha():
        return False
    once = sum(count == 1 for count in Counter(values).values())
    return (
        (cell.text.isalpha() and _share_of_names(column) > 0.75)
        or all(len(value.split()) > len(cell.text.split()) + 1 for value in values)
        or (cell.text[0].isupper() and not any(value[0].isupper() for value in values))
        or (len(values) >= _LONG_RUN and once <= len(values) / 10 and cell.text not in values)
    )


def _share_of_names(column: Sequence[Cell]) -> float:
    values = [cell.text for cell in column if cell.text]
    return sum(map(is_proper_name, values)) / max(1, len(values))


def _counts_up(cells: Line) -> bool:
    """Say whether the cells number their columns, as the days of a rota do."""
    return len(cells) > 2 and texts(cells) == [str(number) for number in range(1, len(cells) + 1)]


def _stands_over(upper: Line, lower: Line) -> bool:
    """Say whether a line groups the columns of the header under it, and is no title or form."""
    cells = filled(upper)
    if len(set(texts(cells))) == 1 and upper[0].text:
        return False
    if is_stated(upper) or (upper[0].text and upper[0] is lower[0]) or _has_repeats(lower):
        return not any(kind(cell.text) is Kind.AMOUNT for cell in cells)
    if any(kind(cell.text) is Kind.AMOUNT for cell in cells) or is_field(cells):
        return False
    shares_corner = upper[0].text in ("", lower[0].text) or not lower[0].text
    return shares_corner or bool(merged(upper))


def _goes_on(upper: Line, lines: Sequence[Line]) -> bool:
    """Say whether the first of the lines is one more line of the header."""
    if len(lines) < 2 or not any(texts(lines[0][1:])):
        return False
    line, body = lines[0], lines[1:]
    if is_stated(line):
        return is_header(line, body)
    if any(kind(cell.text) is Kind.AMOUNT for cell in line) or (line[0].text and line[0] is line[-1]):
        return False
    if _gives_units(line):
        return True
    spanning = merged(upper)
    spans = [at for at, cell in enumerate(upper) if cell in spanning]
    own = [at for at, cell in enumerate(line) if cell.text and cell is not upper[at]]
    if spans and spans == own and 0 not in spans:
        return not any(map(is_figure, line)) or is_header(line, body)  # it fills only what is spanned
    corner_is_free = line[0].text in ("", upper[0].text) or line[0].text.startswith("(")
    splits = any(left.text and right.text in ("", left.text) for left, right in pairwise(upper))
    adds_years = _has_years(line) and not _has_years(upper)  # under years, they are amounts
    return (corner_is_free or splits or adds_years) and is_header(line, body)


def _has_years(line: Line) -> bool:
    return sum(kind(cell.text) is Kind.YEAR for cell in filled(line)) > 1


def _has_repeats(line: Line) -> bool:
    return len(set(texts(filled(line)))) < len(filled(line))


def _spread(line: Line, below: Line, all_numbers: bool) -> list[str]:
    """Give a header's text to the columns that it stands over, where the file has lost its span."""
    names = texts(line)
    places = [at for at, name in enumerate(names) if name and at]
    if not places or merged(line):
        return names
    if len(places) == 1 and all_numbers and (line is not below or names[places[0]].startswith("(")):
        return [names[0], *[names[places[0]]] * (len(names) - 1)]
    groups = _repeating_groups(texts(below)) if line is not below else []
    if groups and all(sum(bool(names[at]) for at in group if at) == 1 for group in groups):
        for group in groups:
            names[group.start : group.stop] = [max(names[group.start : group.stop])] * len(group)
    elif names[1] or not below[1].text:  # a label that is centred does not say where its span starts
        for at in range(2, len(names)):
            if not names[at] and below[at].text and below[at - 1].text:
                names[at] = names[at - 1]
    return names


def _repeating_groups(names: Sequence[str]) -> list[range]:
    """Find the runs of columns in a line such as "Shop, In, Out, In, Out"."""
    counts = Counter(filter(None, names))
    first = next((name for name in names if counts[name] > 1), None)
    starts = [at for at, name in enumerate(names) if name == first]
    groups = [range(start, stop) for start, stop in pairwise(starts)]
    return [*groups, range(starts[-1], min(len(names), starts[-1] + len(groups[-1])))] if groups else []
