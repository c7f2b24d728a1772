import gc
import json
import os
import subprocess
import tempfile

import numpy as np
import pytest

from hoptrail.core.errors import DamagedIndexError, InputError, UnusableIndexError
from hoptrail.core.tasks import ProcessMap
from hoptrail.index import vectors
from hoptrail.index.bm25 import Query
from hoptrail.index.build import Builder
from hoptrail.index.corpus import Corpus
from hoptrail.index.folder import IndexFolder

OTTER = {"title": "Otter (animal)", "text": "Otters swim in rivers.", "redirects": ["Lutra"]}
HERON = {"title": "Heron", "text": "Herons wade in marshes."}


@pytest.fixture
def make(index, settings, write_lines):
    return lambda *records, **options: (
        Builder(index, settings, **options).build([write_lines(*records)]).manifest
    )


def titles(corpus):
    return [passage.title for passage in corpus.passages]


def state(folder):
    return {path: path.stat().st_mtime_ns for path in [folder, *folder.rglob("*")]}


def test_two_passages_are_found_by_term_phrase_name_and_vector(index, make, embedder):
    make(OTTER, HERON, embedder="static")
    corpus = Corpus.open(index)
    assert corpus.search(Query((("marsh", 1),)), 5) == [1]
    assert corpus.search(Query(phrase=("otter", "swim")), 5) == [0]
    assert corpus.search(Query(phrase=("swim", "otter")), 5) == []
    assert corpus.search(Query((("otter", 1),), within=(1,)), 5) == [1]
    assert corpus.named(["otter", "otteranimal", "lutra", "stork"]) == {
        "otter": [0],
        "otteranimal": [0],
        "lutra": [0],
    }
    assert corpus.nearest(embedder.embed(["wading bird of swamps"])[0], 5) == [1, 0]


def test_a_first_build_is_searchable_before_its_vectors(index, make):
    during = []
    make(
        OTTER, progress=lambda stage, *_: stage.startswith("Embedding") and during.append(Corpus.open(index))
    )
    assert titles(during[0]) == ["Otter (animal)"] and during[0].vectors is None
    assert Corpus.open(index).vectors is not None


def test_a_rebuild_is_published_only_with_its_vectors(index, make):
    make(OTTER)
    during = []
    make(HERON, progress=lambda *_: during.extend(titles(Corpus.open(index))))
    assert set(during) == {"Otter (animal)"}
    assert titles(Corpus.open(index)) == ["Heron"]


def test_a_failed_build_leaves_the_earlier_index_and_the_next_leaves_no_litter(
    index, make, a_segment_a_record
):
    make(OTTER)
    with pytest.raises(InputError, match="line 2"):
        make(HERON, {"title": "No text"})
    assert titles(Corpus.open(index)) == ["Otter (animal)"]
    make(OTTER)
    used = {part.name for manifest in IndexFolder(index).generations() for part in manifest.parts}
    assert {path.name for path in index.glob("parts/*")} == used


def test_a_killed_build_leaves_the_earlier_index_serving_and_the_next_build_works(
    index, make, command, tmp_path
):
    make(OTTER, dense=False)
    os.mkfifo(pipe := tmp_path / "pipe.jsonl")
    with (
        subprocess.Popen([command, "index", "build", pipe, "--index", index]) as builder,
        pipe.open("w") as source,
    ):
        print(json.dumps(HERON), file=source, flush=True)
        with pytest.raises(UnusableIndexError, match="Another build"):
            make(HERON)
        builder.kill()
    assert titles(Corpus.open(index)) == ["Otter (animal)"]
    make(HERON, dense=False)
    assert titles(Corpus.open(index)) == ["Heron"]


@pytest.mark.parametrize("name", ["thesis.docx", "parts", "CURRENT", ".profile"])
def test_a_build_refuses_a_folder_with_other_contents(index, make, name):
    index.mkdir()
    (index / name).write_text("mine")
    with pytest.raises(UnusableIndexError, match=f"holds {name}"):
        make(OTTER)
    assert [(path.name, path.read_text()) for path in index.iterdir()] == [(name, "mine")]


