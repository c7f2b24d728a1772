"""Names as English writes them: runs of capitalised words."""

from collections.abc import Sequence
from itertools import pairwise

from hoptrail.core.passage import Span
from hoptrail.core.text import WORD, term

_JOINING_WORDS = frozenset(["of", "the", "de", "del", "la", "le", "van", "von", "der", "da", "di", "al", "s"])


def name_spans(text: str) -> list[Span]:
    """The characters of each name in a sentence, and of the names within it."""
    found = list(WORD.finditer(text))
    gaps = ["", *(text[before.end() : word.start()] for before, word in pairwise(found))]
    runs = capitalised_runs([word[0] for word in found], gaps)
    return [(found[start].start(), found[end - 1].end()) for start, end in runs]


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
