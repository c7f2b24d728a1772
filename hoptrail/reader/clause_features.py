"""Features of a clause, for judging whether a reader needs it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import nan

import numpy as np

from hoptrail.core.memo import cached_property
from hoptrail.core.passage import Passage, Span
from hoptrail.core.text import WORD, YEAR, term, terms
from hoptrail.evidence.features import EVIDENCE, Case, Sentence, evidence_rows
from hoptrail.question.analysis import analyze
from hoptrail.reader.clauses import clause_spans, is_aside
from hoptrail.runtime.embedder import Embedder, Vectors
from hoptrail.runtime.trees import Features, Matrix

_OF_LIFE = re.compile(r"\b(?:born|birth\w*|die[ds]?|death|old\w*|young\w*|age|live[ds]?)\b", re.IGNORECASE)
_OF_NAMES = re.compile(r"\b(?:name[ds]?|known|called|stands?|abbreviat\w+|acronym|means?)\b", re.IGNORECASE)


class Draft:
    """A chain in clauses, and the question that it is to be read for."""

    def __init__(self, question: str, passages: Sequence[Passage], embedder: Embedder) -> None:
        self.case, self.embedder = Case(question, passages, None), embedder
        self.wanted, self.focus = analyze(question).answer_type, analyze(question).focus
        self.of_life, self.of_names = bool(_OF_LIFE.search(question)), bool(_OF_NAMES.search(question))
        self.closing = list(filter(term, WORD.findall(question)))[-2:]
        self.parts = {
            sentence: [Clause(self, sentence, *placed) for placed in enumerate(clause_spans(sentence.text))]
            for sentence in self.case.all
        }
        self.clauses = [clause for clauses in self.parts.values() for clause in clauses]

    def vectors(self, words: Sequence[str]) -> Vectors:
        return self.embedder.word_vectors[list(map(self.embedder.row, words))]


@dataclass(frozen=True, eq=False)
class Clause:
    draft: Draft
    sentence: Sentence
    index: int
    span: Span

    @cached_property
    def text(self) -> str:
        return self.sentence.text[slice(*self.span)]

    @cached_property
    def words(self) -> list[str]:
        return WORD.findall(self.text)

    @cached_property
    def terms(self) -> set[str]:
        return set(terms(self.text))

    @cached_property
    def fresh_words(self) -> list[str]:
        """Those that the question lacks, as an answer's mostly are."""
        return [word for word in self.words if term(word) and term(word) not in self.draft.case.weights]

    @property
    def siblings(self) -> list["Clause"]:
        return self.draft.parts[self.sentence]

    def likeness(self, asked: Sequence[str], own: Sequence[str]) -> float:
        return float((self.draft.vectors(asked) @ self.draft.vectors(own).T).max(initial=0))


CLAUSE = Features[Clause]()


@CLAUSE
def wanted_sort(c: Clause) -> float:
    """What sort of answer is asked for."""
    return c.draft.wanted


@CLAUSE
def asks_of_life(c: Clause) -> float:
    """Whether the question is about a birth, a death or an age."""
    return c.draft.of_life


@CLAUSE
def asks_of_names(c: Clause) -> float:
    """Whether it is about what something is called."""
    return c.draft.of_names


@CLAUSE
def chain_passages(c: Clause) -> float:
    """The chain's length."""
    return len(c.draft.case.passages)


@CLAUSE
def aside(c: Clause) -> float:
    """Whether it is in brackets."""
    return is_aside(c.text)


@CLAUSE
def clauses_before(c: Clause) -> float:
    """How many of its sentence stand before it, asides apart."""
    return sum(not is_aside(other.text) for other in c.siblings[: min(c.index, 20)])


@CLAUSE
def clauses_after(c: Clause) -> float:
    """How many stand after it."""
    return len(c.siblings) - c.index - 1


@CLAUSE
def clause_words(c: Clause) -> float:
    """How many words it has."""
    return len(c.words)


