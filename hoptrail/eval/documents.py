"""The rules for questions over documents: which answers are right, and which passages are hits."""

from collections import Counter
from pathlib import PurePosixPath

from hoptrail.eval.answers import normalized
from hoptrail.eval.examples import Example

_EVIDENCE_IN_PASSAGE, _PASSAGE_IN_EVIDENCE = 0.75, 0.85
_SHORT_PASSAGE_WORDS = 8


def is_hit(example: Example, source: str | None, heading: str, text: str) -> bool:
    """Tell whether a passage is from a gold source and holds, or lies within, one evidence string."""
    if example.sources and not any(_is_path_of(source or "", gold) for gold in example.sources):
        return False
    body, headed = _words(text), _words(f"{heading} {text}")
    return any(
        _share(evidence, held_by=headed) >= _EVIDENCE_IN_PASSAGE
        or (body.total() > _SHORT_PASSAGE_WORDS and _share(body, held_by=evidence) >= _PASSAGE_IN_EVIDENCE)
        for evidence in map(_words, example.evidence)
    )


def _is_path_of(source: str, gold: str) -> bool:
    """Tell whether the source's path ends in all the components of the gold one."""
    wanted = PurePosixPath(gold).parts
    return PurePosixPath(source).parts[-len(wanted) :] == wanted


def _words(text: str) -> Counter[str]:
    return Counter(normalized(text).split())


def _share(words: Counter[str], held_by: Counter[str]) -> float:
    return (words & held_by).total() / words.total() if words else 0.0
