"""Choosing the sentences that support an answer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Protocol, Self

from hoptrail.core.answer import Evidence, Value
from hoptrail.core.passage import Passage
from hoptrail.core.settings import EvidenceModel, Settings
from hoptrail.core.subjects import echoed_terms
from hoptrail.evidence.features import EVIDENCE, Case, Sentence, evidence_rows
from hoptrail.question.analysis import analyze
from hoptrail.runtime.embedder import load_embedder
from hoptrail.runtime.trees import Trees

EVIDENCE_WEIGHTS = "evidence.txt.gz"

# Chosen for supporting-fact F1 on HotpotQA's tuning questions.
_THRESHOLD = 0.5
_MOST_PER_PASSAGE, _MOST_NEAREST = 4, 2


class Scorer(Protocol):
    def chances(self, case: Case) -> dict[Sentence, float]:
        """Each sentence's of being a supporting fact."""
        ...

    def pick(self, case: Case, candidates: Sequence[str]) -> str | None:
        """The likeliest answer, from a model that scores answers too."""
        ...


@dataclass(frozen=True)
class _TreeScorer:
    trees: Trees

    def chances(self, case: Case) -> dict[Sentence, float]:
        return dict(zip(case.all, self.trees.predict(evidence_rows(case)).tolist(), strict=True))

    def pick(self, case: Case, candidates: Sequence[str]) -> None:
        return None


@dataclass(frozen=True)
class EvidenceSelector:
    scorer: Scorer

    @classmethod
    def load(cls, settings: Settings) -> Self:
        return cls(_scorer(settings))

    def pick(self, question: str, passages: Sequence[Passage], candidates: Sequence[str]) -> str | None:
        return self.scorer.pick(Case(question, passages, None), candidates) if passages else None

    def closest(self, question: str, passages: Sequence[Passage]) -> tuple[Evidence, ...]:
        """Return the one sentence that comes nearest to an answer, if there is any."""
        chances = self.scorer.chances(Case(question, passages, None)) if passages else {}
        asked = analyze(question).terms
        ranked = sorted((s for s in chances if s.text), key=lambda s: (len(s.terms & asked), chances[s]))
        return tuple(_cited(s.passage, s.index) for s in ranked[-1:])

    def select(
        self, question: str, passages: Sequence[Passage], answer: str | None, values: Sequence[Value] = ()
    ) -> tuple[Evidence, ...]:
        """At least one sentence of each passage, in hop order, with those of the answer and the values."""
        case = Case(question, passages, answer)
        scores = self.scorer.chances(case)
        chosen: set[Sentence] = set()
        for sentences in case.sentences:
            best, *others = sorted((s for s in sentences if s.text), key=lambda s: -scores[s])[
                :_MOST_PER_PASSAGE
            ]
            chosen.update([best, *(sentence for sentence in others if scores[sentence] >= _THRESHOLD)])
            if case.yes_no and analyze(question).single_claim:
                chosen.update(_nearest_to_claim(sentences, case))
        stating = [sentence for sentence in case.all if sentence.has_answer]
        if stating and chosen.isdisjoint(stating):
            chosen.add(max(stating, key=scores.__getitem__))
        cited = (s for s in case.all if s in chosen or _holds(s.passage, s.index, values))
        return tuple(_cited(s.passage, s.index) for s in cited)


@cache
def _scorer(settings: Settings) -> Scorer:
    if settings.evidence is EvidenceModel.TREES:
        return _TreeScorer(Trees.load(settings.weights_dir / EVIDENCE_WEIGHTS, EVIDENCE.names))
    from hoptrail.evidence.networks.trained import TrainedNetwork  # the default must not import torch

    return TrainedNetwork.load(settings.evidence, settings.weights_dir, load_embedder(settings))


def _nearest_to_claim(sentences: Sequence[Sentence], case: Case) -> list[Sentence]:
    """The models learned yes and no from pairs of things, whose opening sentences settle them."""
    shared = {s: echoed_terms(case.terms, s.text, s.passage) for s in sentences}
    most = max(1, *shared.values())
    return [sentence for sentence in sentences if shared[sentence] == most][:_MOST_NEAREST]


def evidence_of(values: Sequence[Value], passages: Sequence[Passage]) -> tuple[Evidence, ...]:
    """Cite the sentences that hold some values, and no others."""
    by_passage = defaultdict(list)
    for value in values:
        by_passage[value.passage_id].append(value)
    sentences = ((passage, index) for passage in passages for index in range(len(passage.sentences)))
    return tuple(_cited(p, index) for p, index in sentences if _holds(p, index, by_passage[p.id]))


def _holds(passage: Passage, sentence: int, values: Sequence[Value]) -> bool:
    start, end = passage.sentences[sentence]
    return any(passage.id == value.passage_id and start < value.end and value.start < end for value in values)


def _cited(p: Passage, sentence: int) -> Evidence:
    start, end = p.sentences[sentence]
    return Evidence(p.id, p.title, sentence, p.sentence(sentence), start, end, p.source, p.section, p.page)
