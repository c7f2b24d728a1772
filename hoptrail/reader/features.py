"""The verifier's features of a candidate answer. One whose reader has not been asked is NaN."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import isnan, nan
from statistics import fmean

from hoptrail.core.dates import find_dates
from hoptrail.core.identifiers import identifiers
from hoptrail.core.names import name_spans
from hoptrail.core.passage import Passage
from hoptrail.core.quantities import NUMBER_WORDS
from hoptrail.core.settings import Preset
from hoptrail.core.subjects import held_terms, mentions, names, subject, token_f1
from hoptrail.core.text import WORD, term, terms, words
from hoptrail.question.answer_type import AnswerType
from hoptrail.question.operands import frame
from hoptrail.reader.candidates import AnswerCandidate
from hoptrail.reader.flan import FlanReader
from hoptrail.reader.readings import ChainReadings, Source
from hoptrail.reader.shaping import as_procedure, locality
from hoptrail.runtime.embedder import Vectors
from hoptrail.runtime.trees import Features

VERIFIER = Features[AnswerCandidate]()

_DOUBTFUL_CHAIN = 0.2


@VERIFIER
def answerability(c: AnswerCandidate) -> float:
    """The main reader's chance that the chain has an answer."""
    readings = c.chain.readings.get(Source.MAIN)
    return nan if not readings or readings[0].answerability is None else readings[0].answerability


@VERIFIER
def probability(c: AnswerCandidate) -> float:
    """The main reader's probability for its own answer, times that answer's overlap with this one."""
    return nan if isnan(answerability(c)) else _support(c, Source.MAIN)


@VERIFIER
def word_probability(c: AnswerCandidate) -> float:
    """The same for each word, as a long answer is improbable however sure the reader is."""
    return float(probability(c) ** (1 / max(1, len(words(c.text)))))


@VERIFIER
def main_agreement(c: AnswerCandidate) -> float:
    """Its overlap with the main reader's answer."""
    readings = c.chain.readings.get(Source.MAIN)
    return token_f1(c.text, readings[0].text or "") if readings else nan


@VERIFIER.contrasted
def span_support(c: AnswerCandidate) -> float:
    """Its expected overlap with the extractor's answer from the chain."""
    return _support(c, Source.SPAN)


@VERIFIER
def last_hop_span_support(c: AnswerCandidate) -> float:
    """Its expected overlap with the extractor's answer to the last sub-question."""
    return _support(c, Source.LAST_HOP_SPAN)


@VERIFIER.contrasted
def mean_support(c: AnswerCandidate) -> float:
    """Its mean expected overlap with the answers of all who were asked. The main reader counts twice."""
    sources = [source for source in (Source.MAIN, *c.chain.readings) if source in c.chain.readings]
    return nan if isnan(answerability(c)) else fmean(_support(c, source) for source in sources)


@VERIFIER
def earlier_agreement(c: AnswerCandidate) -> float:
    """Its overlap with the main reader's answers from the likelier chains."""
    earlier = (r for chain in c.chain.earlier for r in chain.readings.get(Source.MAIN, ()))
    return max((token_f1(c.text, reading.text or "") for reading in earlier), default=nan)


@VERIFIER
def earlier_rival(c: AnswerCandidate) -> float:
    """The retriever's confidence in a likelier chain from which the main reader gave another answer."""
    earlier = [(chain, r) for chain in c.chain.earlier for r in chain.readings.get(Source.MAIN, ())]
    rivals = (chain.trail.confidence * (1 - token_f1(c.text, r.text)) for chain, r in earlier if r.text)
    return max(rivals, default=0)


@VERIFIER
def span_margin(c: AnswerCandidate) -> float:
    """The extractor's greater log-odds of an answer, to the question or to the last sub-question."""
    return max(c.chain.margins.values(), default=nan)


@VERIFIER
def last_hop_margin(c: AnswerCandidate) -> float:
    """The extractor's log-odds that the last passage answers the last sub-question."""
    return c.chain.margins.get(Source.LAST_HOP_SPAN, nan)


@VERIFIER
def unfounded_step(c: AnswerCandidate) -> float:
    """Whether it is from a later passage, which a step reached by giving a role to the wrong person."""
    return c.home[0] is not c.chain.passages[0] and c.chain.has_unfounded_step


@VERIFIER
def stray_passage(c: AnswerCandidate) -> float:
    """Whether it is from a later passage that no name leads to, in a doubtful chain."""
    is_later = c.home[0] is not c.chain.passages[0]
    return is_later and bridged(c) == 0 and c.chain.trail.confidence < _DOUBTFUL_CHAIN


