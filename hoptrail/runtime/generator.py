"""Text-to-text generation: int8 through CTranslate2, or float32 through torch."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np

from hoptrail.core.settings import Settings
from hoptrail.runtime.devices import Device, on_host
from hoptrail.runtime.models import converted, download, unloadable
from hoptrail.runtime.threads import limit_helper_threads, model_threads

# T5's relative positions set no limit, but attention costs the square of the length.
_WINDOW_TOKENS = 1024

UNKNOWN = "\ufffd"
"""Stands for a run of characters that a model's vocabulary lacks."""
_UNKNOWN_TOKEN = "<unk>"


@dataclass(frozen=True, slots=True)
class Generation:
    text: str
    probability: float


class Generator(Protocol):
    window: int
    """The tokens that a prompt should keep within."""

    def generate(self, prompt: str, max_tokens: int) -> Generation:
        """Continue a prompt, which is never truncated."""
        ...

    def count_tokens(self, text: str) -> int: ...


class LocalGenerator(ABC):
    """A model in this process, which reads several prompts in little more time than one."""

    window = _WINDOW_TOKENS

    def generate(self, prompt: str, max_tokens: int) -> Generation:
        return self.generate_each([prompt], max_tokens)[0][0]

    @abstractmethod
    def generate_each(
        self, prompts: Sequence[str], max_tokens: int, count: int = 1
    ) -> list[list[Generation]]: ...

    @abstractmethod
    def generate_watching(
        self, prompt: str, max_tokens: int, words: Sequence[str], forbid: bool = False
    ) -> tuple[Generation, list[float]]:
        """Generate greedily, and give the chance that the first token is that of each word.

        The text has `UNKNOWN` for what the model cannot spell. With `forbid`, those tokens are not used.
        """

    @abstractmethod
    def count_tokens(self, text: str) -> int: ...


class Int8Generator(LocalGenerator):
    def __init__(self, folder: Path, device: Device) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        try:
            # T5's activations overflow float16.
            self._model = ctranslate2.Translator(str(folder), **device.options("bfloat16"))
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises plain exceptions
            raise unloadable(folder, error) from None
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "</s>" in a passage is only text

    def generate_each(
        self, prompts: Sequence[str], max_tokens: int, count: int = 1
    ) -> list[list[Generation]]:
        results = self._model.translate_batch(
            [self._tokens(prompt) for prompt in prompts],
            beam_size=count,
            num_hypotheses=count,
            max_input_length=0,
            max_decoding_length=max_tokens,
            length_penalty=0,
            return_scores=True,
        )
        scored = (zip(result.hypotheses, result.scores, strict=True) for result in results)
        return [[Generation(self._decoded(tokens), math.exp(score)) for tokens, score in s] for s in scored]

    def generate_watching(
        self, prompt: str, max_tokens: int, words: Sequence[str], forbid: bool = False
    ) -> tuple[Generation, list[float]]:
        watched = [self._tokens(word)[0] for word in words]
        (result,) = self._model.translate_batch(
            [self._tokens(prompt)],
            beam_size=1,  # a beam search returns no logits
            max_input_length=0,
            max_decoding_length=max_tokens,
            length_penalty=0,
            return_scores=True,
            return_logits_vocab=True,
            suppress_sequences=[[token] for token in watched] if forbid else None,
        )
        logits = np.array(on_host(result.logits[0][0]), dtype=np.float64).ravel()
        weights = np.exp(logits - logits.max())
        chances = weights[[self._tokenizer.token_to_id(token) for token in watched]] / weights.sum()
        spelled = [UNKNOWN if token == _UNKNOWN_TOKEN else token for token in result.hypotheses[0]]
        text = self._tokenizer.decoder.decode(spelled).strip()
        return Generation(text, math.exp(result.scores[0])), chances.tolist()

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text).ids)

    def _tokens(self, text: str) -> list[str]:
        return [str(self._tokenizer.id_to_token(token)) for token in self._tokenizer.encode(text).ids]

    def _decoded(self, tokens: list[str]) -> str:
        ids = map(self._tokenizer.token_to_id, tokens)
        return str(self._tokenizer.decode([token for token in ids if token is not None])).strip()


class TorchGenerator(LocalGenerator):
    def __init__(self, folder: Path, threads: int) -> None:
        from hoptrail.runtime.pretrained import load_pretrained

        self._model, self._tokenizer = load_pretrained(folder, "AutoModelForSeq2SeqLM", threads)
        positions = getattr(self._model.config, "max_position_embeddings", _WINDOW_TOKENS)
        self.window = min(_WINDOW_TOKENS, positions)

    def generate_each(
        self, prompts: Sequence[str], max_tokens: int, count: int = 1
    ) -> list[list[Generation]]:
        return [self._generate(prompt, max_tokens, count) for prompt in prompts]

    def generate_watching(
        self, prompt: str, max_tokens: int, words: Sequence[str], forbid: bool = False
    ) -> tuple[Generation, list[float]]:
        watched = [self._tokenizer(word, add_special_tokens=False).input_ids[0] for word in words]
        output = self._model.generate(
            **self._tokenizer(prompt, return_tensors="pt"),
            max_new_tokens=max_tokens,
            do_sample=False,
            num_beams=1,
            suppress_tokens=watched if forbid else None,
            return_dict_in_generate=True,
            output_scores=True,
        )
        steps = self._model.compute_transition_scores(output.sequences, output.scores, normalize_logits=True)
        ids = [token for token in output.sequences[0, 1:].tolist() if token != self._tokenizer.eos_token_id]
        tokens = self._tokenizer.convert_ids_to_tokens(ids)
        text = self._tokenizer.convert_tokens_to_string(
            [UNKNOWN if t == _UNKNOWN_TOKEN else t for t in tokens]
        )
        chances = output.scores[0][0].double().softmax(0)[watched].tolist()
        return Generation(text.strip(), math.exp(steps.sum())), chances

    def _generate(self, prompt: str, max_tokens: int, count: int) -> list[Generation]:
        output = self._model.generate(
            **self._tokenizer(prompt, return_tensors="pt"),
            max_new_tokens=max_tokens,
            min_length=0,  # a summarizer's own settings would pad a short answer out
            do_sample=False,
            num_beams=count,
            num_return_sequences=count,
            **({"length_penalty": 0.0, "early_stopping": True} if count > 1 else {}),
            return_dict_in_generate=True,
            output_scores=True,
        )
        if count > 1:
            scores = output.sequences_scores
        else:
            steps = self._model.compute_transition_scores(
                output.sequences, output.scores, normalize_logits=True
            )
            scores = steps.sum(1)
        texts = self._tokenizer.batch_decode(output.sequences, skip_special_tokens=True)
        return [Generation(text.strip(), math.exp(score)) for text, score in zip(texts, scores, strict=True)]

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer(text).input_ids)


_int8, _torch = cache(Int8Generator), cache(TorchGenerator)


def load_generator(name: str, settings: Settings) -> LocalGenerator:
    limit_helper_threads()
    if settings.backend == "torch":
        return _torch(download(name), model_threads(settings))
    return _int8(converted(name, "generator", settings), Device.of(settings))
