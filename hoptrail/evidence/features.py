"""Features of a sentence as support for an answer."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import nan

import numpy as np

from hoptrail.core.memo import cached_property
from hoptrail.core.passage import Passage
from hoptrail.core.text import PRONOUNS, bare_title, terms, words
from hoptrail.runtime.trees import Features, Matrix

_TIME_WORDS = frozenset(
    ["first", "earlier", "later", "older", "younger", "born", "died", "when", "year", "longer"]
)


class Case:
    """A question, its chain and its answer."""

    def __init__(self, question: str, passages: Sequence[Passage], answer: str | None) -> None:
        self.passages = passages
        self.words, self.terms = words(question), terms(question)
        self.yes_no = answer in ("yes", "no")
        self.answer = "" if self.yes_no else " ".join(words(answer or ""))
        self.sentences = [
            [Sentence(self, passage, index) for index in range(len(passage.sentences))]
            for passage in passages
        ]
        self.all = [sentence for sentences in self.sentences for sentence in sentences]
        stating = (next((s for s in sentences if s.has_answer), None) for sentences in self.sentences)
        self.first_to_answer = [sentence for sentence in stating if sentence]
        self.counts = Counter(term for sentence in self.all for term in sentence.terms)
        # A term that many of the sentences have says little about any of them.
        self.weights = {term: 1 / math.sqrt(self.counts[term] or 1) for term in self.terms}

    def share(self, having: set[str]) -> float:
        return sum(weight for term, weight in self.weights.items() if term in having) / (
            sum(self.weights.values()) or 1
        )


@dataclass(frozen=True, eq=False)
class Sentence:
    case: Case
    passage: Passage
    index: int

    @cached_property
    def text(self) -> str:
        return self.passage.sentence(self.index)

    @cached_property
    def terms(self) -> set[str]:
        return set(terms(self.text))

    @cached_property
    def title(self) -> set[str]:
        return set(terms(bare_title(self.passage.title)))

    @cached_property
    def has_answer(self) -> bool:
        return bool(self.case.answer) and f" {self.case.answer} " in f" {' '.join(words(self.text))} "

    @cached_property
    def siblings(self) -> list["Sentence"]:
        return self.case.sentences[self.case.passages.index(self.passage)]

    @cached_property
    def other_passages(self) -> list[list["Sentence"]]:
        return [sentences for sentences in self.case.sentences if sentences[0].passage is not self.passage]

    def share_of_other_title(self, held: set[str]) -> float:
        titles = (sentences[0].title - self.title for sentences in self.other_passages)
        return max((len(title & held) / len(title) for title in titles if title), default=0)

    def in_other_passages(self, held: set[str]) -> set[str]:
        return {
            t for sentences in self.other_passages for other in sentences[:20] for t in held & other.terms
        }


EVIDENCE = Features[Sentence]()


@EVIDENCE
def position(s: Sentence) -> float:
    """Its place in its passage."""
    return s.index


@EVIDENCE
def passage_sentences(s: Sentence) -> float:
    """How many sentences its passage has."""
    return len(s.siblings)


@EVIDENCE
def length(s: Sentence) -> float:
    """How many terms it has."""
    return len(s.terms)


@EVIDENCE
def question_terms(s: Sentence) -> float:
    """How many terms the question has."""
    return len(s.case.terms)


@EVIDENCE
def comparing(s: Sentence) -> float:
    """Whether the question sets two things side by side."""
    return s.case.yes_no + 2 * (not {"or", "both", "same", "common"}.isdisjoint(s.case.words))


@EVIDENCE.contrasted
def coverage(s: Sentence) -> float:
    """The share of the question that it has."""
    return s.case.share(s.terms)


@EVIDENCE.contrasted
def coverage_beyond_title(s: Sentence) -> float:
    """The same, without the words that name its passage."""
    return s.case.share(s.terms - s.title)


@EVIDENCE.contrasted
def only_here(s: Sentence) -> float:
    """The share of the question that no other sentence of the chain has."""
    return s.case.share({term for term in s.terms if s.case.counts[term] == 1})


@EVIDENCE.contrasted
def first_here(s: Sentence) -> float:
    """The share of the question that it is the first of its passage to have."""
    return s.case.share(
        s.terms.difference(s.title, *(earlier.terms for earlier in s.siblings[: min(s.index, 20)]))
    )


@EVIDENCE.contrasted
def word_pairs(s: Sentence) -> float:
    """How many of the question's pairs of terms it has."""
    return len(set(pairwise(s.case.terms)).intersection(pairwise(terms(s.text))))


@EVIDENCE.contrasted
def states_answer(s: Sentence) -> float:
    """Whether it has the answer."""
    return s.has_answer


@EVIDENCE.contrasted
def answer_in_context(s: Sentence) -> float:
    """The share of the question that it has, if it has the answer."""
    return s.case.share(s.terms - s.title) if s.has_answer else nan


@EVIDENCE
def answer_terms(s: Sentence) -> float:
    """How much of the answer it has."""
    wanted = set(terms(s.case.answer))
    return len(wanted & s.terms) / len(wanted) if wanted else nan


@EVIDENCE
def answer_stated_before(s: Sentence) -> float:
    """Whether an earlier sentence of its passage has the answer."""
    return any(other.passage is s.passage and other.index < s.index for other in s.case.first_to_answer)


@EVIDENCE
def answer_elsewhere(s: Sentence) -> float:
    """Whether another passage has the answer."""
    return any(other.passage is not s.passage for other in s.case.first_to_answer)


@EVIDENCE
def answer_is_title(s: Sentence) -> float:
    """How much of the answer is its passage's title."""
    wanted = set(terms(s.case.answer))
    return len(wanted & s.title) / len(wanted) if wanted else nan


@EVIDENCE
def title_asked(s: Sentence) -> float:
    """How much of its passage's title the question has."""
    return len(s.title.intersection(s.case.terms)) / len(s.title) if s.title else nan


@EVIDENCE
def names_own_title(s: Sentence) -> float:
    """How much of its passage's title it has."""
    return len(s.title & s.terms) / len(s.title) if s.title else nan


@EVIDENCE.contrasted
def names_other_passage(s: Sentence) -> float:
    """How much of another passage's title it has."""
    return s.share_of_other_title(s.terms)


@EVIDENCE.contrasted
def shares_with_other_passage(s: Sentence) -> float:
    """How many terms, besides the question's, it shares with the other passages."""
    return len(s.in_other_passages(s.terms.difference(s.case.terms, s.title)))


@EVIDENCE
def named_by_other_passage(s: Sentence) -> float:
    """Whether another passage names its passage."""
    return bool(s.title) and any(
        s.title <= other.terms for sentences in s.other_passages for other in sentences[:20]
    )


@EVIDENCE
def opens_with_pronoun(s: Sentence) -> float:
    """Whether it leans on an earlier sentence for its subject."""
    return not PRONOUNS.isdisjoint(words(s.text)[:1])


@EVIDENCE
def next_coverage(s: Sentence) -> float:
    """The share of the question in the sentence after it."""
    return s.case.share(s.siblings[s.index + 1].terms - s.title) if s.index + 1 < len(s.siblings) else nan


@EVIDENCE.contrasted
def gives_wanted_date(s: Sentence) -> float:
    """Whether it has a year, when the question is about time."""
    return nan if _TIME_WORDS.isdisjoint(s.case.words) else bool(re.search(r"\b\d{4}\b", s.text))


def evidence_rows(case: Case) -> Matrix:
    """A row for each sentence, contrasted with the others of its passage."""
    return np.vstack([EVIDENCE.matrix(sentences) for sentences in case.sentences])
