"""The chance that an answer is right, which decides when to stop reading and when to abstain."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from hoptrail.reader.candidates import AnswerCandidate
from hoptrail.reader.features import VERIFIER
from hoptrail.runtime.trees import Trees

VERIFIER_WEIGHTS = "verifier.txt.gz"

# Both were chosen on tuning questions over syllabi and HotpotQA, and on held-back training questions.
_SURE_ABOVE, _ABSTAIN_BELOW = 0.75, 0.35


@dataclass(frozen=True)
class Prediction:
    candidate: AnswerCandidate
    confidence: float

    @property
    def is_credible(self) -> bool:
        return self.confidence >= _ABSTAIN_BELOW

    @property
    def is_likely(self) -> bool:
        return self.confidence > 0.5


@dataclass(frozen=True)
class Verifier:
    model: Trees

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(Trees.load(folder / VERIFIER_WEIGHTS, VERIFIER.names))

    def score(self, candidates: Sequence[AnswerCandidate]) -> list[Prediction]:
        chances = self.model.predict(VERIFIER.matrix(candidates)).tolist()
        return [Prediction(candidate, chance) for candidate, chance in zip(candidates, chances, strict=True)]


def best(predictions: Iterable[Prediction]) -> Prediction | None:
    return max(predictions, key=lambda prediction: prediction.confidence, default=None)


def is_settled(predictions: Iterable[Prediction]) -> bool:
    """Tell whether the best answer is sure enough to stop reading."""
    leader = best(predictions)
    return leader is not None and leader.confidence >= _SURE_ABOVE
