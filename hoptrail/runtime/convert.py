"""The subprocess that converts a transformers model: `convert FORM SOURCE OUTPUT`."""

import sys
from pathlib import Path

import numpy as np
from ctranslate2.converters import TransformersConverter
from model2vec.distill import distill_from_model
from safetensors.numpy import load_file
from transformers import AutoModel, AutoTokenizer

STATIC_DIMENSIONS = 256


def to_int8(source: str, output: Path) -> None:
    TransformersConverter(source).convert(str(output), quantization="int8")
    AutoTokenizer.from_pretrained(source).backend_tokenizer.save(str(output / "tokenizer.json"))


def to_cross_encoder(source: str, output: Path) -> None:
    to_int8(source, output)
    weights = load_file(Path(source, "model.safetensors"))
    np.save(output / "head.npy", np.append(weights["classifier.weight"][0], weights["classifier.bias"]))


def to_static(source: str, output: Path) -> None:
    teacher, tokenizer = AutoModel.from_pretrained(source), AutoTokenizer.from_pretrained(source)
    distill_from_model(teacher, tokenizer, device="cpu", pca_dims=STATIC_DIMENSIONS).save_pretrained(output)


if __name__ == "__main__":
    form, source, output = sys.argv[1:]
    {"generator": to_int8, "cross-encoder": to_cross_encoder, "static": to_static}[form](source, Path(output))
