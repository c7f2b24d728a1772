"""The distinct answers that a chain's readings offer, each in the form that the question needs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from hoptrail.core.answer import Reading
from hoptrail.core.memo import cached_property
from hoptrail.core.passage import Passage, Span
from hoptrail.core.text import term, terms, words
from hoptrail.question.answer_type import AnswerType
from hoptrail.reader.readings import ChainReadings, Source
from hoptrail.reader.shaping import (
    as_procedure,
    as_sentence,
    home_of,
    locality,
    with_its_list,
    with_whole_date,
)

_LEAST_PROBABILITY = 0.1
_ARTICLES = ("a", "an", "the")


@dataclass(frozen=True, eq=False)
class AnswerCandidate:
    chain: ChainReadings
    core: Reading
    """What a reader said."""
    reading: Reading
    """What a user would be given."""

    @property
    def text(self) -> str:
        return self.core.text or ""

    @property
    def is_sentence(self) -> bool:
        """Whether a user gets the sentence, or the steps, around what was said."""
        return self.chain.question.is_open and self.reading.text != self.text

    @cached_property
    def home(self) -> tuple[Passage, Span]:
        """The sentence that has the answer, or else the one that is nearest to the question."""
        return home_of(self.text, self.chain.question.terms, self.chain.passages)

    @cached_property
    def sentence(self) -> str:
        """That sentence under its heading."""
        passage, span = self.home
        return replace(passage, text=passage.text[slice(*span)]).titled_text

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))


def answer_candidates(chain: ChainReadings) -> list[AnswerCandidate]:
    shown: dict[tuple[str, ...], AnswerCandidate] = {}
    for core in _proposed(chain):
        for reading in _forms(core, chain):
            key = tuple(word for word in words(reading.text or "") if word not in _ARTICLES)
            shown.setdefault(key, AnswerCandidate(chain, core, reading))
    return list(shown.values())


def _proposed(chain: ChainReadings) -> Iterator[Reading]:
    """The extractor cannot say yes or no, and it is only a witness for a user's own reader."""
    is_witness = chain.question.answer_type is AnswerType.YES_OR_NO or chain.readers.has_own_reader
    for source, readings in chain.readings.items():
        if source in (Source.COMPUTED, Source.MAIN) or not is_witness:
            likely = [r for at, r in enumerate(readings) if not at or r.confidence >= _LEAST_PROBABILITY]
            yield from (reading for reading in likely if reading.text)


def _forms(core: Reading, chain: ChainReadings) -> Iterator[Reading]:
    yield _shaped(core, chain) if core.kind == "span" else core
    if chain.question.answer_type is AnswerType.PLACE and (place := locality(core.text or "")):
        yield replace(core, text=place)


def _shaped(core: Reading, chain: ChainReadings) -> Reading:
    question = chain.question
    passage, span = home_of(core.text or "", question.terms, chain.passages)
    if question.is_how_to and (procedure := as_procedure(core, passage, span)):
        return procedure
    if question.is_open and not passage.row:  # a row's sentence is all of its cells
        return as_sentence(core, passage, span)
    if question.wants_whole_date:
        return with_whole_date(core, chain.passages)
    # A chain singles one person out. So does a role that the list does not share: a father among parents.
    is_singled_out = chain.passages[1:] or (
        question.role and term(question.role) not in terms(passage.text[slice(*span)])
    )
    if question.wants_several or (question.answer_type is AnswerType.PERSON and not is_singled_out):
        return with_its_list(core, passage, span, question.terms)
    return core
