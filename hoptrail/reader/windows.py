"""A chain as the windows that a model reads: one if it fits, and otherwise as many as show all of it."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from hoptrail.core.passage import Passage, Span
from hoptrail.core.text import terms

MAX_WINDOWS = 16

_HEADING_CHARS = 120
_SHORTEST_PIECE_CHARS = 16
_SEPARATOR = "\n\n"

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Excerpt:
    passage: Passage
    span: Span
    relevance: int = 0
    """How many of the question's terms it has."""

    @property
    def label(self) -> str:
        heading = self.passage.heading
        if len(heading) > _HEADING_CHARS:  # its end, such as a table's caption, is nearest to the text
            heading = f"{heading[: _HEADING_CHARS // 3]} … {heading[-2 * _HEADING_CHARS // 3 :]}"
        return f"{heading}: " if heading else ""

    @property
    def text(self) -> str:
        return self.label + self.passage.text[slice(*self.span)]


@dataclass(frozen=True, slots=True)
class Window:
    excerpts: Sequence[Excerpt]

    @property
    def text(self) -> str:
        return _SEPARATOR.join(excerpt.text for excerpt in self.excerpts)

    @property
    def relevance(self) -> int:
        return sum(excerpt.relevance for excerpt in self.excerpts)

    def place(self, span: Span) -> tuple[Passage, Span | None] | None:
        """The passage that holds a span of `text`, and the span in it, which a heading has none of."""
        start, end = span
        for excerpt in self.excerpts:
            if start >= 0 and end < len(excerpt.label):
                return excerpt.passage, None
            if len(excerpt.label) <= start and end <= len(excerpt.text):
                shift = excerpt.span[0] - len(excerpt.label)
                return excerpt.passage, (start + shift, end + shift)
            start, end = (offset - len(excerpt.text + _SEPARATOR) for offset in (start, end))
        return None


def windows_before(
    ending: str, question: str, passages: Sequence[Passage], limit: int, size: Callable[[str], int]
) -> list[Window]:
    """For prompts of `limit` tokens with that ending, which is given half of them at most."""
    return windows(question, passages, max(limit - size(ending), limit // 2), size)


def windows(
    question: str, passages: Sequence[Passage], budget: int, size: Callable[[str], int]
) -> list[Window]:
    """Each has something of every passage. The first has the parts that are nearest to the question."""
    wholes = [Excerpt(passage, (0, len(passage.text))) for passage in passages]
    sizes = [size(whole.text) for whole in wholes]
    allowance = _fair_share(sizes, budget)
    wanted = set(terms(" ".join([question, *(passage.title for passage in passages)])))
    parts = [
        [whole] if tokens <= allowance else _excerpts(whole, wanted, allowance, size)
        for whole, tokens in zip(wholes, sizes, strict=True)
    ]
    if (needed := max(map(len, parts))) > MAX_WINDOWS:
        log.warning("Reading the %d of %d windows that are nearest to the question.", MAX_WINDOWS, needed)
    return [Window([some[at % len(some)] for some in parts]) for at in range(min(needed, MAX_WINDOWS))]


def _excerpts(whole: Excerpt, wanted: set[str], allowance: int, size: Callable[[str], int]) -> list[Excerpt]:
    passage = whole.passage
    wanted = wanted.difference(terms(passage.title))
    room = allowance - size(whole.label)
    pieces = [piece for span in passage.sentences for piece in _pieces(passage.text, span, room, size)]
    sizes = [size(passage.text[start:end]) for start, end in pieces]
    spans = [(pieces[first][0], pieces[last][1]) for first, last in _runs(sizes, room)]
    excerpts = [Excerpt(passage, s, len(wanted.intersection(terms(passage.text[slice(*s)])))) for s in spans]
    return sorted(excerpts, key=lambda excerpt: -excerpt.relevance)


def _pieces(text: str, span: Span, room: int, size: Callable[[str], int]) -> Iterator[Span]:
    """A sentence, halved at a space until its parts are short enough to overlap in windows."""
    start, end = span
    if end - start > _SHORTEST_PIECE_CHARS and size(text[start:end]) > room / 2:
        middle = (start + end) // 2
        cut = text.rfind(" ", (start + middle) // 2, middle) + 1 or middle
        yield from _pieces(text, (start, cut), room, size)
        yield from _pieces(text, (cut, end), room, size)
    elif start < end:
        yield span


def _runs(sizes: Sequence[int], allowance: int) -> Iterator[tuple[int, int]]:
    """The first and last of each run of pieces. A run repeats the piece before it, which "he" may need."""
    first = total = 0
    for at, size in enumerate(sizes):
        if total + size > allowance and at > first:
            yield first, at - 1
            first = at - 1 if sizes[at - 1] + size <= 0.75 * allowance else at
            total = sum(sizes[first:at])
        total += size
    yield first, len(sizes) - 1


def _fair_share(sizes: Sequence[int], budget: int) -> int:
    """The largest size to which cutting the longer items makes them all fit."""
    for place, size in enumerate(sorted(sizes)):
        if size > (share := budget // (len(sizes) - place)):
            return share
        budget -= size
    return max(sizes, default=0)
