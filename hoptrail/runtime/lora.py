"""Fitting a LoRA adapter to a generator or a cross-encoder, on a GPU if there is one."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

import peft
import torch
from torch.nn.functional import cross_entropy

from hoptrail.core.errors import ModelError
from hoptrail.core.files import share_like_folder
from hoptrail.core.settings import Settings
from hoptrail.runtime.cross_encoder import MAX_PAIR_TOKENS
from hoptrail.runtime.models import adapted_model, download
from hoptrail.runtime.pretrained import load_pretrained
from hoptrail.runtime.threads import model_threads

Example = TypeVar("Example")

_LARGEST_GRADIENT = 1.0
_PAIRS_AT_ONCE = 6


class Lora(ABC, Generic[Example]):
    """Dropout is off, so that a run that is resumed ends where an unbroken one does."""

    auto_class: ClassVar[str]
    task: ClassVar[str | None]
    rank: ClassVar[int]

    def __init__(self, name: str, seed: int, settings: Settings, every_layer: bool) -> None:
        if adapted_model(folder := download(name)):
            raise ModelError(f"{name} is itself an adapter; tune the model that it was fitted to.")
        model, self._tokenizer = load_pretrained(folder, self.auto_class, model_threads(settings))
        torch.manual_seed(seed)
        try:
            layers = "all-linear" if every_layer else None
            shape = peft.LoraConfig(
                task_type=self.task, r=self.rank, lora_alpha=2 * self.rank, target_modules=layers
            )
            self._model = peft.get_peft_model(model, shape)
        except ValueError as error:
            raise ModelError(f"Cannot fit an adapter to {name}: {error}") from None
        self._model.peft_config["default"].base_model_name_or_path = name
        self.device = "cuda" if settings.device != "cpu" and torch.cuda.is_available() else "cpu"
        self._model.to(self.device).eval()
        self._weights = [weight for weight in self._model.parameters() if weight.requires_grad]
        self._optimizer = torch.optim.AdamW(self._weights, weight_decay=0.0)

    @abstractmethod
    def _losses(self, examples: Sequence[Example]) -> Iterator[torch.Tensor]:
        """Yield the examples' summed loss, in parts that each fit in memory."""

    def step(self, examples: Sequence[Example], learning_rate: float) -> float:
        """Learn from a batch, and return its mean loss."""
        total = 0.0
        for loss in self._losses(examples):
            torch.autograd.backward(loss / len(examples))
            total += loss.item() / len(examples)
        torch.nn.utils.clip_grad_norm_(self._weights, _LARGEST_GRADIENT)
        self._optimizer.param_groups[0]["lr"] = learning_rate
        self._optimizer.step()
        self._optimizer.zero_grad()
        return total

    def save_state(self, path: Path, steps_done: int) -> None:
        """A kill leaves the last state whole."""
        unfinished = path.with_suffix(".partial")
        with unfinished.open("wb") as file:
            torch.save([steps_done, [w.detach() for w in self._weights], self._optimizer.state_dict()], file)
        unfinished.replace(path)

    def load_state(self, path: Path) -> int:
        """Return the number of steps that were done."""
        try:
            steps_done, weights, optimizer = torch.load(path, map_location=self.device, weights_only=True)
        except Exception:  # what a damaged file raises depends on where the damage is
            raise ModelError(f"{path} is damaged; delete it to start again.") from None
        for weight, saved in zip(self._weights, weights, strict=True):
            weight.data.copy_(saved)
        self._optimizer.load_state_dict(optimizer)
        return int(steps_done)

    def save_adapter(self, folder: Path) -> None:
        for weight in self._weights:  # half the size, and finer than int8 can tell
            weight.data = weight.data.half()
        shape = self._model.peft_config["default"]
        shape.target_modules = sorted(shape.target_modules)  # a set's order differs from run to run
        # Left to itself, peft asks the hub whether the embeddings have changed.
        self._model.save_pretrained(folder, save_embedding_layers=False)
        share_like_folder(folder)
        (folder / "README.md").unlink(missing_ok=True)


class GeneratorLora(Lora[tuple[str, str]]):
    """Learns from prompts and their targets."""

    auto_class, task, rank = "AutoModelForSeq2SeqLM", "SEQ_2_SEQ_LM", 8

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer(text).input_ids)

    def _losses(self, examples: Sequence[tuple[str, str]]) -> Iterator[torch.Tensor]:
        # On a CPU, padding a batch costs more than it saves.
        for batch in [examples] if self.device == "cuda" else [[example] for example in examples]:
            prompts, answers = map(list, zip(*batch, strict=True))
            inputs = self._tokenizer(prompts, text_target=answers, padding=True, return_tensors="pt").to(
                self.device
            )
            inputs["labels"][inputs["labels"] == self._tokenizer.pad_token_id] = -100
            with torch.autocast("cuda", torch.bfloat16, enabled=self.device == "cuda"):
                logits = self._model(**inputs).logits
            losses = cross_entropy(logits.float().transpose(1, 2), inputs["labels"], reduction="none")
            # A one-word target counts as much as a long one.
            yield (losses.sum(1) / (inputs["labels"] >= 0).sum(1)).sum()


class CrossEncoderLora(Lora[Sequence[tuple[str, str]]]):
    """Learns from groups of queries with passages, in each of which the first pair is the relevant one."""

    auto_class, task, rank = "AutoModelForSequenceClassification", None, 16

    def __init__(self, name: str, seed: int, settings: Settings) -> None:
        super().__init__(name, seed, settings, every_layer=True)
        self._model.set_attn_implementation("eager")  # quicker than the fused kernel on short pairs
        # bfloat16 is emulated, and so slower, on a processor without it.
        self._halved = self.device == "cuda" or torch.cpu._is_avx512_bf16_supported()
        for weight in self._model.parameters() if self._halved else ():
            if not weight.requires_grad:
                weight.data = weight.data.bfloat16()

    def _losses(self, examples: Sequence[Sequence[tuple[str, str]]]) -> Iterator[torch.Tensor]:
        pairs = [pair for group in examples for pair in group]
        # Pairs of like length go together, as padding costs as much as text.
        order = torch.tensor([len(query + text) for query, text in pairs]).argsort(stable=True)
        scores = torch.cat([self._scores([pairs[at] for at in part]) for part in order.split(_PAIRS_AT_ONCE)])
        groups = scores[order.argsort()].split([len(group) for group in examples])
        yield -torch.stack([group.log_softmax(0)[0] for group in groups]).sum()

    def _scores(self, pairs: Sequence[tuple[str, str]]) -> torch.Tensor:
        inputs = self._tokenizer(
            pairs, padding=True, truncation=True, max_length=MAX_PAIR_TOKENS, return_tensors="pt"
        )
        with torch.autocast(self.device, torch.bfloat16, enabled=self._halved):
            scores: torch.Tensor = self._model(**inputs.to(self.device)).logits
        return scores.float().flatten()
