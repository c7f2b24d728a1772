import json
import shutil

import numpy as np
import pytest
import torch
import transformers

from hoptrail.core.errors import ModelError
from hoptrail.index.build import Builder
from hoptrail.index.corpus import Corpus
from hoptrail.runtime.devices import Device
from hoptrail.runtime.embedder import TEACHER
from hoptrail.runtime.encoder import DEFAULT_RECIPE, DEFAULT_TRANSFORMER, load_encoder, recorded_name
from hoptrail.runtime.models import download
from hoptrail.runtime.recipe import Recipe

TEXTS = ["Otters swim in rivers.", "Who?", "The grey heron wades in the Marl Fen. " * 60]
CPU = Device(gpu=False, threads=1)
MODULES = [
    {"path": "", "type": "sentence_transformers.models.Transformer"},
    {"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"},
]


def reference(folder, texts, max_tokens, pool):
    model, tokenizer = (
        auto.from_pretrained(folder) for auto in (transformers.AutoModel, transformers.AutoTokenizer)
    )
    with torch.inference_mode():
        tokens = (
            tokenizer(text, truncation=True, max_length=max_tokens, return_tensors="pt") for text in texts
        )
        pooled = [pool(model(one["input_ids"]).last_hidden_state[0]) for one in tokens]
        return torch.nn.functional.normalize(torch.stack(pooled)).numpy()


def configure(folder, files):
    for name, contents in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(contents))


@pytest.fixture
def model(tmp_path):
    """A tiny MPNet, which CTranslate2 cannot convert."""
    torch.manual_seed(0)
    shape = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.MPNetConfig(**shape, max_position_embeddings=42)
    transformers.MPNetModel(config).save_pretrained(folder := tmp_path / "my@model")
    transformers.AutoTokenizer.from_pretrained(download(TEACHER)).save_pretrained(folder)
    return folder


def test_the_default_agrees_with_transformers_and_with_its_own_files(settings):
    theirs = reference(download(TEACHER), TEXTS, 256, lambda states: states.mean(0))
    cosines = (load_encoder(DEFAULT_TRANSFORMER, settings).embed(TEXTS) * theirs).sum(axis=1)
    assert (cosines > [0.99, 0.97, 0.99]).all()  # int8's rounding averages out over a text's tokens
    assert Recipe.of(TEACHER) == DEFAULT_RECIPE and recorded_name(TEACHER) == DEFAULT_TRANSFORMER


def test_a_plain_transformer_gets_the_mean_of_as_many_tokens_as_it_has_positions_for(model, settings):
    ours = load_encoder(recorded_name(str(model)), settings).embed(TEXTS)
    assert np.allclose(ours, reference(model, TEXTS, 40, lambda states: states.mean(0)), atol=1e-4)


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda s: s[0]),
        ({"pooling_mode": "lasttoken"}, lambda s: s[-1]),
        ({"pooling_mode_weightedmean_tokens": True}, lambda s: torch.arange(1.0, len(s) + 1) @ s),
        ({"pooling_mode_mean_tokens": True, "include_prompt": False}, lambda s: s[3:].mean(0)),
        (
            {"pooling_mode_mean_tokens": True, "pooling_mode_max_tokens": True},
            lambda s: torch.cat([s.amax(0), s.mean(0)]),
        ),
    ],
)
def test_a_model_keeps_its_own_pooling_prompts_and_length(model, settings, pooling, pool):
    files = {
        "modules.json": MODULES,
        "1_Pooling/config.json": pooling,
        "sentence_bert_config.json": {"max_seq_length": 12},
        "config_sentence_transformers.json": {"prompts": {"query": "question: ", "passage": "text: "}},
    }
    configure(model, files)
    encoder = load_encoder(recorded_name(str(model)), settings)
    for prompt, ours in (("question: ", encoder.embed(TEXTS)), ("text: ", encoder.embed_many(TEXTS, CPU))):
        assert np.allclose(ours, reference(model, [prompt + text for text in TEXTS], 12, pool), atol=1e-4)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"modules.json": [{"path": "2_Dense", "type": "sentence_transformers.models.Dense"}]}, "2_Dense"),
        ({"modules.json": MODULES, "1_Pooling/config.json": {"pooling_mode": "median"}}, "median"),
        ({"modules.json": MODULES}, "1_Pooling"),
        ({"modules.json": [1]}, "cannot be read"),
        ({"config.json": {}}, "Cannot load"),
    ],
)
def test_a_model_that_cannot_be_run_as_it_is_meant_to_is_refused(model, settings, files, cause):
    configure(model, files)
    with pytest.raises(ModelError, match=cause):
        load_encoder(recorded_name(str(model)), settings)


def test_an_index_knows_its_model_folder_from_anywhere_and_by_its_contents(
    model, settings, tmp_path, write_lines, monkeypatch
):
    source, index = write_lines({"text": "Otters swim."}), tmp_path / "index"
    monkeypatch.chdir(tmp_path)
    Builder(index, settings, embedder=model.name).build([source])
    monkeypatch.chdir("/")
    name = Corpus.open(index).embedder
    model.rename(tmp_path / "elsewhere")
    with pytest.raises(ModelError, match=f"{model}, is missing"):
        load_encoder(name, settings)
    shutil.copytree(tmp_path / "elsewhere", model, copy_function=shutil.copyfile)
    assert load_encoder(name, settings).embed(["otter"]).shape == (1, 16)
    configure(model, {"sentence_bert_config.json": {"max_seq_length": 8}})
    with pytest.raises(ModelError, match="has changed"):
        load_encoder(name, settings)
    rebuilt = Builder(index, settings).build([source])
    assert rebuilt.reused_vectors == 0 and str(model) in rebuilt.manifest.embedder != name
