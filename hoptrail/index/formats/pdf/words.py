"""The words of a page, without those that are hidden or struck out."""

import ctypes
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import pypdfium2.raw as pdfium

from hoptrail.index.formats.pdf.annotations import Annotations
from hoptrail.index.formats.pdf.drawing import Drawing, Style, address
from hoptrail.index.formats.pdf.ink import Ink
from hoptrail.index.formats.pdf.layout import Box, Page, Text, around

# PDFium writes a hyphen that ends a line as U+0002 or U+FFFE, with no break after it.
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
_LEADER = re.compile(r"(?:[._…] ?){5,}|_{3,}(?!\w)")
_SPELLING = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\x02": "-", "\ufffe": "-"}
    # Word writes the bullets and boxes of Symbol and Wingdings in Unicode's private area.
    | dict.fromkeys("\uf0b7\uf0a7\uf0d8\uf076", "•")
    | {"\uf0a8": "☐", "\uf0fe": "☑", "\uf0fd": "☒", "\uf0fc": "✓"}
)
_LAST_LATIN = "\u024f"
# These are shares of the page's area.
_SCAN_AREA, _PICTURE_AREA = 0.6, 0.05
_MOST_STAMPED_WORDS, _FEWEST_OUTLINED_LETTERS = 12, 200


@dataclass(slots=True)
class _Run:
    """A word, or as much of one as is in one style."""

    word: Text
    style: Style
    letters: range


def read_page(source: Any, number: int) -> Page:
    drawing = Drawing(source)
    annotations = Annotations(source, drawing)
    page = Page(number, drawing.box, horizontals=drawing.horizontals, verticals=drawing.verticals)
    letters = _Letters(source.get_textpage(), drawing)
    runs = list(letters.runs())
    seen = _seen(runs, source, drawing)
    page.left_out["hidden word"] = len(runs) - len(seen)
    strikes = _strikes(seen, drawing.horizontals, annotations.strikes)
    for angle, group in groupby(seen, key=lambda run: run.style.angle):
        words: list[Text] = []
        for run in group:
            lines = strikes.get(run.word, ())
            page.left_out["struck-out word"] += bool(lines)
            words += letters.spared(run, lines) if lines else [run.word]
        if angle == drawing.angle:
            page.words += words
        elif any(word.text for word in words):
            text = "".join(" " * (word.space != "") + word.text for word in words)
            page.turned.append(Text(*around(words), text.strip(), words[0].size, words[0].bold))
    areas = [_share(picture, page.box) for picture in drawing.pictures]
    if seen:
        is_stamp = len(seen) <= _MOST_STAMPED_WORDS and not any(run.style.invisible for run in seen)
        page.is_scan = sum(areas) > _SCAN_AREA and is_stamp
    else:
        page.is_scan = sum(areas) > _PICTURE_AREA or drawing.shapes > _FEWEST_OUTLINED_LETTERS
    if not page.is_scan and not any(run.style.invisible for run in seen):
        page.left_out["picture"] = sum(area > _PICTURE_AREA for area in areas)
    page.words = annotations.among(_with_bullets(page.words, drawing.bullets))
    page.left_out += annotations.left_out
    return page


