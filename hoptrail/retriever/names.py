"""Finding names in a sentence: runs of capitalised words, and mentions of the corpus's titles."""

from collections.abc import Sequence
from dataclasses import dataclass

from hoptrail.core.text import fold, name_key, term
from hoptrail.index.corpus import Corpus

_JOINING_WORDS = frozenset(["of", "the", "de", "del", "la", "le", "van", "von", "der", "da", "di", "al", "s"])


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


def capitalised_runs(words: Sequence[str], gaps: Sequence[str]) -> list[tuple[int, int]]:
    """Spans of words that are written as one name. `gaps[i]` is the text before `words[i]`."""
    runs: list[tuple[int, int]] = []
    for at, word in enumerate(words):
        if not word[0].isupper() or (at == 0 and not term(word)):
            continue
        if runs and at - runs[-1][1] <= 2 and _continues(words, gaps, runs[-1][1], at):
            if at > runs[-1][1]:  # "Duke of Kent" also names Kent
                runs.insert(-1, runs[-1])
                runs.insert(-1, (at, _plain_run_end(words, gaps, at)))
            runs[-1] = (runs[-1][0], at + 1)
        else:
            runs.append((at, at + 1))
    return runs


def _continues(words: Sequence[str], gaps: Sequence[str], run_end: int, at: int) -> bool:
    joined = all(
        gaps[i] in (" ", "-", "'", "’", " - ", " & ") or (gaps[i].strip() == "." and len(words[i - 1]) <= 2)
        for i in range(run_end, at + 1)
    )
    return joined and _JOINING_WORDS.issuperset(words[run_end:at])


def _plain_run_end(words: Sequence[str], gaps: Sequence[str], start: int) -> int:
    end = start + 1
    while end < len(words) and words[end][0].isupper() and _continues(words, gaps, end, end):
        end += 1
    return end


def _says_something(words: Sequence[str]) -> bool:
    """Stop words alone are a title only when written as one, like "The Who"."""
    return any(map(term, words)) or (len(words) > 1 and not words[-1].islower())
