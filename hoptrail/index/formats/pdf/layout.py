"""What stands on a page, in points from its top left corner as it is read."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Literal, Self

AMOUNT = re.compile(r"[-+−(]?[€£$¥]? ?\d[\d.,]*%?\)?")


@dataclass(slots=True, eq=False)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def holds(self, other: "Box") -> bool:
        """Tell whether the middle of the other box is inside this one."""
        return self.left <= other.centre <= self.right and self.top <= other.middle <= self.bottom

    def shares_column(self, other: "Box") -> bool:
        return self.left < other.right and other.left < self.right

    def lines_up(self, other: "Box") -> bool:
        """Tell whether both are set flush left, flush right or centred on one line."""
        return (
            min(abs(self.left - other.left), abs(self.right - other.right), abs(self.centre - other.centre))
            < self.height / 4
        )


def around(boxes: Sequence[Box]) -> tuple[float, float, float, float]:
    lefts, tops, rights, bottoms = zip(*((b.left, b.top, b.right, b.bottom) for b in boxes), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


@dataclass(slots=True, eq=False)
class Text(Box):
    """A word, or a phrase: words on one line with no more than a space between them."""

    text: str
    size: float
    bold: bool = False
    shaded: bool = False
    space: str | None = " "
    """What the file has before it: a space, nothing at all, or None for a mere move of the pen."""
    order: int = 0
    """Its place in the order of drawing, which is most often that of reading."""
    role: Literal["", "label", "value"] = ""
    """Its part in a form that can be filled in."""


@dataclass(slots=True, eq=False)
class Line(Box):
    phrases: list[Text]
    text: str
    size: float
    page: int
    column: Box
    """The column of the page that it stands in."""

    @classmethod
    def of(cls, phrases: Iterable[Text], page: int, column: Box) -> Self:
        placed = sorted(phrases, key=lambda phrase: phrase.left)
        main = max(placed, key=lambda phrase: len(phrase.text))
        text = " ".join(phrase.text for phrase in placed)
        return cls(
            placed[0].left, main.top, placed[-1].right, main.bottom, placed, text, main.size, page, column
        )

    @property
    def bold(self) -> bool:
        return all(phrase.bold for phrase in self.phrases)

    @property
    def has_fields(self) -> bool:
        return any(phrase.role for phrase in self.phrases)


@dataclass(slots=True)
class Page:
    number: int
    box: Box
    words: list[Text] = field(default_factory=list)
    turned: list[Text] = field(default_factory=list)
    """Lines that run in another direction than the rest."""
    horizontals: list[Box] = field(default_factory=list)
    verticals: list[Box] = field(default_factory=list)
    is_scan: bool = False
    left_out: Counter[str] = field(default_factory=Counter)


def usual_size(texts: Iterable[Text | Line]) -> float:
    """Return the median size of the letters."""
    sizes: Counter[float] = Counter()
    for text in texts:
        sizes[text.size] += len(text.text)
    ranked = sorted(sizes)
    counted = list(accumulate(sizes[size] for size in ranked))
    return ranked[bisect_left(counted, counted[-1] / 2)] if ranked else 0


def drawn_in_turn(groups: Sequence[Sequence[Text]]) -> list[slice]:
    """Cut a series wherever all that comes before is drawn before all that comes after."""
    orders = [[phrase.order for phrase in group] for group in groups]
    latest = list(accumulate((max(drawn) for drawn in orders), max))
    earliest = list(accumulate((min(drawn) for drawn in reversed(orders)), min))[::-1]
    cuts = [at for at in range(1, len(groups)) if latest[at - 1] < earliest[at]]
    return [slice(start, end) for start, end in pairwise([0, *cuts, len(groups)])]


def lines_of(phrases: Sequence[Text], page: int) -> list[Line]:
    """Gather the phrases that stand level with each other, from the top down."""
    levels: list[list[Text]] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.middle):
        if levels and phrase.middle - levels[-1][0].middle < 0.4 * max(phrase.size, levels[-1][0].size):
            levels[-1].append(phrase)
        else:
            levels.append([phrase])
    column = Box(*around(phrases or [Box(0, 0, 0, 0)]))
    return [Line.of(level, page, column) for level in levels]
