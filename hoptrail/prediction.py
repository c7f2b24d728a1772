"""Reading until sure: the likeliest chains in turn, with second opinions where the verifier is in doubt."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import nan

from hoptrail.compute.operations import compute
from hoptrail.compute.tables import compute_over_rows
from hoptrail.core.answer import Hop
from hoptrail.core.deadline import Deadline
from hoptrail.core.text import words
from hoptrail.core.trail import Counterpart, Retrieval, Trail
from hoptrail.question.analysis import AnalyzedQuestion
from hoptrail.reader.candidates import AnswerCandidate, answer_candidates
from hoptrail.reader.readings import ChainReadings, Readers, Source
from hoptrail.reader.verifier import Prediction, best, is_settled
from hoptrail.retriever.candidates import Via


@dataclass(frozen=True)
class Predictor:
    readers: Readers
    verify: Callable[[Sequence[AnswerCandidate]], list[Prediction]]

    def predict(self, question: AnalyzedQuestion, found: Retrieval, deadline: Deadline) -> list[Prediction]:
        """Return every answer that was read before one was sure."""
        predictions: list[Prediction] = []
        for chain in self._chains(question, found):
            deadline.check()
            predictions += self._verified(chain)
            if is_settled(predictions):
                break
        return predictions

    def reconcile(
        self, chosen: Prediction, read: Sequence[Prediction], deadline: Deadline
    ) -> tuple[Prediction, list[Prediction]]:
        """Read other files' counterparts. Return the answer to give, and those that conflict with it."""
        chain, conflicts = chosen.candidate.chain, list[Prediction]()
        for counterpart in _counterparts_to_read(chosen.candidate):
            deadline.check()
            trail = _with_counterpart(chain.trail, counterpart)
            known = [p for p in read if p.candidate.chain.trail.passages == trail.passages]
            other = best(
                known or self._verified(ChainReadings(chain.question, chain.found, trail, self.readers))
            )
            if not (other and other.is_credible):
                continue
            if counterpart.prevails:
                return other, []
            if _disagree(chosen.candidate, other.candidate):
                conflicts.append(other)
        return chosen, conflicts

    def _chains(self, question: AnalyzedQuestion, found: Retrieval) -> Iterator[ChainReadings]:
        if computation := compute_over_rows(question, found):
            # A reader shown some of the rows would guess at a count or a total.
            if computation.reading.text is None:
                return
            hops = tuple(Hop.of(passage, question.text, Via.ROW) for passage in computation.passages)
            trail = Trail(computation.passages, hops, confidence=nan, weakest=nan, unexplained=nan)
            computed = {Source.COMPUTED: [computation.reading]}
            yield ChainReadings(question, found, trail, self.readers, readings=computed)
        read: list[ChainReadings] = []
        for trail in found.trails:
            read.append(ChainReadings(question, found, trail, self.readers, tuple(read)))
            yield read[-1]

    def _verified(self, chain: ChainReadings) -> list[Prediction]:
        if chain.readings:  # it was computed over rows
            return self.verify(answer_candidates(chain))
        if exact := compute(chain.question.text, chain.trail.passages, self.readers.extractive):
            chain.readings[Source.COMPUTED] = [exact]
            return self.verify(answer_candidates(chain))
        chain.read()
        # A user's own reader gives no probabilities, so it is always checked.
        predictions = [] if self.readers.has_own_reader else self.verify(answer_candidates(chain))
        if is_settled(predictions):
            return predictions
        chain.get_second_opinions()
        return self.verify(answer_candidates(chain))


def _counterparts_to_read(answer: AnswerCandidate) -> Iterator[Counterpart]:
    """A reader cannot redo a computation over rows, and two sentences differ even where they agree."""
    held = {passage.id for passage in answer.chain.passages}
    for counterpart in () if answer.core.working else answer.chain.found.counterparts:
        may_conflict = counterpart.prevails is None and not answer.is_sentence
        if (
            counterpart.of in held
            and counterpart.passage.id not in held
            and (counterpart.prevails or may_conflict)
        ):
            yield counterpart


def _with_counterpart(trail: Trail, counterpart: Counterpart) -> Trail:
    passages = tuple(counterpart.passage if p.id == counterpart.of else p for p in trail.passages)
    hops = tuple(
        replace(Hop.of(passage, hop.query, hop.via), bridge=hop.bridge, follows=hop.follows)
        for passage, hop in zip(passages, trail.hops, strict=True)
    )
    return replace(trail, passages=passages, hops=hops)


def _disagree(one: AnswerCandidate, other: AnswerCandidate) -> bool:
    """Two wordings of one answer are no conflict, and one of them holds the other's words."""
    ours, theirs = set(words(one.text)), set(words(other.text))
    return not (other.is_sentence or ours <= theirs or theirs <= ours)
