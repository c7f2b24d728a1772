"""The models that turn a text into one vector for dense search, and their names in an index."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np

from hoptrail.core.settings import Settings
from hoptrail.runtime.devices import Device, on_host
from hoptrail.runtime.embedder import STATIC, TEACHER, Vectors, load_embedder
from hoptrail.runtime.models import converted, unloadable
from hoptrail.runtime.threads import limit_helper_threads

_TRANSFORMER = "transformer:"
DEFAULT_TRANSFORMER = f"{_TRANSFORMER}{TEACHER}"

_MAX_TOKENS, _BATCH = 256, 8


class Encoder(Protocol):
    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return a unit vector for each query."""
        ...

    def embed_many(self, texts: Sequence[str], device: Device) -> Vectors:
        """Return a unit vector for each passage."""
        ...


class SentenceTransformer:
    """It runs as int8 on one thread, since a build shares its passages among processes."""

    def __init__(self, folder: Path, device: Device) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        limit_helper_threads()
        spread = {} if device.gpu else {"intra_threads": 1}
        try:
            self._model = ctranslate2.Encoder(str(folder), **device.options("float16") | spread)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises plain exceptions
            raise unloadable(folder, error) from None
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)

    def embed(self, texts: Sequence[str]) -> Vectors:
        tokens = [encoded.ids for encoded in self._tokenizer.encode_batch(list(texts))]
        by_length = sorted(range(len(tokens)), key=lambda at: len(tokens[at]))
        pooled = {}
        for start in range(0, len(tokens), _BATCH):
            batch = by_length[start : start + _BATCH]
            states = np.array(
                on_host(self._model.forward_batch([tokens[at] for at in batch]).last_hidden_state)
            )
            pooled |= {at: own[: len(tokens[at])].mean(axis=0) for at, own in zip(batch, states, strict=True)}
        vectors: Vectors = np.array([pooled[at] for at in range(len(tokens))])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def embed_many(self, texts: Sequence[str], device: Device) -> Vectors:
        return self.embed(texts)


def recorded_name(choice: str) -> str:
    """Turn what `--embedder` takes into what an index records."""
    return STATIC if choice == "static" else f"{_TRANSFORMER}{choice}"


def is_transformer(name: str | None) -> bool:
    return (name or "").startswith(_TRANSFORMER)


_loaded = cache(SentenceTransformer)


def load_encoder(name: str, settings: Settings) -> Encoder:
    if not is_transformer(name):
        return load_embedder(settings)
    return _loaded(converted(name.removeprefix(_TRANSFORMER), "encoder", settings), Device.of(settings))