@VERIFIER
def computed_margin(c: AnswerCandidate) -> float:
    """The extractor's least log-odds for the values of a computation over passages."""
    return c.core.confidence if Source.COMPUTED in c.chain.readings and not c.core.working else nan


@VERIFIER
def fit_of_cells(c: AnswerCandidate) -> float:
    """How well the cells of a computation over rows account for the question."""
    return c.core.confidence if c.core.working else nan


@VERIFIER
def large_reader(c: AnswerCandidate) -> float:
    """Whether the main reader is any other than the `fast` preset's."""
    main = c.chain.readers.main
    return not isinstance(main, FlanReader) or main.preset is not Preset.FAST


@VERIFIER
def chain_confidence(c: AnswerCandidate) -> float:
    """The retriever's chance that the chain is exactly right."""
    return c.chain.trail.confidence


@VERIFIER
def weakest_passage(c: AnswerCandidate) -> float:
    """The least of the passages' chances of being needed."""
    return c.chain.trail.weakest


@VERIFIER
def any_chain(c: AnswerCandidate) -> float:
    """The retriever's chance that one of the likeliest chains is right."""
    return nan if c.core.working else sum(trail.confidence for trail in c.chain.found.trails)


@VERIFIER
def named_passages(c: AnswerCandidate) -> float:
    """How many of the passages the question names."""
    if c.core.working:
        return nan
    return sum(_is_named(passage, c.chain.question.text) for passage in c.chain.passages)


@VERIFIER
def least_named(c: AnswerCandidate) -> float:
    """The least share of a passage's subject that the question or another passage has."""
    return min(_named_shares(c.chain), default=nan)


@VERIFIER
def mean_named(c: AnswerCandidate) -> float:
    """The mean of those shares."""
    return fmean(_named_shares(c.chain) or [nan])


@VERIFIER
def linked_passages(c: AnswerCandidate) -> float:
    """How many of the passages another one names, of those that the question does not."""
    if len(c.chain.passages) == 1 or c.core.working:
        return nan
    unasked = (p for p in c.chain.passages if not _is_named(p, c.chain.question.text))
    return sum(any(_is_named(p, other.text) for other in c.chain.passages if other is not p) for p in unasked)


@VERIFIER
def operands_found(c: AnswerCandidate) -> float:
    """The share of the things that a question sets side by side which have a passage of their own."""
    question = c.chain.question
    sides = frame(question.text, c.chain.passages).sides if question.is_side_by_side else ()
    return fmean(side.own for side in sides) if sides[1:] and not c.core.working else nan


@VERIFIER
def bridged(c: AnswerCandidate) -> float:
    """The share of the chain's hops that a name leads across."""
    is_sequence = c.chain.passages[1:] and not c.chain.question.is_side_by_side and not c.core.working
    return len(c.chain.decomposition.bridges) / (len(c.chain.passages) - 1) if is_sequence else nan


@VERIFIER
def chain_rank(c: AnswerCandidate) -> float:
    """How many chains were read before."""
    return len(c.chain.earlier)


@VERIFIER
def hops(c: AnswerCandidate) -> float:
    """The chain's length."""
    return len(c.chain.passages)


@VERIFIER
def unexplained(c: AnswerCandidate) -> float:
    """The share of the question outside each passage's subject and best sentence."""
    return c.chain.trail.unexplained


@VERIFIER
def missing_share(c: AnswerCandidate) -> float:
    """The share of the question, by idf, for which the chain has no word or synonym."""
    return sum(_missing(c.chain, _chain_text(c)).values()) / (sum(c.chain.found.idf.values()) or 1)


@VERIFIER
def missing_from_sentence(c: AnswerCandidate) -> float:
    """The same share, for the answer's sentence and the other passages."""
    others = (passage.titled_text for passage in c.chain.passages if passage is not c.home[0])
    return sum(_missing(c.chain, " ".join([c.sentence, *others])).values()) / (
        sum(c.chain.found.idf.values()) or 1
    )


@VERIFIER
def missing_everywhere(c: AnswerCandidate) -> float:
    """The greatest idf of a word that all of the likeliest chains lack."""
    read = " ".join(passage.titled_text for trail in c.chain.found.trails for passage in trail.passages)
    return max(_missing(c.chain, read).values(), default=0)


@VERIFIER
def rarest_missing(c: AnswerCandidate) -> float:
    """The greatest idf of a word that the chain lacks."""
    return max(_missing(c.chain, _chain_text(c)).values(), default=0)


