"""Scores for explanations. Only `states_answer` uses a test that the summarizer also applies."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from hoptrail.core.answer import NO_READING, Answer
from hoptrail.core.settings import PRESET_READERS, Settings
from hoptrail.core.subjects import mentions, spells_out
from hoptrail.core.text import STOP_WORDS, WORD, bare_title, fold, words
from hoptrail.eval.answers import RIGHT_ABOVE, answer_overlap
from hoptrail.eval.derivations import Derivation, derivation_overlap
from hoptrail.eval.examples import Example
from hoptrail.eval.formats.format import Figures
from hoptrail.eval.intervals import columns
from hoptrail.index.documents import Document
from hoptrail.reader.loading import load_named
from hoptrail.runtime.threads import model_threads

EXPLANATION_FIGURES = {
    "short": "At most 50 words",
    "cited": "Valid citations",
    "states_answer": "States the answer",
    "length_ratio": "Length, against the evidence",
    "no_invention": "No name or number from nowhere",
    "abstractive": "Abstractive",
    "names_bridge": "Names the bridge",
    "entailed": "Entailed by the evidence",
    "sufficient": "Enough for the reader",
    "r4c_overlap": "Overlap with R4C",
}

_MOST_WORDS = 50
_CITATION = re.compile(r"\s*\[(\d+)\]")
_CONCLUSION = re.compile(r"(?:, so .*|: yes|: no)?\.?")


@dataclass(frozen=True)
class Judging:
    """The two figures that need a model."""

    settings: Settings

    def __call__(self, answer: Answer) -> Figures:
        from hoptrail.runtime.entailment import load_entailment  # only judging needs torch

        text, settings = _uncited(answer), self.settings
        premise = " ".join(
            f"{item.title}: {item.text}" if item.title else item.text for item in answer.evidence
        )
        reader = load_named(PRESET_READERS[settings.preset], settings)
        passages = list(Document.of("", text).passages())
        again = reader.read(answer.read_as or answer.question, passages) if passages else NO_READING
        return {
            "entailed": load_entailment(model_threads(settings)).entails(premise, text),
            "sufficient": answer_overlap(again.text or "", answer.answer or "").f1 > RIGHT_ABOVE,
        }


def figures(example: Example, answer: Answer, derivations: Mapping[str, Sequence[Derivation]]) -> Figures:
    text, evidence = _uncited(answer), [item.text for item in answer.evidence]
    copied = any(any(mentions(sentence, text)) for sentence in evidence)
    found: Figures = {
        "short": len(text.split()) <= _MOST_WORDS,
        "cited": _is_cited(answer),
        "states_answer": spells_out(answer.answer or "", text),
        "length_ratio": len(text.split()) / len(" ".join(evidence).split()),
        "no_invention": not _from_nowhere(answer),
        "abstractive": answer.explanation_kind == "abstractive" and not copied,
    }
    if bridges := _bridges(example):
        found["names_bridge"] = all(any(mentions(bridge, text)) for bridge in bridges)
    if example.id in derivations:
        found["r4c_overlap"] = derivation_overlap(text, derivations[example.id])
    return found


def summary(answers: Sequence[Answer], each: Iterable[Figures]) -> dict[str, Any]:
    """Each figure's mean, and the number of questions that have it."""
    values = columns(list(each))
    means = {
        n: {"mean": fmean(values[n]), "questions": len(values[n])} for n in EXPLANATION_FIGURES if n in values
    }
    return means | {"kinds": dict(Counter(answer.explanation_kind for answer in answers))}


def _uncited(answer: Answer) -> str:
    return _CITATION.sub("", answer.explanation or "")


def _is_cited(answer: Answer) -> bool:
    """Every number is some evidence's, and only a conclusion follows the last."""
    *pieces, ending = _CITATION.split(answer.explanation or "")
    numbers = [int(number) for number in pieces[1::2]]
    return bool(numbers and _CONCLUSION.fullmatch(ending)) and all(
        1 <= n <= len(answer.evidence) for n in numbers
    )


def _from_nowhere(answer: Answer) -> list[str]:
    computed = [answer.answer or ""] if answer.kind == "computed" else []
    sources = [
        answer.question,
        *computed,
        *(f"{e.title} {e.section or ''} {e.text}" for e in answer.evidence),
    ]
    known = STOP_WORDS.union(words(" ".join(sources)))
    return [word for word in WORD.findall(_uncited(answer)) if not word.islower() and fold(word) not in known]


def _bridges(example: Example) -> list[str]:
    """The answers of the earlier steps, or else the gold titles that only another gold paragraph names."""
    if example.steps and not example.facts:
        return [step.answers[0] for step in example.steps[:-1]]
    titles = {gold: bare_title(gold.title) for gold in example.gold}
    return [
        title
        for gold, title in titles.items()
        if not any(mentions(title, example.question))
        if any(any(mentions(title, other.joined)) for other in example.gold if other != gold)
    ]
