import gzip

import lightgbm
import numpy as np
import pytest

from hoptrail.core.errors import ModelError
from hoptrail.core.settings import EXTRACTOR, PRESET_READERS
from hoptrail.reader.extractive import ExtractiveReader
from hoptrail.runtime.cross_encoder import CROSS_ENCODER_ADAPTER, load_cross_encoder
from hoptrail.runtime.devices import Device
from hoptrail.runtime.extractor import load_extractor
from hoptrail.runtime.generator import Int8Generator, load_generator
from hoptrail.runtime.models import converted
from hoptrail.runtime.pooling import pooled
from hoptrail.runtime.pretrained import load_pretrained
from hoptrail.runtime.trees import Features, Trees

PROMPTS = [
    "Oslo: Oslo is the capital of Norway.\n\nQ: What is the capital of Norway?\nA:",
    "Nile: The Nile was mapped by John Speke in 1858.\n\nQ: Who mapped the Nile?\nA:",
    "Tags: A tag such as </s> ends nothing. The code is 4417.\n\nQ: What is the code?\nA:",
]


def test_int8_agrees_with_the_torch_reference(settings):
    int8 = load_generator(PRESET_READERS[settings.preset], settings)
    reference = load_generator(
        PRESET_READERS[settings.preset], settings.model_copy(update={"backend": "torch"})
    )
    for prompt in PROMPTS:
        ours, theirs = int8.generate(prompt, 20), reference.generate(prompt, 20)
        assert ours.text == theirs.text and ours.text in prompt
        assert ours.probability == pytest.approx(theirs.probability, abs=0.1)
        assert int8.count_tokens(prompt) == reference.count_tokens(prompt)


def test_the_int8_extractor_agrees_with_torch(settings, passage):
    backends = (settings.model_copy(update={"backend": name}) for name in ("ctranslate2", "torch"))
    int8, reference = (ExtractiveReader(load_extractor(EXTRACTOR, backend)) for backend in backends)
    for prompt in PROMPTS:
        text, question = prompt.removesuffix("\nA:").split("\n\nQ: ")
        chain = [passage(*text.split(": ", 1))]
        ours, theirs = int8.find(question, chain), reference.find(question, chain)
        assert ours.best == theirs.best and ours.margin == pytest.approx(theirs.margin, abs=2)


def test_a_model_that_cannot_be_converted_leaves_nothing_in_the_cache(tmp_path, settings):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "config.json").write_text("{}")
    with pytest.raises(ModelError, match="Cannot convert"):
        converted(str(tmp_path / "model"), "generator", settings.model_copy(update={"cache_dir": tmp_path}))
    assert not [path for path in (tmp_path / "models").iterdir() if path.is_dir()]


def test_a_damaged_conversion_names_its_folder(tmp_path):
    with pytest.raises(ModelError, match=f"{tmp_path}.*Delete"):
        Int8Generator(tmp_path, Device(gpu=False, threads=1))


def test_weights_for_other_features_are_refused(tmp_path):
    rows = np.arange(200, dtype=np.float32).reshape(100, 2)
    Trees.fit(rows, rows[:, 0] > 100, np.ones(100), np.zeros(100), ["a", "b"], {"num_iterations": 9}).save(
        tmp_path / "w"
    )
    low, high = Trees.load(tmp_path / "w", ["a", "b"]).predict(rows[[0, -1]])
    assert low < 0.5 < high
    with pytest.raises(ModelError, match="other features"):
        Trees.load(tmp_path / "w", ["b", "a"])


def test_a_contrasted_feature_says_how_far_behind_the_best_each_row_is():
    features = Features()
    features.contrasted(float)
    assert features.names == ["float", "float_behind_best"]
    np.testing.assert_equal(features.matrix(["1", "4", "nan"]), [[1, 3], [4, 0], [np.nan, np.nan]])


def test_the_int8_cross_encoder_agrees_with_torch(settings):
    pairs = [
        ("Who composed Rusalka?", text) for text in ("Rusalka is an opera by Dvořák.", "Oslo is in Norway.")
    ]
    adapter = settings.weights_dir / CROSS_ENCODER_ADAPTER
    model, tokenizer = load_pretrained(adapter, "AutoModelForSequenceClassification")
    reference = model(**tokenizer(pairs, padding=True, return_tensors="pt")).logits[:, 0].tolist()
    assert load_cross_encoder(settings.weights_dir, settings).score(pairs) == pytest.approx(
        reference, abs=0.3
    )


def test_the_pooling_for_a_gpu_gives_the_same_vectors_in_half_precision(embedder):
    texts = ["Rusalka is an opera by Antonín Dvořák.", "", "word " * 2000, "Oslo"]
    assert pooled(*embedder.tokenized(texts), "cpu") == pytest.approx(embedder.embed(texts), abs=5e-3)


def test_the_batch_for_a_gpu_gives_each_pair_its_own_score(settings):
    encoder = load_cross_encoder(settings.weights_dir, settings)
    pairs = [("Who composed Rusalka?", "Rusalka is an opera by Dvořák, in three acts."), ("Where?", "Oslo.")]
    assert encoder._score_batch(pairs) == pytest.approx(encoder.score(pairs), abs=0.3)


def test_trees_predict_as_lightgbms_own_package_does(settings):
    path = settings.weights_dir / "verifier.txt.gz"
    reference = lightgbm.Booster(model_str=gzip.decompress(path.read_bytes()).decode())
    rows = np.random.default_rng(0).normal(size=(reference.num_feature(), 50)).astype(np.float32).T
    rows[rows > 1] = np.nan
    assert (
        Trees.load(path, reference.feature_name()).log_odds(rows).tolist()
        == reference.predict(rows, raw_score=True).tolist()
    )
