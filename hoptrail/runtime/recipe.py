"""How a sentence transformer makes one vector of a text, as the files that come with it say."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from hoptrail.core.errors import ModelError
from hoptrail.runtime.embedder import Vectors
from hoptrail.runtime.models import download, nested_file, read_json

# In the order in which several are joined.
_POOLINGS: dict[str, Callable[[Vectors], Any]] = {
    "cls": lambda states: states[0],
    "max": lambda states: states.max(axis=0),
    "mean": lambda states: states.mean(axis=0),
    "mean_sqrt_len_tokens": lambda states: states.sum(axis=0) / np.sqrt(len(states)),
    "weightedmean": lambda states: np.average(states, axis=0, weights=np.arange(1, len(states) + 1)),
    "lasttoken": lambda states: states[-1],
}
_USUAL_TOKENS = 512
# RoBERTa and MPNet count their positions from 2.
_SPARE_POSITIONS = 2


@dataclass(frozen=True)
class Recipe:
    max_tokens: int
    poolings: tuple[str, ...] = ("mean",)
    query_prompt: str = ""
    passage_prompt: str = ""
    pools_prompt: bool = True
    lower_case: bool = False

    @classmethod
    def of(cls, name: str) -> Self:
        """Read a model's own. A plain transformer gets the mean of its tokens."""
        folder = download(name)
        try:
            pooling, own = _pooling_config(name, folder), _optional(folder / "sentence_bert_config.json")
            general = _optional(folder / "config_sentence_transformers.json")
            return cls(
                max_tokens=_max_tokens(folder, own.get("max_seq_length")),
                poolings=_poolings(name, pooling),
                query_prompt=_prompt(general, "query"),
                passage_prompt=_prompt(general, "document", "passage", "corpus"),
                pools_prompt=pooling.get("include_prompt", True),
                lower_case=own.get("do_lower_case", False),
            )
        except (AttributeError, KeyError, TypeError) as error:
            raise ModelError(f"The configuration of the model {name} cannot be read: {error!r}.") from None

    def pooled(self, states: Vectors) -> Vectors:
        """Make one vector of those of a text's tokens."""
        return np.concatenate([_POOLINGS[mode](states) for mode in self.poolings], dtype=np.float32)


def _optional(path: Path) -> dict[str, Any]:
    return read_json(path, dict) if path.exists() else {}


def _pooling_config(name: str, folder: Path) -> dict[str, Any]:
    config: dict[str, Any] = {}
    for module in read_json(folder / "modules.json", list) if (folder / "modules.json").exists() else ():
        kind = module["type"].rpartition(".")[2]
        if kind == "Pooling":
            config = read_json(nested_file(name, f"{module['path']}/config.json"), dict)
        elif kind != "Normalize" and (kind != "Transformer" or module["path"]):
            raise ModelError(
                f"The model {name} has a module that Hoptrail cannot run ({module['path'] or kind}); "
                "name one that has only a transformer, pooling and normalizing."
            )
    return config


def _poolings(name: str, config: dict[str, Any]) -> tuple[str, ...]:
    """A configuration either names the modes, or has a flag for each."""
    flagged = [
        mode
        for mode in _POOLINGS
        if any(
            is_on and re.fullmatch(f"pooling_mode_{mode}(_tokens?)?", key) for key, is_on in config.items()
        )
    ]
    named = config.get("pooling_mode") or flagged or "mean"
    modes = (named,) if isinstance(named, str) else tuple(named)
    if unknown := set(modes) - _POOLINGS.keys():
        raise ModelError(f"The model {name} pools by {min(unknown)}, which Hoptrail cannot; name another.")
    return modes


def _prompt(config: dict[str, Any], *names: str) -> str:
    prompts = config.get("prompts") or {}
    return next(filter(None, map(prompts.get, (*names, config.get("default_prompt_name")))), "")


def _max_tokens(folder: Path, stated: int | None) -> int:
    stated = stated or _optional(folder / "tokenizer_config.json").get("model_max_length") or _USUAL_TOKENS
    positions = read_json(folder / "config.json", dict).get("max_position_embeddings", _USUAL_TOKENS)
    return int(stated if stated <= positions else positions - _SPARE_POSITIONS)
