"""The retrieve-and-rerank loop."""

from collections.abc import Iterator
from dataclasses import dataclass

from hoptrail.core.deadline import Deadline
from hoptrail.retriever.beam import Beam
from hoptrail.retriever.candidates import Retriever, Via
from hoptrail.retriever.question import Question
from hoptrail.retriever.review import CrossEncoderReranker
from hoptrail.retriever.scoring import ChainScorer, Reranker


@dataclass(frozen=True)
class Loop:
    reranker: Reranker
    judge: ChainScorer
    reviewer: CrossEncoderReranker | None
    max_hops: int
    sources: frozenset[Via] = frozenset(Via)

    def gather(self, question: Question, deadline: Deadline) -> Iterator[Beam]:
        """Extend the best chains until one answers the question, and yield the beam after each round."""
        retriever = Retriever(question, self.sources)
        beam = Beam.start(question)
        while not beam.settled and beam.hops < self.max_hops:
            deadline.check()
            candidates = [retriever.propose(chain, brief=beam.is_long_shot(chain)) for chain in beam.open]
            beam = self.judge.judge(self.reranker.extend(beam, beam.hops + 1, candidates))
            yield beam
        if self.reviewer and beam.needs_review:
            deadline.check()
            yield self.reviewer.review(beam)
