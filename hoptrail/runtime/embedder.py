"""Static word vectors, distilled from a sentence transformer, for texts and for single words."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hoptrail.core.memo import per_word
from hoptrail.core.settings import Settings
from hoptrail.core.text import fold, term
from hoptrail.runtime.devices import Device
from hoptrail.runtime.models import converted, unloadable
from hoptrail.runtime.threads import limit_helper_threads

Vectors = NDArray[np.float32]
Rows = NDArray[np.intp]

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
STATIC = f"model2vec-256:{TEACHER}"
"""What an index records for these vectors."""
UNLISTED = -1
"""The row of zeros, for stop words and for words that the vocabulary lacks."""

_SYNONYMS, _SYNONYM_COSINE, _SYNONYM_ROWS = 3, 0.55, 8000


class Embedder:
    def __init__(self, folder: Path) -> None:
        from model2vec import StaticModel

        limit_helper_threads()
        try:
            self._model = StaticModel.from_pretrained(folder, normalize=True)
        except Exception as error:  # safetensors and tokenizers raise plain exceptions
            raise unloadable(folder, error) from None
        vocabulary: dict[str, int] = self._model.tokenizer.get_vocab()
        self.row = per_word(lambda word: vocabulary.get(fold(word), UNLISTED) if term(word) else UNLISTED)
        """A word's row in `word_vectors`. Commoner words come first."""
        table = np.asarray(self._model.embedding, dtype=np.float32)
        table = np.vstack([table, np.zeros_like(table[:1])])
        self.word_vectors: Vectors = table / np.linalg.norm(table, axis=1, keepdims=True).clip(1e-12)
        self._weighted_vectors = table
        self._words = sorted(vocabulary, key=vocabulary.__getitem__)
        self.synonyms = per_word(self._synonyms)

    def topic(self, rows: Rows) -> Vectors:
        """A unit vector for a set of whole words: quicker than `embed`, and blind to unlisted names."""
        total: Vectors = self._weighted_vectors[rows].sum(axis=0)
        return total / max(float(total @ total) ** 0.5, 1e-12)

    def related(self, word: str, least: float, most: float = 2.0) -> list[str]:
        """Return the common words whose cosine with a word is in a range, the commonest first."""
        cosines = self.word_vectors[:_SYNONYM_ROWS] @ self.word_vectors[self.row(word)]
        close = (self._words[row] for row in np.flatnonzero((cosines >= least) & (cosines <= most)))
        return [other for other in close if other.isalpha() and term(other) not in ("", term(word))]

    def _synonyms(self, word: str) -> list[str]:
        """The commonest words that mean nearly the same: "wife" and "married" for "spouse"."""
        return self.related(word, _SYNONYM_COSINE)[:_SYNONYMS]

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text, or zeros for one without a known word."""
        return np.asarray(self._model.encode(list(texts)), dtype=np.float32)

    def embed_many(self, texts: Sequence[str], device: Device) -> Vectors:
        if device.gpu:
            from hoptrail.runtime import pooling  # only a GPU is worth importing torch for

            if pooling.usable():
                return pooling.pooled(*self.tokenized(texts), "cuda")
        return self.embed(texts)

    def tokenized(self, texts: Sequence[str]) -> tuple[Vectors, list[list[int]]]:
        """A table, and the rows of it whose mean each text is."""
        weights = 1 if self._model.weights is None else self._model.weights[:, None]
        return self._weighted_vectors[:-1] * weights, self._model.tokenize(texts)


_loaded = cache(Embedder)


def load_embedder(settings: Settings) -> Embedder:
    return _loaded(converted(TEACHER, "static", settings))