@VERIFIER
def missing_name(c: AnswerCandidate) -> float:
    """The summed idf of the names and numbers that the chain lacks."""
    later = WORD.findall(c.chain.question.text)[1:]
    return sum(
        c.chain.found.idf[w] for w in _missing(c.chain, _chain_text(c)) if w in later and not w.islower()
    )


@VERIFIER
def broken_names(c: AnswerCandidate) -> float:
    """How many of the question's longer names the chain lacks as they are written."""
    question, text = c.chain.question.text, _chain_text(c)
    written = (question[start:end] for start, end in name_spans(question))
    return sum(" " in name and not any(mentions(name, text)) for name in written)


@VERIFIER
def other_modifier(c: AnswerCandidate) -> float:
    """The idf of a missing word in whose place the sentence has another: "annual leave" for "sick leave"."""
    missing = _missing(c.chain, _chain_text(c))
    fresh = set(terms(c.sentence)) - c.chain.question.terms - c.terms
    modified = {term(head) for word, head in pairwise(WORD.findall(c.sentence)) if term(word) in fresh} - {""}
    asked = pairwise(WORD.findall(c.chain.question.text))
    return max((missing.get(word, 0) for word, head in asked if term(head) in modified), default=0)


@VERIFIER
def offers_options(c: AnswerCandidate) -> float:
    """Whether the question offers options, between which Flan-T5 often refuses to choose."""
    return c.chain.question.answer_type is AnswerType.OPTION


@VERIFIER
def question_terms(c: AnswerCandidate) -> float:
    """How many terms the question has."""
    return len(c.chain.question.terms)


@VERIFIER
def is_open(c: AnswerCandidate) -> float:
    """Whether the question asks for a reason or a way (2), for anything (1), or for one type of thing (0)."""
    return 2 if c.chain.question.is_open else c.chain.question.answer_type is AnswerType.ANYTHING


@VERIFIER
def is_procedure(c: AnswerCandidate) -> float:
    """Whether it gives a how-to question steps or a command."""
    return c.chain.question.is_how_to and as_procedure(c.core, *c.home) is not None


@VERIFIER
def names_calculation(c: AnswerCandidate) -> float:
    """Whether the question has a word such as "average"."""
    return c.chain.question.names_calculation


@VERIFIER
def wants_several(c: AnswerCandidate) -> float:
    """Whether the question is plural."""
    return c.chain.question.wants_several


@VERIFIER
def is_yes_or_no(c: AnswerCandidate) -> float:
    """Whether it is a yes (2), a no (1) or neither (0). Silence is more often taken for a no."""
    return {"yes": 2, "no": 1}.get(c.text, 0)


@VERIFIER
def silent_no(c: AnswerCandidate) -> float:
    """Whether it is a no, from a reader that found it likelier that the chain does not say."""
    return c.text == "no" and answerability(c) < 0.5


@VERIFIER
def from_row(c: AnswerCandidate) -> float:
    """Whether its passage is a row of a table."""
    return c.home[0].row is not None


@VERIFIER
def ungrounded(c: AnswerCandidate) -> float:
    """The share of its words that are in neither the passages nor the question."""
    if c.core.kind == "yes_no" or Source.COMPUTED in c.chain.readings:
        return 0
    said, held = _in_digits(words(c.text)), _in_digits(words(f"{_chain_text(c)} {c.chain.question.text}"))
    return len(said - held) / len(said) if said else c.core.kind != "span"


@VERIFIER
def specific_words(c: AnswerCandidate) -> float:
    """The share of its words with a capital or a digit. A reader that lacks the answer is often vague."""
    said = list(filter(term, WORD.findall(c.text)))
    return fmean(not word.islower() for word in said) if said and c.core.kind != "yes_no" else nan


@VERIFIER
def fits_answer_type(c: AnswerCandidate) -> float:
    """Whether it is the type of thing that is asked for."""
    match c.chain.question.answer_type:
        case AnswerType.YES_OR_NO:
            return c.text in ("yes", "no")
        case AnswerType.OPTION:
            return _share_in_question(c) >= 0.5
        case AnswerType.DATE | AnswerType.NUMBER:
            return bool(re.search(r"\d", c.text)) or not NUMBER_WORDS.keys().isdisjoint(words(c.text))
        case AnswerType.PERSON | AnswerType.PLACE:
            return not any(date.span == (0, len(c.text)) for date in find_dates(c.text))
    return c.text not in ("yes", "no")


