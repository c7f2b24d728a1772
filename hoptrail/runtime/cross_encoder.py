"""A cross-encoder, which reads a query and a passage together, as int8 through CTranslate2."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

from hoptrail.core.settings import Settings
from hoptrail.runtime.devices import Device, on_host
from hoptrail.runtime.models import converted, unloadable
from hoptrail.runtime.threads import limit_helper_threads

CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
CROSS_ENCODER_ADAPTER = "cross-encoder"
"""The folder, among the weights, of the LoRA adapter that is merged into it."""

MAX_PAIR_TOKENS = 224


class CrossEncoder:
    def __init__(self, folder: Path, device: Device) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        # A model this small gains nothing from threads within one pair, so each pair gets its own.
        spread = {} if device.gpu else {"intra_threads": 1, "inter_threads": device.threads}
        try:
            self._model = ctranslate2.Encoder(str(folder), **device.options("float16") | spread)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._head = np.load(folder / "head.npy")
        except Exception as error:  # tokenizers raises plain exceptions
            raise unloadable(folder, error) from None
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_PAIR_TOKENS)
        self._device = device

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """A relevance logit for each query and passage."""
        batches = [pairs] if pairs and self._device.gpu else [[pair] for pair in pairs]
        with ThreadPoolExecutor(self._device.threads) as pool:
            return [score for scores in pool.map(self._score_batch, batches) for score in scores]

    def _score_batch(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        encoded = [self._tokenizer.encode(*pair) for pair in pairs]
        output = self._model.forward_batch(
            [e.ids for e in encoded], token_type_ids=[e.type_ids for e in encoded]
        )
        return [
            float(row @ self._head[:-1] + self._head[-1]) for row in np.array(on_host(output.pooler_output))
        ]


_loaded = cache(CrossEncoder)


def load_cross_encoder(weights: Path, settings: Settings) -> CrossEncoder:
    limit_helper_threads()
    folder = converted(str(weights / CROSS_ENCODER_ADAPTER), "cross-encoder", settings)
    return _loaded(folder, Device.of(settings))