@CLAUSE
def defines(c: Clause) -> float:
    """Whether it says what something is."""
    return bool(re.search(r"\b(?:is|was|are|were) (?:an?|the)\b", c.text))


@CLAUSE
def foreign_share(c: Clause) -> float:
    """How much of it is outside ASCII, as a pronunciation is."""
    return 1 - len(c.text.encode("ascii", "ignore")) / len(c.text)


@CLAUSE.contrasted
def fresh_names(c: Clause) -> float:
    """How many capitalised words it has that the question lacks."""
    return sum(word[0].isupper() for word in c.fresh_words)


@CLAUSE.contrasted
def fresh_years(c: Clause) -> float:
    """How many such years."""
    return sum(bool(YEAR.fullmatch(word)) for word in c.fresh_words)


@CLAUSE.contrasted
def fresh_numbers(c: Clause) -> float:
    """How many other such numbers."""
    return sum(word[0].isdigit() and not YEAR.fullmatch(word) for word in c.fresh_words)


@CLAUSE
def tells_of_life(c: Clause) -> float:
    """Whether it speaks of a birth, a death or an age."""
    return bool(_OF_LIFE.search(c.text))


@CLAUSE
def tells_of_names(c: Clause) -> float:
    """Whether it speaks of what something is called."""
    return bool(_OF_NAMES.search(c.text))


@CLAUSE.contrasted
def clause_coverage(c: Clause) -> float:
    """The share of the question that it has, without the words that name its passage."""
    return c.draft.case.share(c.terms - c.sentence.title)


@CLAUSE
def clause_only_here(c: Clause) -> float:
    """The share of the question that it has, and no other sentence."""
    case = c.draft.case
    return case.share({t for t in c.terms if case.counts[t] == 1})


@CLAUSE
def coverage_before(c: Clause) -> float:
    """The share of the question in the clause before it."""
    return clause_coverage(c.siblings[c.index - 1]) if c.index else nan


@CLAUSE
def coverage_after(c: Clause) -> float:
    """The same in the clause after it."""
    return clause_coverage(c.siblings[c.index + 1]) if clauses_after(c) else nan


@CLAUSE.contrasted
def focus_echo(c: Clause) -> float:
    """How like the words that say what is asked for its nearest word is."""
    return c.likeness(c.draft.focus, c.words)


@CLAUSE
def focus_echo_before(c: Clause) -> float:
    """The same for the clause before it."""
    return focus_echo(c.siblings[c.index - 1]) if c.index else nan


@CLAUSE.contrasted
def focus_instance(c: Clause) -> float:
    """The same among the words that the question lacks, as "Ohio" is like "state"."""
    return c.likeness(c.draft.focus, c.fresh_words)


@CLAUSE.contrasted
def closing_echo(c: Clause) -> float:
    """How like the question's last words its nearest word is."""
    return c.likeness(c.draft.closing, c.words)


@CLAUSE
def holds_subject(c: Clause) -> float:
    """How much of its passage's title it has."""
    title = c.sentence.title
    return len(title & c.terms) / len(title) if title else nan


@CLAUSE
def holds_other_subject(c: Clause) -> float:
    """How much of another passage's title it has."""
    return c.sentence.share_of_other_title(c.terms)


@CLAUSE.contrasted
def fresh_elsewhere(c: Clause) -> float:
    """How many of its words that the question lacks are in another passage too."""
    return len(c.sentence.in_other_passages(set(map(term, c.fresh_words)) - c.sentence.title))


CLAUSE_NAMES = [*EVIDENCE.names, *CLAUSE.names]


def clause_rows(draft: Draft) -> Matrix:
    """A row for each clause, which begins with its sentence's."""
    repeats = [len(clauses) for clauses in draft.parts.values()]
    return np.hstack([evidence_rows(draft.case).repeat(repeats, axis=0), CLAUSE.matrix(draft.clauses)])
