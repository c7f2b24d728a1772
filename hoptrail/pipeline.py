"""The retrieve-read-rerank loop."""

from collections.abc import Iterator
from dataclasses import dataclass

from hoptrail.core.answer import Reading
from hoptrail.core.deadline import Deadline
from hoptrail.reader.protocol import Reader
from hoptrail.retriever.beam import Beam
from hoptrail.retriever.candidates import Retriever, Via
from hoptrail.retriever.question import Question
from hoptrail.retriever.review import Reviewer
from hoptrail.retriever.scoring import Judge, Reranker


@dataclass(frozen=True)
class Loop:
    reranker: Reranker
    judge: Judge
    reader: Reader | None
    reviewer: Reviewer | None
    max_hops: int
    sources: frozenset[Via] = frozenset(Via)

    def gather(self, question: Question, deadline: Deadline) -> Iterator[Beam]:
        """Extend the best chains until one answers the question, and yield the beam after each round."""
        retriever = Retriever(question, self.sources)
        beam = Beam.start(question)
        while not beam.settled and beam.hops < self.max_hops:
            deadline.check()
            candidates = [retriever.propose(chain) for chain in beam.open]
            beam = self.reranker.extend(beam, beam.hops + 1, candidates)
            beam = self.judge.judge(beam)
            yield beam
        if beam.in_doubt and self.reviewer:
            deadline.check()
            beam, reading = self.consult_reader(beam, retriever)
            yield self.reviewer.review(beam, reading)

    def consult_reader(self, beam: Beam, retriever: Retriever) -> tuple[Beam, Reading | None]:
        """Read the best chain. The answer may be only a bridge, so search on from its passage."""
        if self.reader is None:
            return beam, None
        reading = self.reader.read(beam.best.question.text, beam.best.passages)
        chain = beam.best.as_far_as(reading.text or "")
        if reading.kind == "span" and len(chain) < self.max_hops:
            beam = self.reranker.extend(beam, len(chain) + 1, [retriever.propose(chain, reading.text)])
            beam = self.judge.judge(beam)
        return beam, reading
