"""Running heads, page numbers and line numbers, which are no part of the text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from hoptrail.index.formats.pdf.layout import Box, Line, Text, lines_of, usual_size

_PAGE_NUMBER = re.compile(r"\W*(?:page |p\. ?)?(\d{1,5}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?\W*", re.IGNORECASE)
_NUMBER = re.compile(r"\b\d{1,7}\b")
_MOST_LINES, _LONGEST_HEAD = 3, 300
# These are shares of the page's height.
_MARGIN, _OUTER_MARGIN = 0.15, 0.07
_FEWEST_LINE_NUMBERS = 8


def without_running_heads(
    pages: Sequence[Sequence[Text]], boxes: Sequence[Box], has_tables: bool
) -> list[list[Text]]:
    """A running head recurs at one height, set apart from the text and no larger than it."""
    body = usual_size(phrase for page in pages for phrase in page)
    recurring: defaultdict[tuple[str, int], list[Line]] = defaultdict(list)
    dropped: list[Line] = []
    for number, (phrases, box) in enumerate(zip(pages, boxes, strict=True), 1):
        lines = lines_of(phrases, number)
        for line in {*_set_apart(lines, box), *_set_apart(lines[::-1], box)}:
            if line.size > 1.1 * body and line.top < box.middle and not _PAGE_NUMBER.fullmatch(line.text):
                continue
            found = _PAGE_NUMBER.fullmatch(line.text)
            if found and found[1] == str(number) and len(lines) > 1 and _edge_distance(line, box) < _MARGIN:
                dropped.append(line)
            for pattern in _patterns(line, box):
                recurring[pattern, round(_edge_distance(line, box) * 200)].append(line)
    dropped += [
        line for same in recurring.values() if len(same) >= min(3, max(2, len(pages) / 2)) for line in same
    ]
    gone = {phrase for line in dropped for phrase in line.phrases}
    # Pages that are all alike have nothing but what recurs.
    kept = [[phrase for phrase in page if phrase not in gone] for page in pages]
    return kept if has_tables or any(kept) else [list(page) for page in pages]


def _edge_distance(line: Line, page: Box) -> float:
    return min(line.middle, page.bottom - line.middle) / page.height


def _set_apart(lines: Sequence[Line], page: Box) -> Sequence[Line]:
    """Return those of the first few lines that a gap parts from the rest."""
    count = 0
    for at, line in enumerate(lines[:_MOST_LINES]):
        is_number = at == 0 and _PAGE_NUMBER.fullmatch(line.text)
        if len(line.text) > _LONGEST_HEAD or not (is_number or _edge_distance(line, page) < _MARGIN):
            break
        inner = lines[at + 1] if at + 1 < len(lines) else None
        is_row = inner and any(
            p.shares_column(other) for p in line.phrases[1:] for other in inner.phrases[1:]
        )
        is_row = is_row and _edge_distance(line, page) > _OUTER_MARGIN / 2
        if (
            not inner
            or abs(inner.middle - line.middle) > (3 if is_row else 1.5 if is_number else 1.9) * line.size
        ):
            count = at + 1
    return lines[:count]


def _patterns(line: Line, page: Box) -> Iterator[str]:
    """Yield what stays the same if the line is a running head: all of it, or all but a page number."""
    yield line.text
    # "Room 2" on page 2 is a heading if it is bold, or stands where the text starts.
    is_label = (
        line.top < page.middle
        and len(line.phrases) == 1
        and not re.search(r"(?i)\bpage\b|[|–—·•-] ", line.text)
    )
    may_be_heading = line.bold or _edge_distance(line, page) > _OUTER_MARGIN
    if _PAGE_NUMBER.fullmatch(line.text) or not (is_label and may_be_heading):
        for found in _NUMBER.finditer(line.text):
            yield f"{line.text[: found.start()]}<{int(found[0]) - line.page}>{line.text[found.end() :]}"


def without_line_numbers(phrases: Sequence[Text]) -> list[Text]:
    """Line numbers count up beside running text, where the numbers of a table each start an entry."""
    margin = min((p.left for p in phrases if not p.text.isdecimal() and len(p.text.split()) > 3), default=0)
    numbers = [p for p in phrases if p.right < margin and p.text.isdecimal() and len(p.text) < 6]
    numbers.sort(key=lambda number: number.top)
    steps = {int(below.text) - int(above.text) for above, below in pairwise(numbers)}
    if len(numbers) < _FEWEST_LINE_NUMBERS or len(steps) > 1:
        return list(phrases)
    gone = set(numbers)
    others = [phrase for phrase in phrases if phrase not in gone]
    lines = [line for line in lines_of(others, 0) if line.bottom > numbers[0].top]
    is_table = 2 * sum(len(line.phrases) > 1 for line in lines) > len(numbers)
    runs_on = any(line.text[0].islower() for line in lines) or len(lines) != len(numbers)
    return others if runs_on and not is_table else list(phrases)
