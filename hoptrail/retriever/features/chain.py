"""Features of a whole chain, for judging whether it is exactly what the question needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan

import numpy as np

from hoptrail.retriever.beam import Beam
from hoptrail.retriever.chain import Chain
from hoptrail.retriever.features import step
from hoptrail.retriever.features.progress import PROGRESS
from hoptrail.retriever.features.question import QUESTION
from hoptrail.retriever.question import union
from hoptrail.runtime.trees import Features, Matrix


@dataclass(frozen=True, slots=True)
class Contender:
    chain: Chain
    beam: Beam


CHAIN = Features[Contender]()


@CHAIN
def path_probability(c: Contender) -> float:
    """The product of its steps' probabilities."""
    return c.chain.probability


@CHAIN
def weakest_step(c: Contender) -> float:
    """The probability of its least likely step."""
    return min(s.probability for s in c.chain.steps)


@CHAIN
def first_step(c: Contender) -> float:
    """The probability of its first step."""
    return c.chain.steps[0].probability


@CHAIN
def last_step(c: Contender) -> float:
    """The probability of its last step."""
    return c.chain.steps[-1].probability


@CHAIN
def first_rival(c: Contender) -> float:
    """The probability of the best other first step."""
    return c.chain.steps[0].rival


@CHAIN
def last_rival(c: Contender) -> float:
    """The probability of the best other last step."""
    return c.chain.steps[-1].rival


@CHAIN
def last_margin(c: Contender) -> float:
    """Its last step's probability against that of the best other."""
    last = c.chain.steps[-1]
    return last.probability / (last.probability + last.rival)


@CHAIN
def path_against_peers(c: Contender) -> float:
    """Its share of the probability of all chains as long."""
    return c.chain.probability / sum(peer.probability for peer in c.beam.of_length(len(c.chain)))


@CHAIN
def best_peer(c: Contender) -> float:
    """The probability of the best other chain as long."""
    return max(
        (peer.probability for peer in c.beam.of_length(len(c.chain)) if peer is not c.chain), default=0
    )


@CHAIN
def path_against_shorter(c: Contender) -> float:
    """Its probability against that of the best chain one hop shorter."""
    return c.chain.probability / max((s.probability for s in c.beam.of_length(len(c.chain) - 1)), default=1)


@CHAIN
def other_order(c: Contender) -> float:
    """The probability of reaching the same passages in another order."""
    return c.beam.other_orders.get(c.chain.numbers, 0)


@CHAIN
def best_next_step(c: Contender) -> float:
    """The probability of its best next step, once that is known."""
    return c.beam.next_steps.get(c.chain, nan)


@CHAIN
def best_longer(c: Contender) -> float:
    """The probability of the best chain one hop longer, once that is known."""
    return max((longer.probability for longer in c.beam.of_length(len(c.chain) + 1)), default=nan)


@CHAIN
def least_contribution(c: Contender) -> float:
    """The least of the question that only one of its passages has."""
    masks = [match.mask for match in c.chain.matches]
    return min(
        c.chain.question.share(mask & ~union(masks[:at] + masks[at + 1 :])) for at, mask in enumerate(masks)
    )


@CHAIN
def loosest_tie(c: Contender) -> float:
    """How firmly its loosest later passage is tied to the question or to those before it."""
    later = (s.candidate for s in c.chain.steps[1:])
    return min(
        (max(step.link_promise(s), step.shared_promise(s) / 2, bool(s.match.named)) for s in later),
        default=nan,
    )


@CHAIN
def last_link(c: Contender) -> float:
    """The promise of the link to its last passage."""
    return step.link_promise(c.chain.steps[-1].candidate)


@CHAIN
def last_shared(c: Contender) -> float:
    """The promise of the best name that its last passage shares."""
    return step.shared_promise(c.chain.steps[-1].candidate)


@CHAIN
def last_added(c: Contender) -> float:
    """What its last passage added to the question's cover."""
    return step.soft_added(c.chain.steps[-1].candidate)


@CHAIN
def balanced_branches(c: Contender) -> float:
    """Passages reached by a link, less those that the question names: zero for two equal branches."""
    named = sum(bool(match.named) for match in c.chain.matches)
    return len(c.chain) - 2 * named if named > 1 else nan


CHAIN_NAMES = [*QUESTION.names, *PROGRESS.names, *CHAIN.names]


def chain_rows(chains: Sequence[Chain], beam: Beam) -> Matrix:
    """The chain model's input."""
    asked = np.tile(np.array(QUESTION.values(chains[0].question), dtype=np.float32), (len(chains), 1))
    return np.hstack(
        [asked, PROGRESS.matrix(chains), CHAIN.matrix(Contender(chain, beam) for chain in chains)]
    )
