"""Headings, paragraphs and list items, told from the sizes of lines and the room between them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median

from hoptrail.index.formats.blocks import CHECKED, UNCHECKED, Heading, Paragraph, tidy
from hoptrail.index.formats.pdf.forms import labels_of, spelled_out
from hoptrail.index.formats.pdf.layout import Line, usual_size

_BULLETS = "•◦▪▫■□●○‣\u2043∙·*–➢➤►\x7f-"
MARKER = re.compile(rf"[{_BULLETS}]|o|[☐☑☒✓]|\(?(?:\d{{1,3}}|[a-zA-Z]|[ivx]{{2,4}})[.)]|\d+(?:\.\d+)+\.?")
_BULLET = re.compile(rf"[{_BULLETS}] |•")
_NUMBERED = re.compile(r"\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)] ")
_HYPHENS = ("-", "\u2010")
_BOXES = (CHECKED, UNCHECKED, "☐", "☑", "☒")
_SENTENCE_END = re.compile(r"[.!?:。][\"'”’)]?(?: \[\w+\])?$")
_BROKEN_WORD = re.compile(r"([^\W\d_]{1,40})[-\u2010]$")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# These are multiples of the size of the text.
_HEADING_SIZE, _SINGLE_SPACING, _WIDEST_SPACING, _INDENT = 1.12, 1.3, 2.9, 0.7
_TITLE_SIZE = 1.6
_LONGEST_HEADING_WORDS = 14
_HYPHENATED_LINES = 0.015


class Prose:
    """It learns a document's type size, line spacing and spelling from all of its lines."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._size = usual_size(lines)
        wrapped = [(a, b) for a, b in pairwise(lines) if b.text[0].islower() and a.column is b.column]
        spacings = [_spacing(a, b) for a, b in wrapped if b.size == self._size]
        self._spacing = median(spacings) if spacings else _SINGLE_SPACING
        self._words: Counter[str] = Counter()
        for line in lines:
            self._words.update(_WORD.findall(line.text.lower()))
        broken = [halves for a, b in wrapped if (halves := _halves(a.text, b.text))]
        self._words.subtract(half for halves in broken for half in halves)
        self._hyphenates = len(broken) > _HYPHENATED_LINES * len(lines) or any(
            self._words[head + tail] > 0 for head, tail in broken
        )

    def spell(self, lines: Iterable[str]) -> str:
        """Join lines into one text, mending the words that are broken between them."""
        parts: list[str] = []
        for line in lines:
            before = parts[-1] if parts else ""
            halves = _halves(before, line) if before[-2:-1].isupper() == line[:1].isupper() else None
            if before.endswith("\xad") or (halves and self._is_one_word(*halves)):
                parts[-1] = before[:-1]
            elif not _takes_no_space(before, line):
                parts.append(" ")
            parts.append(line)
        return tidy("".join(parts))

    def _is_one_word(self, head: str, tail: str) -> bool:
        joined, compound = self._words[head + tail], self._words[f"{head}-{tail}"]
        if joined > 0 or compound > 0:
            return joined > compound
        return self._hyphenates and not all(len(half) > 2 and self._words[half] > 0 for half in (head, tail))

    def blocks(self, lines: Sequence[Line]) -> Iterator[Heading | Paragraph]:
        paragraphs: list[list[Line]] = []
        body: list[Line] = []
        latest: list[Line] = []
        for line in lines:
            # Footnotes come between the halves of a paragraph that goes on overleaf.
            if body and latest[-1].column is not line.column and line.size == body[-1].size:
                latest = body
            if not (latest and self._continues(latest, line)):
                paragraphs.append(latest := [])
            latest.append(line)
            if line.size > 0.95 * self._size:
                body = latest
        for paragraph, following in zip(paragraphs, [*paragraphs[1:], None], strict=False):
            yield self._block(paragraph, following[0] if following else None)

    def _level(self, lines: Sequence[Line], text: str, following: Line | None) -> int | None:
        """Return the level of a heading, which is the lower the larger its type."""
        first = lines[0]
        is_short = len(text.split()) <= _LONGEST_HEADING_WORDS and any(map(str.isalpha, text))
        if not is_short or _is_set_out(first) or _BULLET.match(text):
            return None
        is_bold = all(line.bold for line in lines)
        if first.size >= _HEADING_SIZE * self._size:
            # An author's name, a date or an address is large, but has nothing under it.
            leads = following is None or following.size < 0.95 * first.size
            return (
                -round(2 * first.size) if is_bold or leads or first.size > _TITLE_SIZE * self._size else None
            )
        stands_out = is_bold and first.size >= self._size and not (following and following.bold)
        return 1 - round(2 * first.size) if stands_out and text[-1] not in ".:,;" else None

    def _block(self, lines: Sequence[Line], following: Line | None) -> Heading | Paragraph:
        text, first = self.spell(map(spelled_out, lines)), lines[0]
        if (level := self._level(lines, text, following)) is not None:
            return Heading(level, text, first.page)
        if bullet := _BULLET.match(text):
            return Paragraph(text[bullet.end() :], page=first.page, attached=True)
        return Paragraph(re.sub(r"^(\d{1,3})\. ", r"\1) ", text), page=first.page, attached=_is_item(first))

    def _continues(self, paragraph: Sequence[Line], line: Line) -> bool:
        before = paragraph[-1]
        is_open = not _SENTENCE_END.search(before.text[-20:])
        runs_on = is_open and line.text[0].islower()
        if abs(before.size - line.size) > 0.1 * line.size or (before.bold != line.bold and not runs_on):
            return False
        if (_is_set_out(line) or _is_set_out(before)) and not runs_on:
            return False
        is_full = _is_full(paragraph, line)
        # A wrapped line may happen to start with a dash or a number.
        is_accident = is_open and is_full and before.text[-1] != ";" and not _is_item(paragraph[0])
        if _is_item(line) and (not is_accident or line.text.startswith(("•", *_BOXES))):
            return False
        if line.column is not before.column:
            return runs_on or (is_open and is_full and not line.bold)
        spacing = _spacing(before, line)
        if spacing > _WIDEST_SPACING or (line.text[0] == "[" and not is_open):
            return False
        is_second = len(paragraph) == 1 or paragraph[-2].column is not before.column
        usual = max(self._spacing, _SINGLE_SPACING) if is_second else _spacing(paragraph[-2], before)
        is_close = spacing < 1.15 * usual
        if line.size >= _HEADING_SIZE * self._size:
            is_title = line.bold or line.size > _TITLE_SIZE * self._size
            return is_close and (runs_on or (is_title and line.size == before.size))
        if is_open:
            return (runs_on and (is_close or is_full)) or (is_full and is_close)
        is_indented = line.left - before.left > _INDENT * line.size and not _is_item(before)
        return is_full and is_close and not is_indented


