"""The words of a scanned page, through RapidOCR, whose models come with its package."""

import cmath
from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from statistics import median
from typing import Any

from hoptrail.index.formats.pdf.layout import Box, Page, Text

_LONGEST_SIDE_PIXELS = 2000
# The box around a line is about this much taller than its type.
_BOX_HEIGHT = 1.25
# Boxes vary with their letters, so only a line that differs more than this has a size of its own.
_SIZE_NOISE = 0.3
_WIDEST_SPACE, _FEWEST_STARTS = 0.75, 3
# A page is the right way up if this share of its letters is read with this confidence.
_SURE_SHARE, _SURE = 0.6, 0.9


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def recognised(source: Any, number: int) -> Page:
    scale = _LONGEST_SIDE_PIXELS / max(source.get_size())
    found, turn = _read_upright(source, scale)
    width, height = source.get_size()
    page = Page(number, Box(0, 0, height, width) if turn % 180 else Box(0, 0, width, height))
    if not found.txts:
        return page
    corners = [[complex(x, y) / scale for x, y in box] for box in found.boxes]
    # Paper is seldom fed in straight, and a slope of one degree would mix the rows of a table.
    straighten = cmath.rect(1, -cmath.phase(sum(box[1] - box[0] for box in corners)))
    heights = [abs(box[3] - box[0]) / _BOX_HEIGHT for box in corners]
    usual = median(heights)
    lines = []
    for box, height, words in zip(corners, heights, found.word_results, strict=True):
        size = round(usual if abs(height - usual) < _SIZE_NOISE * usual else height, 1)
        middle = (sum(box) / 4 * straighten).imag
        line = []
        for text, _, word_box in words:
            xs = [(complex(x, y) / scale * straighten).real for x, y in word_box]
            line.append(Text(min(xs), middle - size / 2, max(xs), middle + size / 2, text, size))
        lines += [line] * bool(line)
    page.words = list(_parted(lines))
    return page


def _parted(lines: Sequence[Sequence[Text]]) -> Iterator[Text]:
    """One box may run across a narrow gutter. It is parted at a gap where many other lines start."""
    for line in lines:
        line[0].space = None
        # A box has a margin, which would make the gutter narrower still.
        line[0].left += min(line[0].size, line[0].width) / 4
        line[-1].right -= min(line[-1].size, line[-1].width) / 4
    starts = sorted(line[0].left for line in lines)
    for line in lines:
        for before, word in pairwise(line):
            near = bisect(starts, word.left + word.size / 2) - bisect(starts, word.left - word.size / 2)
            if near >= _FEWEST_STARTS and word.left - before.right > _WIDEST_SPACE * word.size:
                word.space = None
        yield from line


def _read_upright(source: Any, scale: float) -> tuple[Any, int]:
    """Turn the page until it reads well, and return what was read and the turn."""
    readings = []
    for turn in (0, 180, 90, 270):
        found = _engine()(source.render(scale, turn).to_numpy(), return_word_box=True)
        if not found.txts and not turn:
            return found, turn
        lines = zip(found.boxes, found.scores, found.txts, strict=True) if found.txts else ()
        level = [
            (score, len(text)) for box, score, text in lines if box[1][0] - box[0][0] > box[3][1] - box[0][1]
        ]
        sure = sum(letters for score, letters in level if score > _SURE)
        if sure > _SURE_SHARE * sum(map(len, found.txts or ())):
            return found, turn
        readings.append((sure, found, turn))
    return max(readings, key=lambda reading: reading[0])[1:]


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False})
