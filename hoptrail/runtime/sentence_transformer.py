"""A sentence transformer: as int8 through CTranslate2 where that can convert it, and else through torch."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from hoptrail.runtime.devices import Device, on_host
from hoptrail.runtime.embedder import Vectors
from hoptrail.runtime.models import unloadable
from hoptrail.runtime.recipe import Recipe
from hoptrail.runtime.threads import limit_helper_threads

Network = Callable[[list[list[int]]], Vectors]
"""From a batch of token ids to a vector for each token, padded at the end."""

_BATCH = 8


class SentenceTransformer:
    """It runs on one thread, since a build shares its passages among processes."""

    def __init__(self, network: Network, tokenizer: Any, recipe: Recipe) -> None:
        limit_helper_threads()
        tokenizer.no_padding()
        tokenizer.enable_truncation(recipe.max_tokens)
        self._network, self._tokenizer, self._recipe = network, tokenizer, recipe

    @classmethod
    def in_int8(cls, folder: Path, recipe: Recipe, device: Device) -> Self:
        import ctranslate2
        from tokenizers import Tokenizer

        spread = {} if device.gpu else {"intra_threads": 1}
        try:
            model = ctranslate2.Encoder(str(folder), **device.options("float16") | spread)
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises plain exceptions
            raise unloadable(folder, error) from None
        return cls(
            lambda batch: np.array(on_host(model.forward_batch(batch).last_hidden_state)), tokenizer, recipe
        )

    @classmethod
    def in_torch(cls, folder: Path, recipe: Recipe) -> Self:
        from hoptrail.runtime.pretrained import load_pretrained

        model, tokenizer = load_pretrained(folder, "AutoModel")
        try:
            loaded = cls(partial(_torch_states, model), tokenizer.backend_tokenizer, recipe)
            loaded.embed(["Does it encode a text?"])
        except Exception as error:  # each architecture has its own way to object
            raise unloadable(folder, error) from None
        return loaded

    def embed(self, texts: Sequence[str]) -> Vectors:
        return self._embedded(self._recipe.query_prompt, texts)

    def embed_many(self, texts: Sequence[str], device: Device) -> Vectors:
        return self._embedded(self._recipe.passage_prompt, texts)

    def _embedded(self, prompt: str, texts: Sequence[str]) -> Vectors:
        tokens = [self._encoded(prompt + text).ids for text in texts]
        by_length = sorted(range(len(tokens)), key=lambda at: len(tokens[at]))
        unpooled, pooled = self._unpooled_tokens(prompt), {}
        for start in range(0, len(tokens), _BATCH):
            batch = by_length[start : start + _BATCH]
            for at, states in zip(batch, self._network([tokens[at] for at in batch]), strict=True):
                length = len(tokens[at])
                pooled[at] = self._recipe.pooled(states[min(unpooled, length - 1) : length])
        vectors: Vectors = np.array([pooled[at] for at in range(len(tokens))])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
        return vectors

    def _encoded(self, text: str) -> Any:
        return self._tokenizer.encode(text.lower() if self._recipe.lower_case else text)

    def _unpooled_tokens(self, prompt: str) -> int:
        """Count the tokens that open every text, if the model leaves its prompt out of the pooling."""
        if self._recipe.pools_prompt or not prompt:
            return 0
        encoded = self._encoded(prompt)
        return int(len(encoded.ids) - encoded.special_tokens_mask[-1])


def _torch_states(model: Any, batch: list[list[int]]) -> Vectors:
    import torch

    pad = partial(torch.nn.utils.rnn.pad_sequence, batch_first=True)
    rows = [torch.tensor(ids) for ids in batch]
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.inference_mode():
            output = model(input_ids=pad(rows), attention_mask=pad([torch.ones_like(row) for row in rows]))
    finally:
        torch.set_num_threads(threads)
    return np.asarray(output.last_hidden_state.numpy())
