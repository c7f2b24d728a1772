"""The retrieve-read-rerank loop."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from hoptrail.core.deadline import Deadline
from hoptrail.reader.asking import is_side_by_side
from hoptrail.reader.extractive import ExtractiveReader
from hoptrail.reader.steps import last_step
from hoptrail.retriever.beam import Beam
from hoptrail.retriever.candidates import Retriever, Via
from hoptrail.retriever.question import Question
from hoptrail.retriever.review import Reviewer
from hoptrail.retriever.scoring import Judge, Reranker

# For the reader's log-odds that there is an answer. Chosen on held-out training questions.
_NO_ANSWER_BELOW, _ANSWER_ABOVE, _READER_WEIGHT = 0.0, 3.0, 0.2
_CHAINS_READ = 2


@dataclass(frozen=True)
class Loop:
    reranker: Reranker
    judge: Judge
    reader: ExtractiveReader | None
    reviewer: Reviewer | None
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
        if self.reader and len(beam.best) == 1 < self.max_hops:
            deadline.check()
            yield (beam := self.read_on(beam, retriever, self.reader))
        if self.reviewer and beam.needs_review:
            deadline.check()
            yield (beam := self.reviewer.review(beam))
        if self.reader and beam.in_doubt:
            deadline.check()
            yield self.read_rivals(beam, self.reader)

    def read_on(self, beam: Beam, retriever: Retriever, reader: ExtractiveReader) -> Beam:
        """Stop at one passage only if the reader finds an answer there, or none a hop further."""
        short, question = beam.best, beam.best.question.text
        partial = reader.find(question, short.passages)
        if partial.margin >= _NO_ANSWER_BELOW:
            return beam
        beam = self.judge.judge(self.reranker.extend(beam, 2, [retriever.propose(short, partial.best)]))
        for longer in beam.likeliest(2)[:_CHAINS_READ] if len(beam.best) == 1 else ():
            if reader.find(question, longer.passages).margin > _ANSWER_ABOVE:
                return beam.preferring(longer)
        return beam

    def read_rivals(self, beam: Beam, reader: ExtractiveReader) -> Beam:
        """Of chains that are about as likely, prefer one whose last passage answers its last sub-question."""
        question, rivals = beam.best.question.text, beam.rivals()
        if len(rivals) < 2 or all(len(chain) == 1 for chain in rivals) or is_side_by_side(question):
            return beam
        margins = {chain: last_step(question, chain.passages, reader).margin for chain in rivals}
        return beam.choosing(max(rivals, key=lambda c: math.log(rivals[c]) + _READER_WEIGHT * margins[c]))