class _Letters:
    def __init__(self, textpage: Any, drawing: Drawing) -> None:
        self._textpage, self._raw, self._drawing = textpage, textpage.raw, drawing
        # `get_text_range` leaves some characters out, so its offsets are not those of the boxes.
        codes = (pdfium.FPDFText_GetUnicode(self._raw, at) for at in range(textpage.count_chars()))
        text = "".join(chr(code) if 0 < code <= 0x10FFFF else " " for code in codes)
        self._text = _LEADER.sub(lambda leader: " " * len(leader[0]), text)

    def runs(self) -> Iterator[_Run]:
        for found in _WORD.finditer(self._text):
            start, end = found.span()
            is_typed = start and pdfium.FPDFText_IsGenerated(self._raw, start - 1) == 0
            space = " " if is_typed else None
            first, last = self._object(start), self._object(end - 1)
            objects = [first] * (end - start) if first == last else map(self._object, range(start, end))
            for style, same in groupby(map(self._drawing.styles.get, objects)):
                letters = range(start, start := start + len(list(same)))
                if style:
                    yield _Run(self._word(letters, style, space), style, letters)
                space = ""

    def spared(self, run: _Run, strikes: Sequence[Box]) -> Iterator[Text]:
        """Yield the parts of a word. Those that are struck keep their room, lest it part two columns."""

        def is_struck(at: int) -> bool:
            return any(strike.left <= self._box(at).centre <= strike.right for strike in strikes)

        for struck, group in groupby(run.letters, key=is_struck):
            letters = list(group)
            part = self._word(range(letters[0], letters[-1] + 1), run.style, " ")
            yield replace(part, text="") if struck else part

    def _object(self, at: int) -> int:
        return address(pdfium.FPDFText_GetTextObject(self._raw, at))

    def _box(self, at: int) -> Box:
        pdfium.FPDFText_GetLooseCharBox(self._raw, at, box := pdfium.FS_RECTF())
        return self._drawing.placed(box.left, box.bottom, box.right, box.top)

    def _word(self, letters: range, style: Style, space: str | None) -> Text:
        first, last = self._box(letters[0]), self._box(letters[-1])
        text = self._text[letters.start : letters.stop].translate(_SPELLING)
        if not text.isascii():
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        left, right = min(first.left, last.left), max(first.right, last.right)
        if style.angle != self._drawing.angle:
            return Text(*around([first, last]), text, style.size, style.bold, space=space)
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharOrigin(self._raw, letters[0], x, y)
        _, baseline = self._drawing.upright.on_point(x.value, y.value)
        # A Type 3 font may state any size, and scale its letters to suit.
        size = style.size if first.height < 4 * style.size else max(1, round(first.height))
        return Text(
            left, baseline - 0.8 * size, right, baseline + 0.2 * size, text, size, style.bold, space=space
        )


def _share(picture: Box, page: Box) -> float:
    return picture.width * picture.height / (page.width * page.height)


def _seen(runs: Sequence[_Run], source: Any, drawing: Drawing) -> list[_Run]:
    """Return the words that show, and those that spell out a scan."""
    large = [picture for picture in drawing.pictures if _share(picture, drawing.box) > _PICTURE_AREA / 5]
    on_page = [run for run in runs if drawing.box.holds(run.word)]
    painted = [run for run in on_page if not run.style.invisible]
    if painted and not drawing.is_plain:
        ink = Ink(source, drawing)
        # PDFium draws nothing for a script whose font is neither in the file nor on this machine.
        painted = [
            run
            for run in painted
            if ink.shows(run.word, run.style.layer)
            or (not run.style.embedded and max(run.word.text) > _LAST_LATIN)
        ]
        for run in painted:
            run.word.shaded = ink.is_shaded(run.word)
    shown = {run.word for run in painted}
    # Some scanners put their words under the picture, and others make them invisible.
    is_scan = 2 * len(shown) < len(on_page) and sum(_share(p, drawing.box) for p in large) > _SCAN_AREA
    return [
        run
        for run in on_page
        if run.word in shown
        or ((is_scan or run.style.invisible) and any(p.holds(run.word) for p in large[:50]))
    ]


def _strikes(runs: Sequence[_Run], rules: Sequence[Box], marked: Sequence[Box]) -> dict[Text, list[Box]]:
    """Return the lines through each word. A rule that runs far past the words is part of a drawing."""
    words = sorted((run.word for run in runs), key=lambda word: word.middle) if rules or marked else []
    middles, reach = [word.middle for word in words], max((word.size for word in words), default=0) / 2
    strikes = defaultdict(list)
    for line, is_marked in [*((rule, False) for rule in rules), *((mark, True) for mark in marked)]:
        near = words[bisect(middles, line.middle - reach) : bisect(middles, line.middle + reach)]
        crossed = [
            word
            for word in near
            if abs(word.middle - line.middle) < word.size * (0.5 if is_marked else 0.2)
            and min(word.right, line.right) - max(word.left, line.left) > 0.2 * word.size
        ]
        if is_marked or sum(word.width + word.size for word in crossed) > 0.8 * line.width:
            for word in crossed:
                strikes[word].append(line)
    return strikes


def _with_bullets(words: Sequence[Text], dots: Sequence[Box]) -> Iterator[Text]:
    """Browsers draw the bullets of a list as shapes."""
    by_height = defaultdict(list)
    for dot in dots:
        by_height[round(dot.middle)].append(dot)
    for before, word in zip([None, *words], words, strict=False):
        if dots and (before is None or before.middle < word.top):
            level = (dot for y in range(round(word.top), round(word.bottom)) for dot in by_height.get(y, ()))
            if bullet := next((dot for dot in level if 0 < word.left - dot.right < 1.5 * word.size), None):
                yield replace(word, left=bullet.left, right=word.left - word.size / 4, text="•")
        yield word
