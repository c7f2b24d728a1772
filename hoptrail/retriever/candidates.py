"""Retrieval: the passages worth scoring as a chain's next hop."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, partial
from itertools import islice

from hoptrail.core.memo import cached_property
from hoptrail.core.text import term
from hoptrail.index.bm25 import Query, Terms
from hoptrail.retriever.chain import Candidate, Chain
from hoptrail.retriever.copies import Copies
from hoptrail.retriever.match import Match
from hoptrail.retriever.question import BM25_HITS, Mask, Question
from hoptrail.runtime.encoder import is_transformer


class Via(StrEnum):
    """How a passage was found. Where several searches find it, the first listed gets the credit."""

    TITLE = "title"
    LINK = "link"
    MENTION = "mention"
    NAME = "name"
    BACKLINK = "backlink"
    BM25 = "bm25"
    UNCOVERED = "uncovered"
    DENSE = "dense"
    ROW = "row"
    """No search: a row or an item that a computed answer rests on."""


@dataclass(frozen=True, slots=True)
class Found:
    via: Via
    query: str
    numbers: Sequence[int]


# How much each search may propose, set by the gold passages that it adds on training and tuning questions.
# The limits also keep a passage that thousands mention from flooding the beam.
_UNCOVERED_HITS, _DENSE_HITS, _FIRST_TRANSFORMER_HITS, _BACKLINK_HITS = 6, 4, 16, 4
_QUESTION_TITLES, _PASSAGES_PER_TITLE = 6, 3
_LINKS, _HITS_BY_NAME = 13, (8, 6, 5, 4, 3, 3, 2, 2, 2)
_BRIEF_LINKS, _BRIEF_HITS_BY_NAME = 4, (4, 3, 2)
_UNTIED_HITS_FOR_LATER_HOPS = 6
_TERMS_WITH_SYNONYMS, _SYNONYM_WEIGHT = 4, 0.5
_DEEPEST_SEARCH = 640

_PRECEDENCE = {via: place for place, via in enumerate(Via)}


class Retriever:
    """Proposes candidates for one question, and never runs a search twice."""

    def __init__(self, question: Question, sources: frozenset[Via] = frozenset(Via)) -> None:
        self._question, self._corpus, self._sources = question, question.lexicon.corpus, sources
        self._copies = Copies()
        self._search: Callable[[Query, int], list[int]] = cache(self._search_terms)
        self._nearest = cache(self._search_vectors)
        self._match = cache(lambda number: Match(question.lexicon.profile(number), question))

    def propose(self, chain: Chain, brief: bool = False) -> list[Candidate]:
        searches = [
            *self._for_question,
            *(self._for_chain(chain, brief) if chain.steps else ()),
        ]
        candidates: dict[int, Candidate] = {}
        for found in sorted(searches, key=lambda found: _PRECEDENCE[found.via]):
            for rank, number in enumerate(found.numbers):
                if number not in candidates and number not in chain.numbers:
                    candidate = Candidate(chain, self._match(number), found.via.value, found.query)
                    if not chain.steps or candidate.tied or rank < _UNTIED_HITS_FOR_LATER_HOPS:
                        candidates[number] = candidate
        return list(candidates.values())

    @cached_property
    def _for_question(self) -> list[Found]:
        question, everything, found = self._question, self._question.query(self._question.everything), []
        # First, so that of any copies it is the best match that stands for the rest.
        if Via.BM25 in self._sources:
            found.append(Found(Via.BM25, question.text, self._search(Query(everything), BM25_HITS)))
        if Via.TITLE in self._sources:
            titles = sorted(
                question.titles, key=lambda t: -t.rarity - 3 * t.mention.maximal * (t.capitals != 0)
            )
            for title in titles[:_QUESTION_TITLES]:
                found.append(Found(Via.TITLE, title.text, self._among(title.mention.targets, everything)))
        if Via.DENSE in self._sources and is_transformer(self._corpus.embedder):
            found.append(self._nearest(question.text, _FIRST_TRANSFORMER_HITS))
        # Every static vector has neighbours, even that of a question that shares no word with the corpus.
        elif Via.DENSE in self._sources and any(map(self._corpus.bm25.frequency, question.terms)):
            found.append(self._nearest(question.text, _DENSE_HITS))
        return found

    def _for_chain(self, chain: Chain, brief: bool) -> Iterator[Found]:
        links, hits_by_name = (_BRIEF_LINKS, _BRIEF_HITS_BY_NAME) if brief else (_LINKS, _HITS_BY_NAME)
        question, sources = self._question, self._sources
        mask = chain.remainder
        wanted, wording = question.query(mask) + self._synonyms(mask), question.wording(mask)

        def with_name(via: Via, name: str, phrase: Iterable[str], hits: int) -> Found:
            found = self._search(Query(wanted, tuple(phrase)), hits + len(chain))
            return Found(
                via, f"{name} {wording}".strip(), [n for n in found if n not in chain.numbers][:hits]
            )

        for bridge in [bridge for bridge in chain.bridges if bridge.targets][:links]:
            if (via := Via.LINK if bridge.hyperlink else Via.MENTION) in sources:
                yield Found(via, bridge.text, self._among(bridge.targets, wanted))
        if Via.NAME in sources:
            for bridge, hits in zip(chain.fresh_bridges, hits_by_name, strict=False):
                yield with_name(Via.NAME, bridge.text, bridge.terms, hits)
        if Via.BACKLINK in sources and (last := chain.matches[-1].profile).subject_terms:
            yield with_name(Via.BACKLINK, " ".join(last.subject_words), last.subject_terms, _BACKLINK_HITS)
        if Via.UNCOVERED in sources:
            yield Found(Via.UNCOVERED, wording, self._search(Query(wanted), _UNCOVERED_HITS))
        if Via.DENSE in sources:
            yield self._nearest(chain.dense_query, _DENSE_HITS)

    def _search_terms(self, query: Query, limit: int) -> list[int]:
        return self._without_copies(partial(self._question.search, query), limit)

    def _search_vectors(self, text: str, limit: int) -> Found:
        if self._corpus.vectors is None:
            return Found(Via.DENSE, text, [])
        search = partial(self._corpus.nearest, self._question.vector(text))
        return Found(Via.DENSE, text, self._without_copies(search, limit))

    def _without_copies(self, search: Callable[[int], list[int]], limit: int) -> list[int]:
        """Search deeper while copies take up most of the hits."""
        depth = limit
        while True:
            hits = search(depth)
            kept = list(islice((n for n in hits if self._copies.admits(self._match(n))), limit))
            if 2 * len(kept) > limit or len(hits) < depth or depth >= _DEEPEST_SEARCH:
                return kept
            depth *= 4

    def _among(self, numbers: Sequence[int], wanted: Terms) -> Sequence[int]:
        """A name leads to documents. Of their passages, take the first and those with the wanted terms."""
        if len(numbers) > _PASSAGES_PER_TITLE + 1:
            numbers = [numbers[0], *self._search(Query(wanted, within=tuple(numbers)), _PASSAGES_PER_TITLE)]
        return [number for number in numbers if self._copies.admits(self._match(number))] or numbers[:1]

    def _synonyms(self, mask: Mask) -> Terms:
        """A question asks for a "spouse" where the text says "wife"."""
        question = self._question
        plain = [question.spellings[place] for place in question.places(mask & ~question.capitalised)]
        synonyms = question.lexicon.embedder.synonyms
        found = {
            term(other) for word in plain[:_TERMS_WITH_SYNONYMS] if word.isalpha() for other in synonyms(word)
        }
        return tuple((t, _SYNONYM_WEIGHT) for t in sorted(found - question.bits.keys()))
