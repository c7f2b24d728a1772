"""The rules for questions over documents: which answers are right, and which passages are hits."""

from collections import Counter
from pathlib import PurePosixPath

from hoptrail.eval.answers import RIGHT_ABOVE, normalized
from hoptrail.eval.examples import Example

OUTCOMES = {"right": "Right", "wrong": "Wrong", "withheld": "Withheld"}

_GOLD_IN_ANSWER, _LONGEST_ANSWER_WORDS = 0.8, 60
_EVIDENCE_IN_PASSAGE, _PASSAGE_IN_EVIDENCE = 0.75, 0.85
_SHORT_PASSAGE_WORDS = 8


def outcome_figures(example: Example, answer: str | None) -> dict[str, float]:
    """Give a question's part in each outcome. Only one that has an answer counts towards `right`."""
    given = (answer or "").strip()
    right = is_right(example, given)
    of_all = {"wrong": float(bool(given) and not right), "withheld": float(not given)}
    return {"right": float(right)} | of_all if any(example.answers) else of_all


def is_right(example: Example, answer: str) -> bool:
    """Tell whether an answer is right against any one gold answer."""
    return any(_matches(answer, gold, example.group) for gold in example.answers if gold)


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


def _matches(answer: str, gold: str, question_type: str) -> bool:
    given, wanted = _words(answer), _words(gold)
    if not (given and wanted):  # normalising leaves nothing of an answer such as the grade "A"
        return answer.strip(" .").casefold() == gold.strip(" .").casefold()
    if {normalized(answer), normalized(gold)} & {"yes", "no"}:
        return given == wanted
    if _numbers(given) and _numbers(wanted) and _numbers(given).isdisjoint(_numbers(wanted)):
        return False
    if given.total() <= _LONGEST_ANSWER_WORDS and _share(wanted, held_by=given) >= _GOLD_IN_ANSWER:
        return True
    if question_type == "list":
        return False
    f1 = 2 * (given & wanted).total() / (given.total() + wanted.total())
    return f1 > RIGHT_ABOVE or (question_type == "fact" and given <= wanted)


def _numbers(words: Counter[str]) -> set[str]:
    return {word for word in words if any(map(str.isdigit, word))}


def _is_path_of(source: str, gold: str) -> bool:
    """Tell whether the source's path ends in all the components of the gold one."""
    wanted = PurePosixPath(gold).parts
    return PurePosixPath(source).parts[-len(wanted) :] == wanted


def _words(text: str) -> Counter[str]:
    return Counter(normalized(text).split())


def _share(words: Counter[str], held_by: Counter[str]) -> float:
    return (words & held_by).total() / words.total() if words else 0.0