def test_segments_and_workers_do_not_change_the_index(index, make, a_segment_a_record):
    manifest = make(OTTER, {"title": "Blank", "text": " "}, HERON, run=ProcessMap(2))
    corpus = Corpus.open(index)
    assert len(manifest.segments) == 2
    assert corpus.named(["heron"]) == {"heron": [1]} and corpus.passages[1].title == "Heron"


def test_a_repeated_passage_is_returned_once(index, make, embedder):
    assert make(*[HERON] * 100, OTTER, embedder="static").passages == 2
    corpus = Corpus.open(index)
    assert corpus.search(Query((("heron", 1),)), 5) == corpus.named(["heron"])["heron"] == [0]
    assert corpus.nearest(embedder.embed(["heron"])[0], 5) == [0, 100]


def test_old_generations_are_pruned_but_never_under_a_reader(index, make):
    first = make(OTTER, dense=False)
    reader = Corpus.open(index)
    for _ in range(3):
        make(HERON, dense=False)
    IndexFolder(index).check(first)
    assert titles(reader) == ["Otter (animal)"]
    del reader
    gc.collect()
    make(HERON, dense=False)
    assert len(list((index / "generations").iterdir())) == 2
    assert not IndexFolder(index).place(first.bm25).exists()


def test_opening_many_times_never_fails_or_leaves_files_behind(index, make, tmp_path, monkeypatch):
    make(OTTER, dense=False)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    assert all(Corpus.open(index).search(Query((("otter", 1),)), 1) == [0] for _ in range(200))
    assert not list(scratch.rglob("*.json"))


def test_a_reader_writes_nothing(index, make):
    make(OTTER)
    before = state(index)
    assert Corpus.open(index).search(Query((("otter", 1),)), 1) == [0]
    assert state(index) == before


@pytest.mark.parametrize(
    "damage", [lambda data: None, lambda data: data[:-2], lambda data: b"\xff" + data[1:]]
)
def test_damage_to_any_file_is_reported(index, make, damage):
    manifest = make(OTTER, HERON)
    files = [
        *index.glob("parts/*/*"),
        index / "generations" / f"{manifest.generation}.json",
        index / "CURRENT",
    ]
    assert len(files) > 15
    for file in files:
        whole = file.read_bytes()
        file.unlink()
        if (damaged := damage(whole)) is not None:
            file.write_bytes(damaged)
        with pytest.raises(UnusableIndexError, match="hoptrail index build"):
            Corpus.open(index)
        file.write_bytes(whole)


def test_an_index_copied_without_its_lock_can_be_rebuilt(index, make):
    make(OTTER, dense=False)
    (index / "hoptrail.lock").unlink()
    assert make(HERON, dense=False).passages == 1


def test_a_damaged_index_can_be_built_over(index, make):
    make(OTTER, dense=False)
    (index / "CURRENT").write_text("../../elsewhere")
    with pytest.raises(DamagedIndexError):
        Corpus.open(index)
    make(HERON, dense=False)
    assert titles(Corpus.open(index)) == ["Heron"]


def test_a_newer_format_is_neither_opened_nor_built_over(index, make):
    manifest = make(OTTER, dense=False)
    (index / "generations" / f"{manifest.generation}.json").write_text('{"format": 3}')
    for attempt in (lambda: Corpus.open(index), lambda: make(HERON)):
        with pytest.raises(UnusableIndexError, match="format 3"):
            attempt()


def test_a_large_corpus_gets_compressed_vectors_that_still_find_each_one(tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "EXACT_UP_TO", 1000)
    points = np.random.default_rng(0).normal(size=(8000, 32)).astype(np.float32)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    vectors.VectorIndex.build(lambda: [points[:5000], points[5000:]], threads=1).save(tmp_path)
    index = vectors.VectorIndex.open(tmp_path)
    assert [index.search(points[n], 1) for n in range(0, 8000, 100)] == [[n] for n in range(0, 8000, 100)]
    assert (tmp_path / "index.faiss").stat().st_size < points.nbytes / 2


def test_whoever_may_read_the_folder_may_read_every_file_of_the_index(sample_index):
    wanted = sample_index.stat().st_mode & 0o044
    assert wanted and all(path.stat().st_mode & wanted == wanted for path in sample_index.rglob("*"))
