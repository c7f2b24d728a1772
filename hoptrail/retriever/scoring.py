"""The step model, which reranks candidates, and the chain model, which judges where to stop."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from hoptrail.retriever.beam import Beam
from hoptrail.retriever.chain import Candidate, Chain, Step
from hoptrail.retriever.features.chain import CHAIN_NAMES, chain_rows
from hoptrail.retriever.features.step import STEP_NAMES, step_rows
from hoptrail.runtime.trees import Trees

STEP_WEIGHTS, CHAIN_WEIGHTS = "step.txt.gz", "chain.txt.gz"


@dataclass(frozen=True)
class Reranker:
    model: Trees

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(Trees.load(folder / STEP_WEIGHTS, STEP_NAMES))

    def extend(self, beam: Beam, length: int, proposals: Sequence[Sequence[Candidate]]) -> Beam:
        """Score the candidates of each chain, and keep the best of the chains of `length` that they make."""
        return beam.extended(length, (chain for some in proposals if some for chain in self._scored(some)))

    def _scored(self, candidates: Sequence[Candidate]) -> Iterator[Chain]:
        probabilities = self.model.predict(step_rows(candidates))
        second, first = np.sort([0.0, *probabilities])[-2:].tolist()
        for candidate, probability in zip(candidates, probabilities.tolist(), strict=True):
            yield candidate.chain.extended(
                Step(candidate, probability, second if probability == first else first)
            )


@dataclass(frozen=True)
class ChainScorer:
    model: Trees

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(Trees.load(folder / CHAIN_WEIGHTS, CHAIN_NAMES))

    def judge(self, beam: Beam) -> Beam:
        if not (chains := to_judge(beam)):
            return beam
        return beam.judged(
            dict(zip(chains, self.model.predict(chain_rows(chains, beam)).tolist(), strict=True))
        )


def to_judge(beam: Beam) -> list[Chain]:
    """New chains, and again those before the longest, now that it is known how well they could go on."""
    chains = (chain for level in beam.levels[1:] for chain in level)
    return [chain for chain in chains if chain not in beam.complete or len(chain) == beam.hops - 1]
