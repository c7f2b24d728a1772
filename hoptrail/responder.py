"""From a chain that has been found to an answer, its evidence and its explanation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

from hoptrail.core.answer import Answer, Explanation, Reading
from hoptrail.core.deadline import Stopwatch
from hoptrail.core.limits import check_question
from hoptrail.core.settings import Settings
from hoptrail.core.trail import Retrieval
from hoptrail.reader.asking import single_claim
from hoptrail.reader.evidence import EvidenceSelector
from hoptrail.reader.forms import choose, fitted_to_blank
from hoptrail.reader.loading import load_answerer
from hoptrail.reader.protocol import Answerer, Reader, Verdict
from hoptrail.reader.solo import Solo
from hoptrail.summarizer.gaps import found_so_far, missing
from hoptrail.summarizer.outline import outline
from hoptrail.summarizer.summarizer import Summarizer, quoted

_answerer, _summarizer = cache(load_answerer), cache(Summarizer.load)


@dataclass(frozen=True)
class Responder:
    answerer: Answerer
    selector: EvidenceSelector
    summarizer: Summarizer | None

    @classmethod
    def load(cls, settings: Settings, explain: bool, reader: Reader | None = None) -> Self:
        return cls(
            _answerer(settings) if reader is None else Solo(reader),
            EvidenceSelector.load(settings),
            _summarizer(settings) if explain else None,
        )

    def respond(self, retrieval: Retrieval, choices: Sequence[str], abstain: bool) -> Iterator[Answer]:
        """The answer and then, if there is a summarizer, the same with its explanation."""
        found, trail = retrieval.result, retrieval.trail
        question, watch = found.read_as or check_question(found.question), Stopwatch()
        if choices and not abstain and (picked := self.selector.pick(question, trail.passages, choices)):
            verdict = Verdict(Reading(picked, "choice"), None)
        elif choices:
            verdict = choose(self.answerer, question, trail, choices, abstain)
        else:
            verdict = fitted_to_blank(self.answerer.answer(question, trail, abstain), found.question)
        reading = verdict.reading
        cited = trail.passages if reading.text else found_so_far(question, trail.passages, reading.steps)
        if verdict.reason:
            found, cited = replace(found, chain=(), hops=0), ()
        evidence = self.selector.select(question, cited, reading.text, reading.values) if cited else ()
        timings = found.timings_ms | {"read": watch.milliseconds, "explain": 0.0}
        answer = Answer(
            **vars(replace(found, timings_ms=timings)),
            answer=reading.text,
            kind=reading.kind,
            confidence=verdict.confidence and round(verdict.confidence, 4),
            explanation=None,
            explanation_kind=None,
            triples=(),
            evidence=evidence,
            steps=reading.steps,
            values=reading.values,
        )
        yield answer
        if self.summarizer is None:
            return

        watch, plan = Stopwatch(), outline(question, reading.text, cited, evidence, reading.values)
        if verdict.reason:
            told = Explanation(verdict.reason, "extractive", ())
        elif reading.kind == "yes_no" and single_claim(question):
            told = quoted(plan)
        elif reading.text:
            told = self.summarizer.explain(plan)
        else:
            told = self.summarizer.excuse(plan, missing(question, trail.passages, verdict.open_question))
        timings = timings | {"explain": watch.milliseconds}
        yield replace(
            answer,
            explanation=told.text,
            explanation_kind=told.kind,
            triples=told.triples,
            timings_ms=timings,
        )
