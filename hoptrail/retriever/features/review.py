"""Features of a doubtful passage, for correcting the cheap models' estimate of it."""

from math import nan

from hoptrail.core.text import terms
from hoptrail.retriever.doubts import Doubt
from hoptrail.retriever.match import Match
from hoptrail.retriever.profile import phrase
from hoptrail.runtime.trees import Features

REVIEW = Features[Doubt]()


@REVIEW
def prior(d: Doubt) -> float:
    """The cheap models' estimate."""
    return d.prior


@REVIEW
def best_chain(d: Doubt) -> float:
    """Their confidence in the best chain."""
    return d.beam.complete[d.beam.best]


@REVIEW
def best_chain_hops(d: Doubt) -> float:
    """That chain's length, up to three."""
    return min(3, len(d.beam.best))


@REVIEW
def in_best_chain(d: Doubt) -> float:
    """Whether that chain has it."""
    return d.candidate.match in d.beam.best.matches


@REVIEW
def hop(d: Doubt) -> float:
    """How many passages, up to two, come before it."""
    return min(2, len(d.candidate.chain))


@REVIEW
def tie(d: Doubt) -> float:
    """Whether the question names it (3), the chain links to it (2), or they share a name (1)."""
    return 3 if d.candidate.match.named else 2 if d.candidate.link else bool(d.candidate.shared)


@REVIEW.contrasted
def relevance(d: Doubt) -> float:
    """The cross-encoder's score for it and the question at its hop."""
    return d.relevance


@REVIEW.contrasted
def later_relevance(d: Doubt) -> float:
    """The same, among passages that would be a later hop."""
    return d.relevance if d.candidate.chain.steps else nan


@REVIEW.contrasted
def plausible_relevance(d: Doubt) -> float:
    """The same, among passages that had a fair chance."""
    return d.relevance if d.prior > 0.1 else nan


@REVIEW
def reader_confidence(d: Doubt) -> float:
    """How sure the reader is of its answer from the best chain."""
    return d.reading.confidence if d.reading else nan


@REVIEW
def reader_found_span(d: Doubt) -> float:
    """Whether that answer is in the chain's words."""
    return d.reading.kind == "span" if d.reading else nan


@REVIEW
def has_reading(d: Doubt) -> float:
    """Whether the passage has the reader's answer."""
    return _states(d.candidate.match, d) if d.reading else nan


@REVIEW
def is_about_reading(d: Doubt) -> float:
    """Whether the reader's answer is its subject."""
    return _answer(d) in d.candidate.profile.subject_phrase if d.reading else nan


@REVIEW
def reading_came_earlier(d: Doubt) -> float:
    """Whether a passage before it already has the reader's answer."""
    return any(_states(match, d) for match in d.candidate.chain.matches) if d.reading else nan


@REVIEW
def reading_ends_best_chain(d: Doubt) -> float:
    """Whether the best chain's last passage is the first to have the reader's answer."""
    stating = [_states(match, d) for match in d.beam.best.matches]
    return stating[-1] and not any(stating[:-1]) if d.reading else nan


def _answer(d: Doubt) -> str:
    return phrase(terms(d.reading.text or "" if d.reading else "") or ["?"])


def _states(match: Match, d: Doubt) -> bool:
    return _answer(d) in match.profile.text_phrase
