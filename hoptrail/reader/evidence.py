"""Choosing the sentences that support an answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from hoptrail.core.answer import Evidence, Value
from hoptrail.core.passage import Passage
from hoptrail.reader.features.evidence import EVIDENCE, Case, Sentence
from hoptrail.runtime.trees import Trees

EVIDENCE_WEIGHTS = "evidence.txt.gz"

# Chosen for supporting-fact F1 on HotpotQA's tuning questions.
_THRESHOLD = 0.5
_MOST_PER_PASSAGE = 4


@dataclass(frozen=True)
class EvidenceSelector:
    model: Trees

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(Trees.load(folder / EVIDENCE_WEIGHTS, EVIDENCE.names))

    def select(
        self, question: str, passages: Sequence[Passage], answer: str | None, values: Sequence[Value] = ()
    ) -> tuple[Evidence, ...]:
        """At least one sentence of each passage, in hop order, with those of the answer and the values."""
        case = Case(question, passages, answer)
        scores = dict(self._scored(case))
        chosen: set[Sentence] = set()
        for sentences in case.sentences:
            best, *others = sorted((s for s in sentences if s.text), key=lambda s: -scores[s])[
                :_MOST_PER_PASSAGE
            ]
            chosen.update([best, *(sentence for sentence in others if scores[sentence] >= _THRESHOLD)])
        stating = [sentence for sentence in case.all if sentence.has_answer]
        if stating and chosen.isdisjoint(stating):
            chosen.add(max(stating, key=scores.__getitem__))
        return tuple(_cited(s) for s in case.all if s in chosen or any(_holds(s, value) for value in values))

    def _scored(self, case: Case) -> Iterator[tuple[Sentence, float]]:
        for sentences in case.sentences:
            yield from zip(sentences, self.model.predict(EVIDENCE.matrix(sentences)).tolist(), strict=True)


def _holds(sentence: Sentence, value: Value) -> bool:
    start, end = sentence.passage.sentences[sentence.index]
    return sentence.passage.id == value.passage_id and start < value.end and value.start < end


def _cited(sentence: Sentence) -> Evidence:
    p = sentence.passage
    start, end = p.sentences[sentence.index]
    return Evidence(p.id, p.title, sentence.index, sentence.text, start, end, p.source, p.section, p.page)
