"""The subprocess that converts a transformers model: `convert FORM SOURCE OUTPUT`."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.converters import TransformersConverter
from model2vec.distill import distill_from_model
from transformers import AutoModel, AutoTokenizer

from hoptrail.runtime.pretrained import load_pretrained

STATIC_DIMENSIONS = 256


class _LoadedConverter(TransformersConverter):  # type: ignore[misc]
    """Converts a model that is already in memory, where an adapter may have been merged into it."""

    def __init__(self, model: Any) -> None:
        super().__init__(model.name_or_path)
        self._model = model

    def load_model(self, *_: object, **__: object) -> Any:
        return self._model


def to_generator(source: Path, output: Path) -> None:
    _to_int8(*load_pretrained(source, "AutoModelForSeq2SeqLM"), output)


def to_cross_encoder(source: Path, output: Path) -> None:
    model, tokenizer = load_pretrained(source, "AutoModelForSequenceClassification")
    _to_int8(model.base_model, tokenizer, output)
    np.save(output / "head.npy", _head(model.classifier)[0])


def to_extractor(source: Path, output: Path) -> None:
    model, tokenizer = load_pretrained(source, "AutoModelForQuestionAnswering")
    _to_int8(model.base_model, tokenizer, output)
    np.save(output / "head.npy", _head(model.qa_outputs))


def to_encoder(source: Path, output: Path) -> None:
    _to_int8(*load_pretrained(source, "AutoModel"), output)


def to_static(source: Path, output: Path) -> None:
    teacher, tokenizer = AutoModel.from_pretrained(source), AutoTokenizer.from_pretrained(source)
    distill_from_model(teacher, tokenizer, device="cpu", pca_dims=STATIC_DIMENSIONS).save_pretrained(output)


def _to_int8(model: Any, tokenizer: Any, output: Path) -> None:
    _LoadedConverter(model).convert(str(output), quantization="int8")
    tokenizer.backend_tokenizer.save(str(output / "tokenizer.json"))


def _head(layer: Any) -> Any:
    """CTranslate2 drops a model's head, so it is kept beside it: a row of weights, then the bias."""
    return np.column_stack([layer.weight.detach().numpy(), layer.bias.detach().numpy()])


if __name__ == "__main__":
    form, source, output = sys.argv[1:]
    converters = {
        "generator": to_generator,
        "extractor": to_extractor,
        "cross-encoder": to_cross_encoder,
        "encoder": to_encoder,
        "static": to_static,
    }
    converters[form](Path(source), Path(output))
