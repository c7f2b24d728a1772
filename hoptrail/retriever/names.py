"""Finding mentions of the corpus's titles in a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

from hoptrail.core.text import fold, name_key, term
from hoptrail.index.corpus import Corpus


@dataclass(frozen=True, slots=True)
class Mention:
    """Words `start` to `end` of a sentence, which the passages in `targets` go by."""

    start: int
    end: int
    key: str
    targets: Sequence[int]
    maximal: bool
    """Whether no longer mention holds it."""


def title_mentions(words: Sequence[str], corpus: Corpus, longest: int) -> list[Mention]:
    folded = list(map(fold, words))
    spans = [
        (start, end, name_key(folded[start:end]))
        for start in range(len(words))
        if term(words[start]) or folded[start] == "the" or not words[start].islower()
        for end in range(start + 1, min(len(words), start + longest) + 1)
    ]
    named = corpus.named([key for _, _, key in spans])
    found = [
        (start, end, key)
        for start, end, key in spans
        if key in named and folded[end - 1] != "s" and _says_something(words[start:end])
    ]
    return [
        Mention(
            start, end, key, named[key], not any(s <= start and end <= e and k != key for s, e, k in found)
        )
        for start, end, key in found
    ]


def _says_something(words: Sequence[str]) -> bool:
    """Stop words alone are a title only when written as one, like "The Who"."""
    return any(map(term, words)) or (len(words) > 1 and not words[-1].islower())