@VERIFIER
def echoes_question(c: AnswerCandidate) -> float:
    """How much of it the question has, unless it is an option or a new identifier: "~/.npm" is not "npm"."""
    is_new = not set(identifiers(c.text)) <= set(identifiers(c.chain.question.text))
    return 0 if is_new or c.chain.question.is_side_by_side else _share_in_question(c)


@VERIFIER
def is_step_answer(c: AnswerCandidate) -> float:
    """Its overlap with the answer to an earlier sub-question, which the question asks past."""
    parts = c.chain.decomposition
    return max((token_f1(c.text, step.answer) for step in parts.steps if parts.asks_more), default=nan)


@VERIFIER
def left_to_ask(c: AnswerCandidate) -> float:
    """How many of the question's own terms the last sub-question keeps."""
    parts = c.chain.decomposition
    return len(c.chain.question.terms.intersection(terms(parts.rest))) if parts.steps else nan


@VERIFIER
def stops_short(c: AnswerCandidate) -> float:
    """Whether the last passage lacks it, though the steps leave something to ask of that passage."""
    parts = c.chain.decomposition
    return not c.terms <= held_terms(c.chain.passages[-1:]) if parts.steps and parts.asks_more else nan


@VERIFIER
def is_bare_year(c: AnswerCandidate) -> float:
    """Whether it is only a year, where a date is asked for."""
    return (c.reading.text or "").isdigit() if c.chain.question.wants_whole_date else nan


@VERIFIER
def has_region(c: AnswerCandidate) -> float:
    """Whether it is a place with its region (2), a place cut from its region (0) or any other place (1)."""
    if c.chain.question.answer_type is not AnswerType.PLACE:
        return nan
    return 0 if c.reading.text == locality(c.text) else 1 + bool(locality(c.text))


@VERIFIER
def is_subject(c: AnswerCandidate) -> float:
    """Its overlap with a passage's subject."""
    return max(token_f1(c.text, subject(passage)) for passage in c.chain.passages)


@VERIFIER
def place_in_chain(c: AnswerCandidate) -> float:
    """Whether only earlier passages have it (0), those and the last (1), or only the last (2)."""
    *earlier, last = [bool(c.terms) and c.terms <= held_terms([passage]) for passage in c.chain.passages]
    return nan if not earlier or not (last or any(earlier)) else last + (last and not any(earlier))


@VERIFIER.contrasted
def length(c: AnswerCandidate) -> float:
    """How many words a user would be given."""
    return len(words(c.reading.text or ""))


def _support(c: AnswerCandidate, source: Source) -> float:
    if source not in c.chain.readings:
        return nan
    return sum(reading.confidence * _overlap(c, reading.text or "") for reading in c.chain.readings[source])


def _overlap(c: AnswerCandidate, said: str) -> float:
    """A sentence or a procedure agrees with any of its parts."""
    return 1 if c.is_sentence and said and said in (c.reading.text or "") else token_f1(c.text, said)


def _is_named(passage: Passage, text: str) -> bool:
    return any(any(mentions(name, text)) for name in names(passage))


@lru_cache(8)
def _named_shares(chain: ChainReadings) -> list[float]:
    shares = []
    for passage in chain.passages if chain.passages[1:] and not any(p.row for p in chain.passages) else ():
        known = chain.question.terms | held_terms(other for other in chain.passages if other is not passage)
        named = set(terms(subject(passage)))
        shares.append(len(named & known) / len(named) if named else 1)
    return shares


def _share_in_question(c: AnswerCandidate) -> float:
    return len(c.terms & c.chain.question.terms) / len(c.terms) if c.terms else 0


def _chain_text(c: AnswerCandidate) -> str:
    return " ".join(passage.titled_text for passage in c.chain.passages)


def _in_digits(said: Iterable[str]) -> set[str]:
    """A generator writes "4 months" for "four months"."""
    return {str(NUMBER_WORDS[word]) if word in NUMBER_WORDS else term(word) for word in said} - {""}


@lru_cache(32)
def _missing(chain: ChainReadings, text: str) -> dict[str, float]:
    """Return the idf of each word of the question that a text lacks, less what a synonym covers."""
    embedder, held = chain.readers.embedder, set(terms(text))

    def vectors(some: Sequence[str]) -> Vectors:
        return embedder.word_vectors[[embedder.row(word) for word in some]]

    lacking = [word for word in chain.found.idf if term(word) not in held]
    cosines = (vectors(lacking) @ vectors(WORD.findall(text)).T).max(axis=1, initial=0)
    return {
        word: chain.found.idf[word] * (1 - float(cosine))
        for word, cosine in zip(lacking, cosines, strict=True)
    }
