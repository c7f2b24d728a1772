"""A second look, with a cross-encoder, where the chain model is in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from hoptrail.retriever.beam import Beam
from hoptrail.retriever.chain import Candidate
from hoptrail.retriever.doubts import Doubt, doubtful, gist, hop_question
from hoptrail.retriever.features.review import REVIEW
from hoptrail.runtime.cross_encoder import CrossEncoder
from hoptrail.runtime.trees import Trees

REVIEW_WEIGHTS = "review.txt.gz"

# On one hop, the cross-encoder carries over to unfamiliar documents better than the trees do.
# Chosen on tuning questions over syllabi and held-back ones over papers.
_ONE_HOP_WEIGHT = 0.8


@dataclass(frozen=True)
class Reviewer:
    cross_encoder: CrossEncoder
    model: Trees

    @classmethod
    def load(cls, folder: Path, cross_encoder: CrossEncoder) -> Self:
        return cls(cross_encoder, Trees.load(folder / REVIEW_WEIGHTS, REVIEW.names))

    def review(self, beam: Beam) -> Beam:
        doubts = examine(beam, self.cross_encoder)
        shifts = self.model.log_odds(REVIEW.matrix(doubts))
        if doubts and beam.is_one_hop:
            relevance = np.array([doubt.relevance for doubt in doubts])
            shifts += _ONE_HOP_WEIGHT * (relevance - relevance.max())
        return beam.reviewed(dict(zip((d.candidate.match for d in doubts), shifts.tolist(), strict=True)))


def examine(beam: Beam, cross_encoder: CrossEncoder) -> list[Doubt]:
    candidates = doubtful(beam)
    scores = cross_encoder.score(query_passage_pairs(beam, [candidate for candidate, _ in candidates]))
    return [Doubt(c, prior, score, beam) for (c, prior), score in zip(candidates, scores, strict=True)]


def query_passage_pairs(beam: Beam, candidates: Sequence[Candidate]) -> list[tuple[str, str]]:
    """Return what the cross-encoder reads for each candidate."""
    # A title that they all share only blurs the differences between them.
    titled = len({(c.match.passage.source, c.match.passage.title) for c in candidates}) > 1
    return [(c.question.text if beam.is_one_hop else hop_question(c), gist(c, titled)) for c in candidates]
