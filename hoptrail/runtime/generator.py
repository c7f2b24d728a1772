"""Text-to-text generation: int8 through CTranslate2, or float32 through torch as the reference."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

from hoptrail.core.settings import Settings
from hoptrail.runtime.models import converted, download, unloadable
from hoptrail.runtime.threads import limit_helper_threads, model_threads


@dataclass(frozen=True, slots=True)
class Generation:
    text: str
    probability: float


class Generator(Protocol):
    def generate(self, prompt: str, max_tokens: int) -> Generation:
        """Decode greedily. The prompt is never truncated."""
        ...

    def count_tokens(self, text: str) -> int: ...


class Int8Generator:
    def __init__(self, folder: Path, threads: int) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        try:
            self._model = ctranslate2.Translator(str(folder), compute_type="int8", intra_threads=threads)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises plain exceptions
            raise unloadable(folder, error) from None
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "</s>" in a passage is only text

    def generate(self, prompt: str, max_tokens: int) -> Generation:
        tokens = [self._tokenizer.id_to_token(token) for token in self._tokenizer.encode(prompt).ids]
        (result,) = self._model.translate_batch(
            [tokens],
            beam_size=1,
            max_input_length=0,
            max_decoding_length=max_tokens,
            length_penalty=0,
            return_scores=True,
        )
        ids = [self._tokenizer.token_to_id(token) for token in result.hypotheses[0]]
        text = self._tokenizer.decode([token for token in ids if token is not None])
        return Generation(text.strip(), math.exp(result.scores[0]))

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text).ids)


class TorchGenerator:
    def __init__(self, folder: Path, threads: int) -> None:
        import torch
        import transformers

        torch.set_num_threads(threads)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, split_special_tokens=True)
        except (OSError, ValueError) as error:
            raise unloadable(folder, error) from None

    def generate(self, prompt: str, max_tokens: int) -> Generation:
        output = self._model.generate(
            **self._tokenizer(prompt, return_tensors="pt"),
            max_new_tokens=max_tokens,
            do_sample=False,
            return_dict_in_generate=True,
            output_scores=True,
        )
        scores = self._model.compute_transition_scores(output.sequences, output.scores, normalize_logits=True)
        text = self._tokenizer.decode(output.sequences[0], skip_special_tokens=True)
        return Generation(text.strip(), math.exp(scores.sum()))

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer(text).input_ids)


_int8, _torch = cache(Int8Generator), cache(TorchGenerator)


def load_generator(name: str, settings: Settings) -> Generator:
    limit_helper_threads()
    if settings.backend == "torch":
        return _torch(download(name), model_threads(settings))
    return _int8(converted(name, "generator", settings), model_threads(settings))
