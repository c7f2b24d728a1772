"""The state of the search for one question."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from hoptrail.core.memo import cached_property
from hoptrail.retriever.chain import Chain
from hoptrail.retriever.match import Match
from hoptrail.retriever.question import Question

# Chosen on HotpotQA's tuning questions and held-out MuSiQue training ones: more work gains no recall.
_WIDTH, _KEPT_PER_HOP = 4, 12
_NEGLIGIBLE, _NEGLIGIBLE_SHARE_OF_BEST, _LONG_SHOT_SHARE_OF_BEST = 1e-3, 0.08, 0.35
_REVIEWED_BELOW = 0.8


@dataclass(frozen=True)
class Beam:
    levels: tuple[Sequence[Chain], ...]
    """The best chains of each length, starting with the empty one."""
    seen: Mapping[Match, Chain] = field(default_factory=dict)
    """For every candidate, the best chain that ends in it."""
    other_orders: Mapping[frozenset[int], float] = field(default_factory=dict)
    """For a kept set of passages, the probability of its second-best order."""
    next_steps: Mapping[Chain, float] = field(default_factory=dict)
    """For a chain that has been extended, the probability of its best next step."""
    complete: Mapping[Chain, float] = field(default_factory=dict)
    """The chain model's estimate that a chain is exactly what the question needs."""
    shifts: Mapping[Match, float] = field(default_factory=dict)
    """What a review adds to a passage's log-odds."""

    @classmethod
    def start(cls, question: Question) -> "Beam":
        return cls(([Chain(question)],))

    @property
    def hops(self) -> int:
        return len(self.levels) - 1

    def of_length(self, length: int) -> Sequence[Chain]:
        return self.levels[length] if length <= self.hops else ()

    def likeliest(self, length: int) -> list[Chain]:
        return sorted(self.of_length(length), key=lambda chain: -chain.probability)

    @cached_property
    def open(self) -> Sequence[Chain]:
        """The longest chains that may be right and yet unfinished."""
        prospects, floor = self._prospects, _NEGLIGIBLE_SHARE_OF_BEST * self._best_prospect
        ranked = sorted(prospects, key=lambda chain: -prospects[chain])[:_WIDTH]
        promising = [chain for chain in ranked if prospects[chain] >= max(floor, _NEGLIGIBLE)]
        # One passage is judged complete far too readily until it is known how well it could go on.
        return promising or (self.likeliest(self.hops)[:1] if self.hops <= 1 else [])

    def is_long_shot(self, chain: Chain) -> bool:
        """Whether an open chain is so far behind the best that a brief search will do."""
        return self._prospects[chain] < _LONG_SHOT_SHARE_OF_BEST * self._best_prospect

    @property
    def settled(self) -> bool:
        return not self.open

    @property
    def needs_review(self) -> bool:
        return bool(self.complete) and self.confidence < _REVIEWED_BELOW

    @cached_property
    def one_hop_share(self) -> float:
        """The share of the judged chains' probability that is on those of one passage."""
        singles = sum(chance for chain, chance in self.complete.items() if len(chain) == 1)
        return singles / sum(self.complete.values())

    @property
    def is_one_hop(self) -> bool:
        return self.one_hop_share > 0.5

    @cached_property
    def best(self) -> Chain:
        return max(self.posterior, key=self.posterior.__getitem__, default=self.levels[0][0])

    @property
    def confidence(self) -> float:
        """The chance that the best chain is exactly what the question needs."""
        return self.posterior.get(self.best, 0.0)

    def extended(self, length: int, longer: Iterable[Chain]) -> "Beam":
        """Add the best of some chains of one length, each set of passages in its best order."""
        level = {chain.numbers: chain for chain in self.of_length(length)}
        room = len(level) + _KEPT_PER_HOP
        seen, other_orders, next_steps = dict(self.seen), dict(self.other_orders), dict(self.next_steps)
        for chain in sorted(longer, key=lambda chain: -chain.probability):
            step, match = chain.steps[-1], chain.matches[-1]
            if match not in seen or chain.probability > seen[match].probability:
                seen[match] = chain
            next_steps.setdefault(step.candidate.chain, step.probability)
            if (kept := level.get(chain.numbers)) is None:
                if len(level) < room:
                    level[chain.numbers] = chain
            elif kept.matches != chain.matches:
                other_orders.setdefault(chain.numbers, chain.probability)
        levels = (*self.levels[:length], list(level.values()), *self.levels[length + 1 :])
        return replace(self, levels=levels, seen=seen, other_orders=other_orders, next_steps=next_steps)

    def judged(self, complete: Mapping[Chain, float]) -> "Beam":
        return replace(self, complete={**self.complete, **complete})

    def reviewed(self, shifts: Mapping[Match, float]) -> "Beam":
        return replace(self, shifts=shifts)

    @cached_property
    def ranking(self) -> list[tuple[Match, float]]:
        """Every passage seen, best first, with the chance that the question needs it."""
        total = sum(self.complete.values())
        held: dict[Match, float] = defaultdict(float)
        for chain, probability in self.complete.items():
            for match in chain.matches:
                held[match] += probability / max(1.0, total)
        # What the judged chains leave unclaimed goes by the steps alone.
        unclaimed = max(0.02, 1 - total)
        scores = {
            match: min(1.0, held[match] + unclaimed * chain.probability) for match, chain in self.seen.items()
        }
        scores |= {
            match: 1 / (1 + math.exp(-log_odds(scores[match]) - by)) for match, by in self.shifts.items()
        }
        return sorted(scores.items(), key=lambda entry: (-entry[1], entry[0].number))

    @cached_property
    def _prospects(self) -> Mapping[Chain, float]:
        return {chain: chain.probability - self.complete.get(chain, 0) for chain in self.levels[-1]}

    @cached_property
    def _best_prospect(self) -> float:
        return max([*self._prospects.values(), *self.complete.values()], default=0)

    @cached_property
    def posterior(self) -> Mapping[Chain, float]:
        """`complete`, with each chain's odds moved by what a review says of its passages."""
        weights = {
            chain: probability * math.exp(sum(self.shifts.get(match, 0) for match in chain.matches))
            for chain, probability in self.complete.items()
        }
        total = sum(weights.values()) + max(0.0, 1 - sum(self.complete.values()))
        return {chain: weight / total for chain, weight in weights.items()}


def log_odds(probability: float) -> float:
    return math.log((probability + 1e-6) / (1 - probability + 1e-6))