def _halves(line: str, following: str) -> tuple[str, str] | None:
    head = _BROKEN_WORD.search(line[-41:]) if line.endswith(_HYPHENS) else None
    tail = _WORD.match(following)
    return (head[1].lower(), tail[0].lower()) if head and tail else None


def _takes_no_space(line: str, following: str) -> bool:
    """Chinese and Japanese have no spaces, and a compound has none after its hyphen."""
    is_ideographic = all("\u3000" <= letter <= "\u9fff" for letter in (line[-1:], following[:1]))
    return is_ideographic or (line.endswith(_HYPHENS) and line[-2:-1].isalnum())


def _spacing(before: Line, line: Line) -> float:
    return (line.bottom - before.bottom) / line.size


def _is_set_out(line: Line) -> bool:
    """Tell whether a line is part of a form or a table, and so no running text."""
    first = line.phrases[0].text
    phrases = line.phrases[1:] if MARKER.fullmatch(first) or first.isdecimal() else line.phrases
    widest = max((right.left - left.right for left, right in pairwise(phrases)), default=0)
    return line.has_fields or widest > (1 if labels_of(line) else 2) * line.size


def _is_item(line: Line) -> bool:
    return bool(_BULLET.match(line.text) or _NUMBERED.match(line.text) or line.text.startswith(_BOXES))


def _is_full(paragraph: Sequence[Line], line: Line) -> bool:
    """Tell whether a paragraph's last line ended for lack of room for the next word."""
    before = paragraph[-1]
    right = max(other.right for other in (*paragraph[-3:], line) if other.column is before.column)
    next_word = line.width * (len(line.text.split()[0]) + 1) / len(line.text)
    is_wide = before.width > 12 * before.size and before.width > 0.5 * before.column.width
    return is_wide and before.right + next_word + 2 * before.size > right
