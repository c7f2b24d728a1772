"""Cutting a sentence into the parts that a reader could do without."""

import re
from collections.abc import Iterator
from itertools import pairwise

from hoptrail.core.passage import Span
from hoptrail.core.text import ASIDE

_ASIDE = re.compile(rf"(?<=\S) {ASIDE}")
_BREAK = re.compile(r"[,;] | (?=(?:and|which|who|where|but|while) )")
# Shorter ones belong to what stands before them, as in "Topeka, Kansas" or "May 1, 1990".
_FEWEST_WORDS = 4


def clause_spans(sentence: str) -> list[Span]:
    """They cover the sentence. Each starts with the mark or space that parts it from the one before."""
    starts = [0]
    for start, end in _between_asides(sentence):
        cuts = [found.start() for found in _BREAK.finditer(sentence, start, end)]
        pieces = zip(cuts, [*cuts[1:], end], strict=False)
        long = [a for a, b in pieces if len(sentence[a:b].strip(",;").split()) >= _FEWEST_WORDS]
        starts += [start, *long, end]
    bounds = sorted({*starts, len(sentence)})
    return list(pairwise(bounds))


def is_aside(clause: str) -> bool:
    return clause.startswith(" (") and clause.endswith(")")


def _between_asides(sentence: str) -> Iterator[Span]:
    start = 0
    for aside in _ASIDE.finditer(sentence):
        yield start, aside.start()
        start = aside.end()
    yield start, len(sentence)
