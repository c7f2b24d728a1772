"""A question, analyzed against one corpus. A set of its terms is a bit mask."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from itertools import pairwise
from operator import or_

import numpy as np

from hoptrail.core.identifiers import identifiers
from hoptrail.core.memo import cached_property
from hoptrail.core.phrasing import QUESTION_WORD
from hoptrail.core.text import WORD, fold, term, terms
from hoptrail.index.bm25 import Query, Terms
from hoptrail.question.analysis import analyze
from hoptrail.question.answer_type import AnswerType, asking_at
from hoptrail.retriever.lexicon import Lexicon
from hoptrail.retriever.names import Mention, title_mentions
from hoptrail.retriever.profile import phrase
from hoptrail.runtime.embedder import Vectors
from hoptrail.runtime.encoder import is_transformer

Mask = int

BM25_HITS = 40

_LONGEST_TITLE_WORDS, _QUERY_TERMS = 16, 24
_IDENTIFIER_RARITY = 9.0


def union(masks: Iterable[Mask]) -> Mask:
    return reduce(or_, masks, 0)


@dataclass(frozen=True, slots=True)
class NamedTitle:
    """A title that the question mentions."""

    mention: Mention
    text: str
    mask: Mask
    rarity: float
    capitals: float
    """The share of its words that are capitalised, or NaN if the question has no capitals to go by."""


class Question:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text, self.lexicon = text, lexicon
        typed = WORD.findall(text)
        self.words = self._respelled(typed)
        self.folded = list(map(fold, self.words))
        content = list(filter(term, self.words))
        self.spellings = list({term(word): word for word in content}.values())
        self.terms = list(map(term, self.spellings))
        self.bits = {t: 1 << place for place, t in enumerate(self.terms)}
        self.everything: Mask = (1 << len(self.terms)) - 1
        self.phrase = phrase(map(term, content))
        self.pairs = [(phrase(pair), self.mask(pair)) for pair in pairwise(map(term, content))]

        held = filter(lexicon.corpus.bm25.frequency, identifiers(text))
        self.identifiers = {name: self.mask(terms(name)) for name in held}
        """Those that the corpus has too, each with the terms that it is made of."""

        self.rarities = np.array([lexicon.rarity(word) for word in self.spellings], dtype=np.float32)
        for mask in self.identifiers.values():  # "C#" is rare, though "C" is not
            rarest = max(self.places(mask), key=self.rarities.__getitem__, default=None)
            if rarest is not None:
                self.rarities[rarest] = max(self.rarities[rarest], _IDENTIFIER_RARITY)
        self.shares = self.rarities / max(float(self.rarities.sum()), 1e-6)
        self.rarity = cache(self._rarity)
        self.share = cache(self._share)
        self.selected = cache(self._selected)
        self.search = cache(lexicon.corpus.search)
        self.vector = cache(lambda query: lexicon.encoder.embed([query])[0])

        embedder = lexicon.embedder
        self.rows = np.array([embedder.row(word) for word in self.spellings], dtype=np.intp)
        self.topic = embedder.topic(self.rows)
        self.term_vectors = embedder.word_vectors[self.rows]

        later = content[1:] if content and content[0] == self.words[0] else content
        self.cased = any(word[0].isupper() for word in later) and any(word.islower() for word in typed)
        self.capitalised = self.mask(term(word) for word in content if word[0].isupper()) if self.cased else 0
        # As typed too: a title's key ignores the spaces that respelling may add.
        self.titles = [
            title for words in dict.fromkeys([(*self.words,), (*typed,)]) for title in self._titles(words)
        ]

    def mask(self, terms: Iterable[str]) -> Mask:
        return sum(self.bits[t] for t in self.bits.keys() & terms)

    def places(self, mask: Mask) -> list[int]:
        return [place for place in range(len(self.terms)) if mask >> place & 1]

    def wording(self, mask: Mask) -> str:
        return " ".join(self.spellings[place] for place in self.places(mask))

    def query(self, mask: Mask) -> Terms:
        """Return the rarest of some terms for BM25, with any identifier that they are a part of."""
        rarest = sorted(self.places(mask), key=lambda place: -self.rarities[place])[:_QUERY_TERMS]
        whole = (name for name, parts in self.identifiers.items() if parts & mask)
        return tuple((t, 1.0) for t in (*(self.terms[place] for place in rarest), *whole))

    def similarities(self, query: str, numbers: Sequence[int]) -> list[float]:
        """Return each passage's cosine with a query by the index's transformer, or NaN if it has none."""
        corpus = self.lexicon.corpus
        if not (corpus.stored_vectors and is_transformer(corpus.embedder)):
            return [np.nan] * len(numbers)
        return list(map(float, corpus.stored_vectors.similarities(self.vector(query), numbers)))

    @cached_property
    def bm25_hits(self) -> list[int]:
        return self.search(Query(self.query(self.everything)), BM25_HITS)

    @cached_property
    def telling_shares(self) -> Vectors:
        """Weigh each term by how few of BM25's hits have it. A term of every row tells no row apart."""
        counts = [self.lexicon.profile(number).counts for number in self.bm25_hits]
        having = np.array([sum(t in held for held in counts) for t in self.terms])
        weights: Vectors = np.log((len(counts) + 1) / (having + 0.5)) * self.shares * (having > 0)
        return weights / max(float(weights.sum()), 1e-6)

    def has(self, *words: str) -> int:
        return sum(word in words for word in self.folded)

    @cached_property
    def asking_at(self) -> int | None:
        """The place of the question word among `words`, if there is one."""
        offset = asking_at(self.text)
        if not re.match(QUESTION_WORD, self.text[offset:], re.IGNORECASE):
            return None
        return len(self._respelled(WORD.findall(self.text[:offset])))

    @cached_property
    def focus(self) -> Mask:
        """The first two terms after the question word, which say what is asked for."""
        return self.mask(map(term, self._respelled(analyze(self.text).focus)))

    def focus_met(self, likeness: Vectors) -> float:
        """The mean of the terms' likenesses over the focus, or NaN if there is none."""
        return float(likeness @ self.selected(self.focus)) / self.focus.bit_count() if self.focus else np.nan

    @cached_property
    def wants_date(self) -> bool:
        return analyze(self.text).answer_type is AnswerType.DATE

    def _respelled(self, typed: Iterable[str]) -> list[str]:
        return [meant for word in typed for meant in self.lexicon.respelled(word)]

    def _selected(self, mask: Mask) -> Vectors:
        """One for each term in the mask, zero for the others."""
        return np.array([mask >> place & 1 for place in range(len(self.terms))], dtype=np.float32)

    def _rarity(self, mask: Mask) -> float:
        return float(self.rarities @ self.selected(mask))

    def _share(self, mask: Mask) -> float:
        """How much of the question the terms are, by rarity."""
        return float(self.shares @ self.selected(mask))

    def _titles(self, words: tuple[str, ...]) -> Iterable[NamedTitle]:
        for mention in title_mentions(words, self.lexicon.corpus, _LONGEST_TITLE_WORDS):
            named = words[mention.start : mention.end]
            content = list(filter(term, named))
            capitals = np.mean([not word.islower() for word in content or named]) if self.cased else np.nan
            rarity = self.lexicon.name_rarity(content)
            yield NamedTitle(mention, " ".join(named), self.mask(map(term, named)), rarity, float(capitals))
