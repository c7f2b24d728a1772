"""An answer's overlap with the gold ones, and how well `confidence` foretells it."""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

RIGHT_ABOVE = 0.5
"""The F1 above which an answer counts as right, for `confidence`."""

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_CLOSED_ANSWERS = ("yes", "no", "noanswer")
_BINS = 10


@dataclass(frozen=True, slots=True)
class Overlap:
    exact: float = 0.0
    precision: float = 0.0
    recall: float = 0.0

    @classmethod
    def of(cls, predicted: Counter[str], gold: Counter[str], exact: bool) -> "Overlap":
        common = (predicted & gold).total()
        return cls(exact, common / predicted.total(), common / gold.total()) if common else cls(exact)

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall) if self.precision else 0.0

    def __mul__(self, other: "Overlap") -> "Overlap":
        return Overlap(self.exact * other.exact, self.precision * other.precision, self.recall * other.recall)


def unpunctuated(text: str) -> str:
    return " ".join(text.lower().translate(_NO_PUNCTUATION).split())


def normalized(answer: str) -> str:
    return " ".join(re.sub(r"\b(?:a|an|the)\b", " ", unpunctuated(answer)).split())


def answer_overlap(predicted: str, gold: str, yes_no_rule: bool = True) -> Overlap:
    """Under HotpotQA's rule, "no" earns nothing from "no one"."""
    predicted, gold = normalized(predicted), normalized(gold)
    if yes_no_rule and predicted != gold and (predicted in _CLOSED_ANSWERS or gold in _CLOSED_ANSWERS):
        return Overlap()
    return Overlap.of(Counter(predicted.split()), Counter(gold.split()), predicted == gold)


def best_overlap(predicted: str, answers: Iterable[str], yes_no_rule: bool = True) -> Overlap:
    """A gold answer of "" marks a question that has none."""
    overlaps = (
        answer_overlap(predicted, gold, yes_no_rule) if gold or predicted else Overlap(1, 1, 1)
        for gold in answers
    )
    return max(overlaps, key=lambda overlap: (overlap.f1, overlap.exact))


def set_overlap(predicted: Iterable[object], gold: Iterable[object]) -> Overlap:
    predicted, gold = set(predicted), set(gold)
    return Overlap.of(Counter(map(repr, predicted)), Counter(map(repr, gold)), predicted == gold)


def calibration_error(outcomes: Sequence[tuple[float, bool]]) -> float:
    """The mean gap between confidence and accuracy, over ten bins of equal width."""
    gaps: dict[int, float] = defaultdict(float)
    for confidence, right in outcomes:
        gaps[confidence_bin(confidence)] += confidence - right
    return sum(map(abs, gaps.values())) / len(outcomes)


def confidence_bin(confidence: float) -> int:
    return min(_BINS - 1, int(confidence * _BINS))
