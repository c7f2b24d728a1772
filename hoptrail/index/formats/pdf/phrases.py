"""Words joined into phrases, with their superscripts and subscripts."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import groupby, pairwise

from hoptrail.index.formats.blocks import CHECKED, UNCHECKED
from hoptrail.index.formats.pdf.layout import Box, Page, Text, around, usual_size
from hoptrail.index.formats.scripts import subscript, superscript

# These are multiples of the size of the text.
_NARROWEST_SPACE, _WIDEST_SPACE, _WIDEST_MOVE = 0.07, 0.9, 0.35
_SCRIPT_SIZE, _RISE, _DROP = 0.9, 0.15, 0.08
_CURRENCY = re.compile(r"[€£$¥]")


def phrases_of(page: Page) -> list[Text]:
    # A program that types its spaces moves the pen only to start another cell. TeX types none.
    spaces = Counter(word.space for word in page.words)
    types_spaces = 8 * spaces[" "] > spaces[None]
    walls = sorted(page.verticals, key=lambda rule: rule.left)
    groups = [group for line in _drawn_lines(page.words) for group in _parted(line, walls, types_spaces)]
    notes = {group[0].text for group in groups if len(group) > 1 and _shift(group[0], group[1]) > 0}
    phrases = (_phrase(group, notes, order) for order, group in enumerate(groups))
    return [phrase for phrase in phrases if phrase.text]


def _parted(line: Sequence[Text], walls: Sequence[Box], types_spaces: bool) -> list[list[Text]]:
    """Part a line at its wide gaps, its upright rules and its form fields."""
    gaps = [_gap(before, word) for before, word in pairwise(line)]
    is_justified = len(gaps) > 2 and max(gaps) - min(gaps) < 0.5 and line[1].text.islower()
    is_row = max(gaps, default=0) > _WIDEST_SPACE * line[0].size
    widest_move = _WIDEST_SPACE if not types_spaces else _WIDEST_MOVE / 2 if is_row else _WIDEST_MOVE
    groups = [[line[0]]]
    for (before, word), gap in zip(pairwise(line), gaps, strict=True):
        ems = gap / max(before.size, word.size)
        # PDFium guesses at spaces that are not typed, and errs around scripts and changes of font.
        if word.space is None and abs(ems) < _NARROWEST_SPACE:
            word.space = ""
        elif word.space == "" and ems > 3 * _NARROWEST_SPACE:
            word.space = None
        is_far = not is_justified and ems > (widest_move if word.space is None else _WIDEST_SPACE)
        # Accountants set a currency sign at the far side of its cell.
        is_sign = len(groups[-1]) == 1 and _CURRENCY.fullmatch(before.text)
        is_field = "value" in (before.role, word.role) or word.text in (CHECKED, UNCHECKED)
        if is_field or (is_far and not is_sign) or (walls and _is_walled(before, word, walls)):
            groups.append([])
        groups[-1].append(word)
    return groups


def _is_walled(before: Box, word: Box, walls: Sequence[Box]) -> bool:
    first, last = (bisect(walls, x, key=lambda wall: wall.left) for x in (before.right - 1, word.left + 1))
    return any(wall.top < word.middle < wall.bottom for wall in walls[first:last])


def _drawn_lines(words: Sequence[Text]) -> Iterator[list[Text]]:
    line: list[Text] = []
    for word in words:
        if line and abs(word.bottom - line[-1].bottom) > 0.6 * max(word.size, line[-1].size):
            yield line
            line = []
        # Some programs make a word bold, or give it a shadow, by drawing it twice.
        if not (line and word.text == line[-1].text and abs(word.left - line[-1].left) < word.width / 4):
            line.append(word)
    if line:
        yield line


def _gap(one: Box, other: Box) -> float:
    """Measure the room between two words, in whichever direction the script runs."""
    return max(other.left - one.right, one.left - other.right)


def _shift(word: Text, main: Text) -> int:
    """Return 1 for a superscript, -1 for a subscript and 0 for a word on the line."""
    if word.size > _SCRIPT_SIZE * main.size:
        return 0
    rise = (main.bottom - 0.2 * main.size - word.bottom + 0.2 * word.size) / main.size
    return (rise > _RISE) - (rise < -_DROP)


def _phrase(words: Sequence[Text], notes: Set[str], order: int) -> Text:
    size = usual_size(words)
    largest = max(words, key=lambda word: word.size)
    main = largest if largest.size < 2 * size else next(word for word in words if word.size == size)
    text, on_line = "", list[Text]()
    for shift, group in groupby(words, key=lambda word: _shift(word, main)):
        run = list(group)
        said = "".join(" " * (word.space != "") + word.text for word in run)
        if shift > 0:
            text += superscript(text, said.strip(), is_note=said.strip() in notes and text[-1:].isdigit())
        elif shift < 0:
            text += subscript(text, said.strip())
        else:
            text += said
            on_line += run
    left, _, right, _ = around(words)
    bold = all(word.bold for word in [w for w in on_line if any(map(str.isalnum, w.text))] or on_line)
    text, role = " ".join(text.split()), max(word.role for word in words)
    return replace(main, left=left, right=right, text=text, bold=bold, order=order, role=role)
