"""Reading until sure: the likeliest chains in turn, with second opinions where the verifier is in doubt."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from hoptrail.compute.operations import compute
from hoptrail.compute.tables import compute_over_rows
from hoptrail.core.answer import Hop, Reading
from hoptrail.core.deadline import Deadline
from hoptrail.core.text import words
from hoptrail.core.trail import Counterpart, Retrieval, Trail
from hoptrail.question.analysis import AnalyzedQuestion
from hoptrail.reader.candidates import AnswerCandidate, answer_candidates
from hoptrail.reader.readings import ChainReadings, Readers, Source
from hoptrail.reader.verifier import Prediction, best
from hoptrail.retriever.candidates import Via


@dataclass(frozen=True)
class Predictor:
    readers: Readers
    verify: Callable[[Sequence[AnswerCandidate]], list[Prediction]]

    def predict(self, question: AnalyzedQuestion, found: Retrieval, deadline: Deadline) -> Prediction | None:
        """Return the best answer, however unlikely it is."""
        predictions: list[Prediction] = []
        for chain in self._chains(question, found):
            deadline.check()
            predictions += self._verified(chain)
            if (leader := best(predictions)) and leader.is_sure:
                break
        return best(predictions)

    def reconcile(
        self, chosen: Prediction, counterparts: Sequence[Counterpart], deadline: Deadline
    ) -> tuple[Prediction, list[Prediction]]:
        """Read what other files say in the answer's place. Return the answer to give, and those that conflict."""
        chain, conflicts = chosen.candidate.chain, list[Prediction]()
        held, answer = {passage.id for passage in chain.passages}, chosen
        for counterpart in counterparts:
            if counterpart.of not in held or counterpart.passage.id in held or counterpart.prevails is False:
                continue
            deadline.check()
            trail = _with_counterpart(chain.trail, counterpart)
            other = best(self._verified(ChainReadings(chain.question, chain.idf, trail, self.readers)))
            if not (other and other.is_credible):
                continue
            if counterpart.prevails:
                return other, conflicts
            if _disagree(answer.candidate, other.candidate):
                answer, other = sorted([answer, other], key=lambda prediction: -prediction.confidence)
                conflicts.append(other)
        return answer, conflicts

    def _chains(self, question: AnalyzedQuestion, found: Retrieval) -> Iterator[ChainReadings]:
        if computation := compute_over_rows(question, found):
            # A reader shown some of the rows would guess at a count or a total.
            if computation.reading.text is None:
                return
            hops = tuple(Hop.of(passage, question.text, Via.ROW) for passage in computation.passages)
            trail = replace(found.trails[0], passages=computation.passages, hops=hops)
            yield self._computed(ChainReadings(question, found.idf, trail, self.readers), computation.reading)
        read: list[ChainReadings] = []
        for trail in found.trails:
            read.append(ChainReadings(question, found.idf, trail, self.readers, tuple(read)))
            yield read[-1]

    def _verified(self, chain: ChainReadings) -> list[Prediction]:
        if not chain.readings and (
            exact := compute(chain.question.text, chain.passages, self.readers.extractive)
        ):
            self._computed(chain, exact)
        if chain.readings:
            return self.verify(answer_candidates(chain))
        chain.read()
        predictions = self.verify(answer_candidates(chain))
        if (leader := best(predictions)) and leader.is_sure:
            return predictions
        chain.get_second_opinions()
        return self.verify(answer_candidates(chain))

    def _computed(self, chain: ChainReadings, reading: Reading) -> ChainReadings:
        chain.readings[Source.COMPUTED] = [reading]
        return chain


def _with_counterpart(trail: Trail, counterpart: Counterpart) -> Trail:
    passages = tuple(counterpart.passage if p.id == counterpart.of else p for p in trail.passages)
    hops = tuple(
        replace(Hop.of(passage, hop.query, hop.via), bridge=hop.bridge, follows=hop.follows)
        for passage, hop in zip(passages, trail.hops, strict=True)
    )
    return replace(trail, passages=passages, hops=hops)


def _disagree(one: AnswerCandidate, other: AnswerCandidate) -> bool:
    """Two wordings of one answer are no conflict, and one holds the other's words."""
    ours, theirs = set(words(one.text)), set(words(other.text))
    return not (ours <= theirs or theirs <= ours)
