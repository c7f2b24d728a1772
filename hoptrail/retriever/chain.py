"""A chain of passages, and the candidates for its next hop."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from hoptrail.core.memo import cached_property
from hoptrail.core.passage import Passage
from hoptrail.core.text import WORD, term
from hoptrail.retriever.bridges import Bridge
from hoptrail.retriever.match import Match
from hoptrail.retriever.question import Mask, Question, union
from hoptrail.runtime.embedder import Vectors

_MIN_RARE_TERM_RARITY = 6.0


class Candidate:
    """A passage that might come next, with what ties it to the chain."""

    def __init__(self, chain: "Chain", match: Match, via: str, query: str) -> None:
        self.chain, self.match, self.via, self.query = chain, match, via, query
        self.question, self.profile = match.question, match.profile
        self.added: Mask = match.mask & chain.uncovered

        profile = match.profile
        self.link = chain.links.get(match.number)
        """The chain's best mention of this passage's title, or hyperlink to it."""
        self.shared = [
            bridge
            for bridge in chain.fresh_bridges
            if bridge.terms[-1] in profile.counts
            and (bridge.phrase in profile.text_phrase or bridge.phrase in profile.subject_phrase)
        ]
        """The chain's names that this passage has too, the most promising first."""
        self.mentioned = [
            earlier
            for earlier in chain.matches
            if earlier.profile.subject_terms and earlier.profile.subject_phrase in profile.text_phrase
        ]
        """The chain's passages whose subject this one names."""
        self.similarity = math.nan
        """Its cosine with the chain's `dense_query`, filled in for many at once after the first hop."""
        self.rare_overlap = sorted(
            chain.rare_terms[t] for t in chain.rare_terms.keys() & profile.counts.keys()
        )

    @property
    def tied(self) -> bool:
        """Whether anything but the question's words connects it to the chain or the question."""
        return bool(self.link or self.shared or self.mentioned or self.match.named)

    @property
    def tie(self) -> tuple[str, int] | None:
        """The name that leads here from the chain, and the place in it of the passage that has that name."""
        earlier = self.chain.matches
        if self.mentioned and not self.link:
            return " ".join(self.mentioned[0].profile.subject_words), earlier.index(self.mentioned[0])
        if bridge := self.link or next(iter(self.shared), None):
            return bridge.text, next(at for at, match in enumerate(earlier) if bridge in match.bridges)
        return None


@dataclass(frozen=True, slots=True, eq=False)
class Step:
    candidate: Candidate
    probability: float
    """The step model's estimate that the question needs this passage, if it needs those before it."""
    rival: float
    """The same estimate for the best other candidate."""


@dataclass(frozen=True, eq=False)
class Chain:
    question: Question
    steps: tuple[Step, ...] = ()

    def extended(self, step: Step) -> "Chain":
        return Chain(self.question, (*self.steps, step))

    def __len__(self) -> int:
        return len(self.steps)

    @cached_property
    def matches(self) -> Sequence[Match]:
        return [step.candidate.match for step in self.steps]

    @property
    def passages(self) -> list[Passage]:
        return [match.passage for match in self.matches]

    @cached_property
    def numbers(self) -> frozenset[int]:
        return frozenset(match.number for match in self.matches)

    @cached_property
    def probability(self) -> float:
        """The chance that the question needs every passage of the chain."""
        return math.prod((step.probability for step in self.steps), start=1.0)

    @cached_property
    def uncovered(self) -> Mask:
        return self.question.everything & ~union(match.mask for match in self.matches)

    @cached_property
    def subjects(self) -> Mask:
        """The question's terms that name a passage of the chain."""
        return union(m.subject | (m.named.mask if m.named else 0) for m in self.matches)

    @cached_property
    def unexplained(self) -> Mask:
        """The terms outside each passage's subject and best sentence: a stray word covers nothing."""
        best = (max(match.sentences, key=self.question.share) for match in self.matches)
        return self.question.everything & ~(union(best) | self.subjects)

    @cached_property
    def remainder(self) -> Mask:
        """What the next hop searches for."""
        return self.unexplained or self.question.everything & ~self.subjects

    @cached_property
    def dense_query(self) -> str:
        return " ".join(
            [*(bridge.text for bridge in self.fresh_bridges[:2]), self.question.wording(self.remainder)]
        )

    @cached_property
    def likeness(self) -> Vectors:
        return reduce(np.maximum, (match.likeness for match in self.matches), self.question.selected(0))

    @cached_property
    def bridges(self) -> list[Bridge]:
        """The bridges that the chain has not yet crossed, the most promising first."""
        found = (bridge for match in self.matches for bridge in match.bridges)
        crossed = {step.candidate.link.key for step in self.steps if step.candidate.link}
        return sorted((bridge for bridge in found if bridge.key not in crossed), key=lambda b: -b.promise)

    @cached_property
    def fresh_bridges(self) -> list[Bridge]:
        """Names that neither the question nor the chain's subjects already hold."""
        subjects = {t for match in self.matches for t in match.profile.subject_terms}
        fresh: dict[str, Bridge] = {}
        for bridge in self.bridges:
            if bridge.asked < 1 and bridge.terms and not subjects.issuperset(bridge.terms):
                fresh.setdefault(bridge.phrase, bridge)
        return list(fresh.values())

    @cached_property
    def links(self) -> dict[int, Bridge]:
        return {target: bridge for bridge in reversed(self.bridges) for target in bridge.targets}

    @cached_property
    def rare_terms(self) -> dict[str, float]:
        """The rarity of each rare term that the chain brings to the question."""
        rarity, asked = self.question.lexicon.rarity, self.question.bits
        texts = (match.passage.titled_text[: match.profile.spans[-1][1] + 200] for match in self.matches)
        rarities = {term(word): rarity(word) for text in texts for word in WORD.findall(text) if term(word)}
        return {
            t: value for t, value in rarities.items() if value >= _MIN_RARE_TERM_RARITY and t not in asked
        }

    @cached_property
    def wanted(self) -> Vectors:
        """Each term's share of what is unexplained."""
        question = self.question
        shares: Vectors = question.shares * question.selected(self.unexplained)
        shares /= question.share(self.unexplained) or 1
        return shares

    @cached_property
    def topic(self) -> Vectors:
        question = self.question
        return question.lexicon.embedder.topic(question.rows[question.places(self.unexplained)])
