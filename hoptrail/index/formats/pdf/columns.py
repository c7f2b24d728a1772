"""The columns of a page, in the order in which they are read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from hoptrail.index.formats.pdf.layout import AMOUNT, Box, Text, around, drawn_in_turn, lines_of

_OVERHANG = 3.0
_MOST_CUTS, _MOST_GUTTERS = 4, 5
_FEWEST_PROSE_WORDS, _FEWEST_LINES_A_BLOCK = 4, 6


def columns_of(phrases: Sequence[Text], cuts: int = 0) -> Iterator[Sequence[Text]]:
    """Cut the page at a gutter, and each part likewise."""
    strips = _strips(phrases)
    for gutter in _gutters(strips) if cuts < _MOST_CUTS else []:
        parts: list[list[Text]] = [[]]
        for crossed, group in groupby(strips, key=lambda strip: _is_crossed(strip, gutter)):
            for stretch, sides in _stretches(list(group), gutter, crossed):
                if sides:
                    parts += [*sides, []]
                else:
                    parts[-1] += stretch
        if len(parts) > 1:
            for part in filter(None, parts):
                yield from columns_of(part, cuts + 1)
            return
    yield phrases


def _strips(phrases: Sequence[Text]) -> list[list[Text]]:
    """Cut the page wherever a level line would touch no text."""
    strips: list[list[Text]] = []
    bottom = float("-inf")
    for phrase in sorted(phrases, key=lambda phrase: phrase.top):
        if phrase.top >= bottom - 1:
            strips.append([])
        strips[-1].append(phrase)
        bottom = max(bottom, phrase.bottom)
    return strips


def _gutters(strips: Sequence[Sequence[Text]]) -> list[float]:
    """Return the places just left of where many phrases start that have others on their left."""
    starts: Counter[float] = Counter()
    for strip in strips:
        first_end = min(phrase.right for phrase in strip)
        starts.update(phrase.left // 4 * 4 - 2 for phrase in strip if phrase.left > first_end)
    return [start for start, count in starts.most_common(_MOST_GUTTERS) if count > 1]


def _is_crossed(strip: Sequence[Text], gutter: float) -> bool:
    """A line may reach a little way into a gutter, and on a scan it often seems to."""
    return any(phrase.left + _OVERHANG < gutter < phrase.right - _OVERHANG for phrase in strip)


def _stretches(
    strips: Sequence[list[Text]], gutter: float, is_crossed: bool
) -> list[tuple[list[Text], list[list[Text]]]]:
    """Return the strips as one stretch with its sides, or else in the stretches that are drawn in turn."""
    whole = [phrase for strip in strips for phrase in strip]
    sides = [] if is_crossed else _sides(whole, gutter, 2)
    if sides or is_crossed:
        return [(whole, sides)]
    parts = [[phrase for strip in strips[part] for phrase in strip] for part in drawn_in_turn(strips)]
    return [(part, _sides(part, gutter, _FEWEST_LINES_A_BLOCK)) for part in parts]


def _sides(phrases: Sequence[Text], gutter: float, fewest_lines: int) -> list[list[Text]]:
    """Return the blocks on both sides of a gutter, or none if they are read across, as a table is."""
    left, right = [p for p in phrases if p.centre < gutter], [p for p in phrases if p.centre >= gutter]
    if not left or not right:
        return []
    top = max(min(p.top for p in side) for side in (left, right))
    bottom = min(max(p.bottom for p in side) for side in (left, right))
    abreast = [[p for p in side if top < p.middle < bottom] for side in (left, right)]
    heights = [len(lines_of(side, 0)) for side in abreast]
    if min(heights) < fewest_lines or any(map(_is_figures, abreast)) or _is_labels(abreast[0]):
        return []
    turns = _as_drawn([*abreast[0], *abreast[1]], gutter)
    is_left_then_right = len(turns) == 2 and turns[0][0].centre < gutter
    if is_left_then_right or sum(heights) >= _FEWEST_LINES_A_BLOCK * len(turns):
        return _as_drawn(phrases, gutter)
    return [left, right] if all(map(_is_prose, abreast)) else []


def _as_drawn(phrases: Sequence[Text], gutter: float) -> list[list[Text]]:
    drawn = sorted(phrases, key=lambda phrase: phrase.order)
    return [list(block) for _, block in groupby(drawn, key=lambda phrase: phrase.centre < gutter)]


def _is_figures(phrases: Sequence[Text]) -> bool:
    """A table may be drawn column by column, and is still read across."""
    return all(AMOUNT.fullmatch(line.text) or len(line.text) < 4 for line in lines_of(phrases, 0)[1:])


def _is_labels(phrases: Sequence[Text]) -> bool:
    return all(line.text.endswith(":") for line in lines_of(phrases, 0))


def _is_prose(phrases: Sequence[Text]) -> bool:
    """Most lines of prose fill their column, and many start in the middle of a sentence."""
    lines, width = lines_of(phrases, 0), Box(*around(phrases)).width
    full = sum(
        line.width > 0.7 * width and max(len(p.text.split()) for p in line.phrases) >= _FEWEST_PROSE_WORDS
        for line in lines
    )
    return full >= 0.6 * len(lines) and 3 * sum(line.text[0].islower() for line in lines) >= len(lines)
