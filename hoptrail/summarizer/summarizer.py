"""Write each hop's fact, check it, try other candidates, and quote the evidence where none passes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self

from hoptrail.core.answer import Explanation, ExplanationKind
from hoptrail.core.settings import PACKAGE_DIR, Settings
from hoptrail.runtime.generator import LocalGenerator, load_generator
from hoptrail.summarizer.check import Claim, claims, supported
from hoptrail.summarizer.extractive import compressed
from hoptrail.summarizer.facts import parsed, writing_prompt
from hoptrail.summarizer.outline import HopEvidence, Outline
from hoptrail.summarizer.wording import Clause, Quote, arranged, concluded, worded

SHIPPED_ADAPTER = PACKAGE_DIR / "weights" / "summarizer"

_MOST_WORDS, _MOST_TOKENS = 50, 72
_CANDIDATES = 5


@dataclass(frozen=True)
class Summarizer:
    model: LocalGenerator

    @classmethod
    def load(cls, settings: Settings) -> Self:
        return cls(load_generator(str(settings.summarizer or SHIPPED_ADAPTER), settings))

    def explain(self, outline: Outline) -> Explanation:
        clauses = self._clauses(outline)
        return _explanation(concluded(worded(clauses, outline), clauses[-1], outline), clauses)

    def _clauses(self, outline: Outline) -> list[Clause]:
        # The likeliest candidate nearly always passes, and a beam costs twice as much.
        passed = self._passing(outline.question, outline.points, 1)
        passed |= self._passing(outline.question, [p for p in outline.points if p not in passed], _CANDIDATES)
        clauses: list[Clause] = [claim for point in outline.points for claim in passed.get(point, ())]
        failed = [point for point in outline.points if point not in passed]
        # The conclusion needs room too.
        said = " ".join([worded(clauses, outline) if clauses else "", "so", outline.answer or ""])
        for point in failed:
            room = (_MOST_WORDS - len(said.split())) // len(failed)
            passed[point] = [Quote(compressed(outline, point, room))]
        return arranged([clause for point in outline.points for clause in passed[point]], outline)

    def _passing(
        self, question: str, points: Sequence[HopEvidence], count: int
    ) -> dict[HopEvidence, Sequence[Clause]]:
        """For each hop that has one, the likeliest of `count` candidates that passes the check."""
        prompts = [writing_prompt(question, point) for point in points]
        candidates: list[list[Claim]] = []
        written = self.model.generate_each(prompts, _MOST_TOKENS, count)
        for point, outputs in zip(points, written, strict=True):
            source = f"{point.passage.heading} {point.text} {question}"
            candidates += filter(None, (claims(parsed(o.text, source), point, question) for o in outputs))
        verdicts = iter(supported([claim for candidate in candidates for claim in candidate], self.model))
        passed: dict[HopEvidence, Sequence[Clause]] = {}
        for candidate in candidates:
            if all(list(islice(verdicts, len(candidate)))):
                passed.setdefault(candidate[0].point, candidate)
        return passed


def quoted(outline: Outline) -> Explanation:
    """For one claim, which may turn on a "never" or a limit. The model tends to write a hop's main fact."""
    points = [
        p for p in outline.points if p.required_entities or p.bears_on(outline.question)
    ] or outline.points
    clauses = [Quote(compressed(outline, point, _MOST_WORDS // len(points) - 1)) for point in points]
    return _explanation(concluded(worded(clauses, outline), clauses[-1], outline), clauses)


def _explanation(text: str, clauses: Sequence[Clause]) -> Explanation:
    triples = tuple(clause.fact.triple for clause in clauses if isinstance(clause, Claim))
    kind: ExplanationKind = (
        "abstractive" if len(triples) == len(clauses) else "mixed" if triples else "extractive"
    )
    return Explanation(text, kind, triples)
