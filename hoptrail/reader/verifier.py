"""The chance that an answer is right, which decides when to stop reading and when to abstain."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from hoptrail.reader.candidates import AnswerCandidate
from hoptrail.reader.features import VERIFIER
from hoptrail.runtime.trees import Matrix, Trees

VERIFIER_WEIGHTS = "verifier.txt.gz"

# Both were chosen on tuning questions over syllabi and HotpotQA, and on held-back training questions.
_SURE_ABOVE, _ABSTAIN_BELOW = 0.8, 0.5
# Near misses are commoner in training than in use. This Platt scaling was chosen on the same questions.
_SLOPE, _INTERCEPT = 0.65, 0.45
# These signs are too rare for the trees to learn. They start from these log-odds, and may correct them.
_PRIORS = {"unfounded_step": -3.5, "stray_passage": -1.5, "silent_no": -1.5, "is_procedure": 1.0}
# Most training questions search one file. In a whole folder many passages may serve, so the retriever's
# doubt says less against a sure reading. Chosen on tuning questions, over two software manuals too.
# The small generator is too often sure and wrong to be given it.
_FOLDER_CORRECTION = 1.5


@dataclass(frozen=True)
class Prediction:
    candidate: AnswerCandidate
    confidence: float

    @property
    def is_credible(self) -> bool:
        return self.confidence >= _ABSTAIN_BELOW


@dataclass(frozen=True)
class Verifier:
    model: Trees

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(Trees.load(folder / VERIFIER_WEIGHTS, VERIFIER.names))

    def chances(self, rows: Matrix) -> list[float]:
        log_odds = _INTERCEPT + _SLOPE * (prior_log_odds(rows) + self.model.log_odds(rows))
        log_odds += _FOLDER_CORRECTION * _belief_against_doubt(rows)
        return [1 / (1 + math.exp(-odds)) for odds in log_odds]

    def score(self, candidates: Sequence[AnswerCandidate]) -> list[Prediction]:
        chances = self.chances(VERIFIER.matrix(candidates))
        return [Prediction(candidate, chance) for candidate, chance in zip(candidates, chances, strict=True)]


def prior_log_odds(rows: Matrix) -> NDArray[np.float64]:
    columns = [VERIFIER.names.index(name) for name in _PRIORS]
    return np.asarray(rows[:, columns] @ list(_PRIORS.values()), dtype=np.float64)


def _belief_against_doubt(rows: Matrix) -> Matrix:
    """Multiply the readers' belief in an answer from one passage by the retriever's doubt of its chains."""
    column = dict(zip(VERIFIER.names, rows.T, strict=True))
    applies = (column["hops"] == 1) & (column["is_yes_or_no"] == 0) & (column["large_reader"] == 1)
    doubt = np.maximum(0, 1 - column["any_chain"])
    belief: Matrix = np.nan_to_num(applies * column["answerability"] * column["mean_support"] * doubt)
    return belief


def best(predictions: Iterable[Prediction]) -> Prediction | None:
    return max(predictions, key=lambda prediction: prediction.confidence, default=None)


def is_settled(predictions: Iterable[Prediction]) -> bool:
    """Tell whether the best answer is sure enough to stop reading."""
    leader = best(predictions)
    return leader is not None and leader.confidence >= _SURE_ABOVE
