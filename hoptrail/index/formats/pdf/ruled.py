"""Tables whose cells are drawn with lines."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from hoptrail.index.formats.pdf.layout import AMOUNT, Box, Line, Page, Text, around, lines_of
from hoptrail.index.formats.tables import Cell

_SLACK = 3.5
# Past these, the lines are a drawing.
_MOST_RULES, _MOST_PLACES = 2000, 20_000
_Place = tuple[int, int]


@dataclass(slots=True, eq=False)
class RuledTable(Box):
    page: int
    edges: list[float]
    """Where its columns start and end."""
    places: list[list[_Place]]
    """For each row and column, the top left place of the cell that covers it."""
    contents: dict[_Place, list[Line]]

    def grid(self, spell: Callable[[Iterable[str]], str]) -> list[list[Cell]]:
        cells = {}
        for place in {place for row in self.places for place in row}:
            lines = self.contents.get(place, [])
            emphasised = bool(lines) and all(line.bold or line.phrases[0].shaded for line in lines)
            cells[place] = Cell(spell(line.text for line in lines), emphasised=emphasised, page=self.page)
        return [[cells[place] for place in row] for row in self.places]


def ruled_tables(page: Page, phrases: Sequence[Text]) -> tuple[list[RuledTable], set[Text]]:
    """Return the page's ruled tables, and the phrases that are in them."""
    tables, taken = [], set[Text]()
    free = sorted([*phrases, *page.turned], key=lambda phrase: phrase.middle)
    middles = [phrase.middle for phrase in free]
    for horizontals, verticals in sorted(_lattices(page), key=lambda rules: Box(*around(rules[0])).width):
        box = Box(*around([*horizontals, *verticals]))
        level = free[bisect(middles, box.top) : bisect(middles, box.bottom)]
        inside = [phrase for phrase in level if box.holds(phrase)]
        xs = _edges([box.left, box.right, *(rule.left for rule in verticals)])
        ys = _edges([box.top, box.bottom, *(rule.top for rule in horizontals)])
        if min(len(xs), len(ys)) < 3 or len(xs) * len(ys) > _MOST_PLACES or not taken.isdisjoint(inside):
            continue
        places = _merged_places(xs, ys, horizontals, verticals)
        _part_crowded_cells(places, xs, ys, inside)
        held = defaultdict(list)
        for phrase in inside:
            held[places[_between(ys, phrase.middle)][_between(xs, phrase.centre)]].append(phrase)
        contents = {place: lines_of(found, page.number) for place, found in held.items()}
        if _is_fully_ruled(contents):
            tables.append(
                RuledTable(box.left, box.top, box.right, box.bottom, page.number, xs, places, contents)
            )
            taken.update(inside)
    return tables, taken


def _lattices(page: Page) -> Iterator[tuple[list[Box], list[Box]]]:
    """Yield each set of level and upright rules that touch one another."""
    if not (0 < len(page.horizontals) <= _MOST_RULES and 0 < len(page.verticals) <= _MOST_RULES):
        return
    left, y, right = np.array([(rule.left, rule.top, rule.right) for rule in page.horizontals]).T[:, :, None]
    top, x, bottom = np.array([(rule.top, rule.left, rule.bottom) for rule in page.verticals]).T
    touches = (left - _SLACK < x) & (x < right + _SLACK) & (top - _SLACK < y) & (y < bottom + _SLACK)
    unvisited = touches.any(axis=1)
    while unvisited.any():
        level, upright = [int(unvisited.argmax())], np.zeros(len(x), bool)
        unvisited[level[0]] = False
        for rule in level:
            reached = touches[rule] & ~upright
            upright |= reached
            found = np.flatnonzero(touches[:, reached].any(axis=1) & unvisited)
            unvisited[found] = False
            level += found.tolist()
        yield [page.horizontals[at] for at in level], [page.verticals[at] for at in np.flatnonzero(upright)]


def _edges(positions: Iterable[float]) -> list[float]:
    """A double line is one edge."""
    edges: list[float] = []
    for position in sorted(positions):
        if not edges or position - edges[-1] > _SLACK + 1:
            edges.append(position)
    return edges


def _between(edges: Sequence[float], position: float) -> int:
    return min(max(bisect(edges, position) - 1, 0), len(edges) - 2)


def _merged_places(
    xs: Sequence[float], ys: Sequence[float], horizontals: Sequence[Box], verticals: Sequence[Box]
) -> list[list[_Place]]:
    """Places with no line between them are one cell."""
    centres, middles = (np.add(edges[1:], edges[:-1]) / 2 for edges in (xs, ys))
    roofed, walled = np.zeros((2, len(ys), len(xs)), bool)
    for rule in horizontals:
        roofed[bisect(ys, rule.top) - 1, :-1] |= (rule.left < centres) & (centres < rule.right)
    for rule in verticals:
        walled[:-1, bisect(xs, rule.left) - 1] |= (rule.top < middles) & (middles < rule.bottom)
    places = [[(row, column) for column in range(len(centres))] for row in range(len(middles))]
    for row, column in product(range(len(middles)), range(len(centres))):
        if column and not walled[row, column]:
            places[row][column] = places[row][column - 1]
        elif row and not roofed[row, column]:
            places[row][column] = places[row - 1][column]
    return places


def _part_crowded_cells(
    places: list[list[_Place]], xs: Sequence[float], ys: Sequence[float], phrases: Sequence[Text]
) -> None:
    """Some styles rule only every other row. Phrases that each keep to a column are cells of their own."""
    reached: defaultdict[_Place, set[tuple[int, int, int]]] = defaultdict(set)
    for phrase in phrases:
        row, first, last = (
            _between(ys, phrase.middle),
            _between(xs, phrase.left + 1),
            _between(xs, phrase.right - 1),
        )
        reached[places[row][first]].add((row, first, last))
    for place, spans in reached.items():
        if len(spans) > 1 and all(row == place[0] and first == last for row, first, last in spans):
            row = place[0]
            places[row] = [(row, column) if old == place else old for column, old in enumerate(places[row])]


def _is_fully_ruled(contents: dict[_Place, list[Line]]) -> bool:
    """Tell whether the lines part every cell, and are not a frame around several rows or columns."""
    rows = defaultdict(list)
    for (row, _), lines in sorted(contents.items()):
        rows[row].append(lines)
        if sum(len(line.phrases) > 1 and len(line.phrases[0].text) > 3 for line in lines) > max(
            1, len(lines) // 4
        ):
            return False
    for first, *others in rows.values():
        alike = [lines for lines in others if len(lines) == len(first) > 1]
        if any(all(AMOUNT.fullmatch(line.text) for line in lines) for lines in alike):
            return False
        is_list = not any(line.text[0].islower() for line in first[1:])
        if alike and len(rows) <= 3 and len(first) > 2 and is_list:
            return False
    return len(rows) > 1 and any(len(cells) > 1 for cells in rows.values())
