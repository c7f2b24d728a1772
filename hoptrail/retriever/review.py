"""A second look, with a cross-encoder, where the chain model is in doubt."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from hoptrail.retriever.beam import Beam
from hoptrail.retriever.doubts import Doubt, doubtful, gist, hop_question
from hoptrail.retriever.features.review import REVIEW
from hoptrail.runtime.cross_encoder import CrossEncoder
from hoptrail.runtime.trees import Trees

REVIEW_WEIGHTS = "review.txt.gz"


@dataclass(frozen=True)
class Reviewer:
    cross_encoder: CrossEncoder
    model: Trees

    @classmethod
    def load(cls, folder: Path, cross_encoder: CrossEncoder) -> Self:
        return cls(cross_encoder, Trees.load(folder / REVIEW_WEIGHTS, REVIEW.names))

    def review(self, beam: Beam) -> Beam:
        doubts = examine(beam, self.cross_encoder)
        shifts = self.model.log_odds(REVIEW.matrix(doubts)).tolist()
        return beam.reviewed(
            {doubt.candidate.match: shift for doubt, shift in zip(doubts, shifts, strict=True)}
        )


def examine(beam: Beam, cross_encoder: CrossEncoder) -> list[Doubt]:
    candidates = doubtful(beam)
    scores = cross_encoder.score([(hop_question(candidate), gist(candidate)) for candidate, _ in candidates])
    return [Doubt(c, prior, score, beam) for (c, prior), score in zip(candidates, scores, strict=True)]
