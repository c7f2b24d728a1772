"""What a corpus's words are worth, on a scale that means the same at any corpus size."""

import math
import string
from collections.abc import Iterable, Sequence
from copy import copy
from functools import lru_cache
from typing import Self

from hoptrail.core.memo import per_word
from hoptrail.core.settings import Settings
from hoptrail.core.text import fold, term
from hoptrail.index.corpus import Corpus
from hoptrail.retriever.profile import Profile
from hoptrail.runtime.embedder import UNLISTED, Embedder, load_embedder
from hoptrail.runtime.encoder import Encoder, load_encoder

MAX_RARITY = 12.0
# A corpus's counts are added to those of this many imagined passages of ordinary English.
_PRIOR_PASSAGES = 20_000
# By Zipf's law, the word of rank r is in about 8/r of all paragraphs.
_ZIPF_SHARE = 8.0
_RANK_OF_COMMON_WORD, _RANK_OF_UNLISTED_WORD = 100, 1_000_000
# The embedder's vocabulary lists single characters before its first word.
_CHARACTER_ROWS = 980
_MIN_RESPELLED_LETTERS = 5


class Lexicon:
    def __init__(self, corpus: Corpus, embedder: Embedder, encoder: Encoder | None = None) -> None:
        """`encoder` made the corpus's vectors, if the static `embedder` did not."""
        self.corpus, self.embedder, self.encoder = corpus, embedder, encoder or embedder
        self.rarity = per_word(self._rarity)
        self.profile = lru_cache(2048)(self._profile)

    @classmethod
    def of(cls, corpus: Corpus, settings: Settings) -> Self:
        return cls(corpus, load_embedder(settings), load_encoder(corpus.embedder, settings))

    def within(self, paths: Sequence[str]) -> Self:
        """Narrow the corpus to some files. Its words are worth what they were, so the caches are shared."""
        narrowed = copy(self)
        narrowed.corpus = self.corpus.within(paths)
        return narrowed

    def name_rarity(self, words: Iterable[str]) -> float:
        """The words of a name go together, so all but the rarest count for little."""
        rarities = [self.rarity(word) for word in words] or [0.0]
        return max(rarities) + 0.3 * (sum(rarities) - max(rarities))

    def respelled(self, word: str) -> list[str]:
        """A word that no passage has, as the one or two words that were probably meant."""
        typed, frequency = fold(word), self.corpus.bm25.frequency
        if len(typed) < _MIN_RESPELLED_LETTERS or not (typed.isascii() and typed.isalpha()):
            return [word]
        if not term(word) or frequency(term(word)) or self.embedder.row(word) != UNLISTED:
            return [word]
        cuts = [(typed[:at], typed[at:]) for at in range(1, len(typed) + 1)]
        respellings = {
            *(head + tail[1:] for head, tail in cuts),
            *(head + tail[1:2] + tail[:1] + tail[2:] for head, tail in cuts),
            *(
                head + c + tail[skip:]
                for head, tail in cuts
                for c in string.ascii_lowercase
                for skip in (0, 1)
            ),
        }
        count, meant = max((frequency(term(respelling)), respelling) for respelling in respellings)
        if count:
            return [meant.capitalize() if word[0].isupper() else meant]
        count, halves = max((min(frequency(term(half)) for half in cut), cut) for cut in cuts[2:-3] or cuts)
        return list(halves) if count else [word]

    def _rarity(self, word: str) -> float:
        """Minus the log of the share of passages that have the word."""
        row = self.embedder.row(word)
        rank = _RANK_OF_UNLISTED_WORD if row == UNLISTED else max(row - _CHARACTER_ROWS, _RANK_OF_COMMON_WORD)
        prior = _PRIOR_PASSAGES * _ZIPF_SHARE / rank
        share = (self.corpus.bm25.frequency(term(word)) + prior) / (len(self.corpus) + _PRIOR_PASSAGES)
        return min(MAX_RARITY, -math.log(min(share, 0.5)))

    def _profile(self, number: int) -> Profile:
        return Profile(number, self.corpus.passages[number], self.embedder)
