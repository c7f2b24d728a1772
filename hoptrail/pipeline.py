"""The course from what was retrieved to an answer, its evidence and its explanation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

from hoptrail.compute.stated import compare_stated
from hoptrail.core.answer import NO_READING, Answer, Conflict, Evidence, Explanation, Reading, SearchResult
from hoptrail.core.deadline import Deadline, Stopwatch
from hoptrail.core.limits import check_question
from hoptrail.core.passage import Passage
from hoptrail.core.settings import Settings
from hoptrail.core.trail import Retrieval, Trail
from hoptrail.evidence.selector import EvidenceSelector, evidence_of
from hoptrail.prediction import Predictor
from hoptrail.question.analysis import AnalyzedQuestion, analyze
from hoptrail.question.blanks import fitted_to_blank
from hoptrail.reader.choices import choose_among, named_choice
from hoptrail.reader.finishing import finished
from hoptrail.reader.loading import load_readers
from hoptrail.reader.protocol import Reader
from hoptrail.reader.verifier import Prediction, Verifier, best
from hoptrail.summarizer.abstention import explain_abstention
from hoptrail.summarizer.outline import outline
from hoptrail.summarizer.summarizer import Summarizer, quoted
from hoptrail.summarizer.tabulated import explain_rows

_verifier, _summarizer = cache(Verifier.load), cache(Summarizer.load)


@dataclass(frozen=True)
class Outcome:
    reading: Reading
    trail: Trail | None
    confidence: float | None
    conflicts: Sequence[Prediction] = ()

    @property
    def passages(self) -> Sequence[Passage]:
        return self.trail.passages if self.trail else ()


@dataclass(frozen=True)
class Pipeline:
    predictor: Predictor
    selector: EvidenceSelector
    summarizer: Summarizer | None

    @classmethod
    def load(cls, settings: Settings, explain: bool, reader: Reader | None = None) -> Self:
        predictor = Predictor(load_readers(settings, reader), _verifier(settings.weights_dir).score)
        return cls(predictor, EvidenceSelector.load(settings), _summarizer(settings) if explain else None)

    def answer(
        self, found: Retrieval, choices: Sequence[str], abstain: bool, deadline: Deadline
    ) -> Iterator[Answer]:
        """Yield the answer and then, if there is a summarizer, the same with its explanation."""
        watch, question = Stopwatch(), analyze(found.result.read_as or check_question(found.result.question))
        outcome = self._read(question, found, abstain, deadline)
        if choices:
            outcome = self._chosen(question, outcome, choices, abstain)
        answer = _timed(self._cited(question, found.result, outcome), read=watch.milliseconds, explain=0.0)
        yield answer
        if self.summarizer:
            watch, told = Stopwatch(), _explanation(question, answer, outcome, self.summarizer)
            answer = replace(answer, explanation=told.text, explanation_kind=told.kind, triples=told.triples)
            yield _timed(answer, explain=watch.milliseconds)

    def _read(
        self, question: AnalyzedQuestion, found: Retrieval, abstain: bool, deadline: Deadline
    ) -> Outcome:
        if stated := compare_stated(question.text):
            return Outcome(Reading(stated[0], "computed", working=stated[1]), None, 1.0)
        predictions = self.predictor.predict(question, found, deadline)
        prediction = best(predictions)
        if not prediction or (abstain and not prediction.is_credible):
            return Outcome(NO_READING, next(iter(found.trails), None), 0.0)
        prediction, conflicts = self.predictor.reconcile(prediction, predictions, deadline)
        reading = finished(prediction.candidate)
        if reading.kind == "span":
            reading = replace(reading, text=fitted_to_blank(reading.text or "", found.result.question))
        return Outcome(reading, prediction.candidate.chain.trail, round(prediction.confidence, 4), conflicts)

    def _chosen(
        self, question: AnalyzedQuestion, free: Outcome, choices: Sequence[str], abstain: bool
    ) -> Outcome:
        """Take the choice that the free answer names. Failing that, show the reader the choices."""
        if not abstain and (picked := self.selector.pick(question.text, free.passages, choices)):
            return Outcome(Reading(picked, "choice"), free.trail, None)
        if choice := named_choice(free.reading.text or "", choices):
            return replace(free, reading=replace(free.reading, text=choice, kind="choice", items=()))
        if not free.passages or (abstain and free.reading.text is None):
            return free
        choice = choose_among(self.predictor.readers.main, question.text, free.passages, choices, abstain)
        return Outcome(
            Reading(choice, "choice") if choice else NO_READING, free.trail, None if choice else 0.0
        )

    def _cited(self, question: AnalyzedQuestion, result: SearchResult, outcome: Outcome) -> Answer:
        reading, chain = outcome.reading, outcome.trail.hops if outcome.trail else ()
        conflicts = (conflict.candidate for conflict in outcome.conflicts)
        return Answer(
            **vars(replace(result, chain=chain, hops=len(chain))),
            answer=reading.text,
            kind=reading.kind,
            confidence=outcome.confidence,
            explanation=None,
            explanation_kind=None,
            triples=(),
            evidence=self._evidence(question, outcome.passages, reading),
            steps=reading.steps,
            values=reading.values,
            items=reading.items,
            conflicts=tuple(
                Conflict(c.reading.text or "", self._evidence(question, c.chain.trail.passages, c.reading))
                for c in conflicts
            ),
        )

    def _evidence(
        self, question: AnalyzedQuestion, passages: Sequence[Passage], reading: Reading
    ) -> tuple[Evidence, ...]:
        if reading.text is None:
            return self.selector.closest(question.text, passages)
        if reading.working:
            return evidence_of(reading.values, passages)
        return self.selector.select(question.text, passages, reading.text, reading.values)


def _explanation(
    question: AnalyzedQuestion, answer: Answer, outcome: Outcome, summarizer: Summarizer
) -> Explanation:
    reading = outcome.reading
    if reading.text is None:
        return explain_abstention(question.text, answer)
    if reading.working:
        return explain_rows(reading, answer.evidence)
    plan = outline(question.text, reading.text, outcome.passages, answer.evidence, reading.values)
    return quoted(plan) if reading.kind == "yes_no" and question.single_claim else summarizer.explain(plan)


def _timed(answer: Answer, **milliseconds: float) -> Answer:
    return replace(answer, timings_ms=answer.timings_ms | milliseconds)
