import numpy as np
import pytest

from hoptrail.core.errors import InputError, ModelError
from hoptrail.core.tasks import ProcessMap
from hoptrail.index import embedding
from hoptrail.index.build import Builder
from hoptrail.index.corpus import Corpus
from hoptrail.index.folder import IndexFolder
from hoptrail.index.inspection import describe
from hoptrail.runtime.embedder import STATIC, TEACHER
from hoptrail.runtime.encoder import DEFAULT_TRANSFORMER, load_encoder

OTTER, HERON = {"text": "Otters swim in rivers."}, {"text": "Herons wade in marshes."}
ITEMS = [{"text": f"Item {number} is in stock."} for number in range(7)]


@pytest.fixture
def make(index, settings, write_lines):
    return lambda *records, **options: Builder(index, settings, **options).build([write_lines(*records)])


@pytest.fixture
def nearest(index, settings):
    def text(query):
        corpus = Corpus.open(index)
        (number,) = corpus.nearest(load_encoder(corpus.embedder, settings).embed([query])[0], 1)
        return corpus.passages[number].text

    return text


def test_a_small_corpus_gets_the_transformer(index, make, nearest):
    make(OTTER, HERON)
    assert describe(index).embedder == DEFAULT_TRANSFORMER
    assert nearest("a long-legged bird of swamps") == HERON["text"]


def test_the_default_goes_by_the_amount_of_text_that_has_no_vector(make, monkeypatch):
    monkeypatch.setattr(embedding, "AFFORDABLE_BYTES", 400)
    assert make({"text": "Long words. " * 40}).manifest.embedder == STATIC
    assert make(*ITEMS).manifest.embedder == DEFAULT_TRANSFORMER
    grown = make(*ITEMS, OTTER, HERON)
    assert (grown.manifest.embedder, grown.reused_vectors) == (DEFAULT_TRANSFORMER, 7)


def test_a_choice_lasts_until_another_is_made(make):
    make(OTTER, embedder="static")
    make(OTTER, dense=False)
    assert make(OTTER).manifest.embedder == STATIC
    changed = make(OTTER, embedder="auto")
    assert (changed.manifest.embedder, changed.reused_vectors) == (DEFAULT_TRANSFORMER, 0)
    assert make(OTTER).manifest.chosen_embedder is None


@pytest.mark.parametrize(("affordable", "embedder"), [(0, STATIC), (100, DEFAULT_TRANSFORMER)])
def test_additions_keep_the_embedder_whatever_a_build_would_choose(
    builder, make, nearest, write_lines, monkeypatch, affordable, embedder
):
    monkeypatch.setattr(embedding, "AFFORDABLE_BYTES", affordable)
    monkeypatch.setattr(embedding, "TEXTS_PER_TASK", 2)
    make(OTTER)
    monkeypatch.setattr(embedding, "AFFORDABLE_BYTES", 0 if affordable else 10**6)
    builder().add([write_lines(*ITEMS, name="items.jsonl")])
    write_lines(OTTER, HERON)
    assert builder().sync().manifest.embedder == embedder
    assert nearest("wading bird of swamps") == HERON["text"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"embedder": "./no/such/model"}, "no model folder"),
        ({"embedder": "not a name"}, "Cannot download"),
        ({"embedder": " "}, "empty"),
        ({"embedder": "static", "dense": False}, "--no-dense"),
    ],
)
def test_a_bad_embedder_fails_before_the_sources_are_read(make, options, cause):
    with pytest.raises((InputError, ModelError), match=cause):
        make({"title": "A record that would stop the build"}, **options)


def test_progress_counts_up_to_the_total_whatever_the_workers(make, monkeypatch):
    monkeypatch.setattr(embedding, "TEXTS_PER_TASK", 3)
    make(ITEMS[0])
    reports = []
    make(*ITEMS, run=ProcessMap(2), progress=lambda *report: reports.append(report))
    assert [report[1:] for report in reports if report[0].startswith("Embedding")] == [(0, 7), (4, 7), (7, 7)]


def test_a_stopped_build_keeps_its_finished_tasks_even_if_the_source_changes(
    index, make, settings, monkeypatch
):
    def stop(stage, done, total):
        if stage.startswith("Embedding") and done == 4:
            raise KeyboardInterrupt

    monkeypatch.setattr(embedding, "TEXTS_PER_TASK", 2)
    with pytest.raises(KeyboardInterrupt):
        make(*ITEMS, embedder=TEACHER, progress=stop)
    assert len(Corpus.open(index)) == 7
    monkeypatch.setattr(embedding, "AFFORDABLE_BYTES", 0)
    assert make(OTTER, *ITEMS).reused_vectors == 4
    corpus = Corpus.open(index)
    fresh = load_encoder(corpus.embedder, settings).embed([p.titled_text for p in corpus.passages])
    cosines = [corpus.stored_vectors.similarities(vector, [n])[0] for n, vector in enumerate(fresh)]
    assert np.allclose(cosines, 1, atol=5e-3)
    used = {part.name for manifest in IndexFolder(index).generations() for part in manifest.parts}
    assert {path.name for path in index.glob("parts/*")} == used and not [*index.glob("unfinished/*")]
