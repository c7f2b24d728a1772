"""Features of a question and its chain, for judging whether the chain has the answer.

None comes from a generator, which answers as readily from memory.
"""

from math import nan

from hoptrail.core.subjects import held_terms, mentions, names, resemblance
from hoptrail.core.text import term, terms
from hoptrail.reader.asking import focus, is_side_by_side
from hoptrail.reader.hearing import Hearing
from hoptrail.runtime.trees import Features

GATE = Features[Hearing]()


@GATE
def chain_confidence(h: Hearing) -> float:
    """The loop's confidence in the chain."""
    return h.trail.confidence


@GATE
def any_chain(h: Hearing) -> float:
    """Its confidence that some chain is right."""
    return h.trail.any_chain


@GATE
def weakest_passage(h: Hearing) -> float:
    """The least of the passages' chances of being needed."""
    return h.trail.weakest


@GATE
def uncovered(h: Hearing) -> float:
    """The share of the question that the chain lacks."""
    return h.trail.uncovered


@GATE
def unexplained(h: Hearing) -> float:
    """The share outside each passage's subject and best sentence."""
    return h.trail.unexplained


@GATE
def missing_name(h: Hearing) -> float:
    """The rarity of the question's names that the chain lacks."""
    return h.trail.missing_name


@GATE
def hops(h: Hearing) -> float:
    """The chain's length."""
    return len(h.passages)


@GATE
def question_terms(h: Hearing) -> float:
    """How many terms the question has."""
    return len(terms(h.question))


@GATE
def side_by_side(h: Hearing) -> float:
    """Whether it asks for a yes or no, or offers options."""
    return is_side_by_side(h.question)


@GATE
def named_passages(h: Hearing) -> float:
    """How many of the passages the question names."""
    return sum(any(any(mentions(name, h.question)) for name in names(p)) for p in h.passages)


@GATE
def bridged(h: Hearing) -> float:
    """The share of the chain's hops that a name leads across."""
    return len(h.decomposition.bridges) / (len(h.passages) - 1) if h.passages[1:] else nan


@GATE
def focus_met(h: Hearing) -> float:
    """How much of what is asked for the chain has."""
    asked = set(map(term, focus(h.question)))
    held = held_terms(h.passages)
    return len(asked & held) / len(asked) if asked else nan


@GATE
def span_margin(h: Hearing) -> float:
    """The extractor's log-odds that the chain has an answer."""
    return h.spans.margin


@GATE
def step_margin(h: Hearing) -> float:
    """Its log-odds that the last passage answers the last sub-question."""
    return h.step_spans.margin if h.step_spans else nan


@GATE
def best_margin(h: Hearing) -> float:
    """The greater of the two."""
    return max(findings.margin for findings in (h.spans, h.step_spans) if findings)


@GATE
def span_probability(h: Hearing) -> float:
    """How far its best span stands out."""
    return h.spans.spans[0].probability if h.spans.spans else 0


@GATE
def span_in_question(h: Hearing) -> float:
    """How much of that span the question has."""
    said = set(terms(h.spans.spans[0].text)) if h.spans.spans else set()
    return len(said.intersection(terms(h.question))) / len(said) if said else nan


@GATE
def extractions_agree(h: Hearing) -> float:
    """How alike its answers to the question and to the last sub-question are."""
    if not (h.spans.spans and h.step_spans and h.step_spans.spans):
        return nan
    return resemblance(h.spans.spans[0].text, h.step_spans.spans[0].text)
