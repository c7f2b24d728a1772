"""A cross-encoder, which reads a query and a passage together, as int8 through CTranslate2."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

from hoptrail.core.settings import Settings
from hoptrail.runtime.models import converted, unloadable
from hoptrail.runtime.threads import limit_helper_threads, model_threads

CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"

_MAX_TOKENS = 224


class CrossEncoder:
    def __init__(self, folder: Path, threads: int) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        try:
            # A model this small gains nothing from threads within one pair, so each pair gets its own.
            self._model = ctranslate2.Encoder(
                str(folder), compute_type="int8", intra_threads=1, inter_threads=threads
            )
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._head = np.load(folder / "head.npy")
        except Exception as error:  # tokenizers raises plain exceptions
            raise unloadable(folder, error) from None
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._threads = threads

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """A relevance logit for each query and passage."""
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(self._score, pairs))

    def _score(self, pair: tuple[str, str]) -> float:
        tokens = self._tokenizer.encode(*pair)
        output = self._model.forward_batch([tokens.ids], token_type_ids=[tokens.type_ids])
        return float(np.array(output.pooler_output)[0] @ self._head[:-1] + self._head[-1])


_loaded = cache(CrossEncoder)


def load_cross_encoder(settings: Settings) -> CrossEncoder:
    limit_helper_threads()
    return _loaded(converted(CROSS_ENCODER, "cross-encoder", settings), model_threads(settings))
