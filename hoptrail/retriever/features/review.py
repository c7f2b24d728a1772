"""Features of a doubtful passage, for correcting the cheap models' estimate of it."""

from math import nan

from hoptrail.retriever.doubts import Doubt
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


@REVIEW.contrasted
def similarity(d: Doubt) -> float:
    """Its cosine with the question by the index's transformer."""
    return d.candidate.match.similarity


@REVIEW
def is_row(d: Doubt) -> float:
    """Whether it is a row of a table, which the cross-encoder was not taught to read."""
    return d.candidate.match.passage.row is not None


@REVIEW
def one_passage(d: Doubt) -> float:
    """The share of the judged chains' probability that is on those of one passage."""
    return d.beam.one_hop_share
