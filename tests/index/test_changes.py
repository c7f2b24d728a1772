import json
import random
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from hoptrail.core.errors import DamagedIndexError, InputError, UnusableIndexError
from hoptrail.index import vectors
from hoptrail.index.bm25 import Query
from hoptrail.index.corpus import Corpus
from hoptrail.index.folder import IndexFolder
from hoptrail.index.inspection import verify

OTTER = {"title": "Otter", "text": "Otters swim in rivers."}
HERON = {"title": "Heron", "text": "Herons wade in marshes."}
# Stops the process dead at the Nth flush to disk, of which every step of a build has at least one.
CRASHING = """
import os, sys
from pathlib import Path
from hoptrail.core.settings import Settings
from hoptrail.index.build import Builder
index, source = map(Path, sys.argv[1:3])
for allowed in range(1000):
    if not (child := os.fork()):
        flushes = iter(range(allowed))
        os.fsync = lambda _: next(flushes, None) is None and os._exit(9)
        getattr(Builder(Path(f"{index}-{allowed}"), Settings.load(), dense=False), sys.argv[3])([source])
        os._exit(0)
    if not os.waitpid(child, 0)[1] or not Path(f"{index}-{allowed + 1}").exists():
        break
print(allowed)
"""


def texts(index):
    corpus = Corpus.open(index)
    return [passage.text for number, passage in enumerate(corpus.passages) if number not in corpus.removed]


@pytest.fixture
def notes(tmp_path):
    (folder := tmp_path / "notes").mkdir()
    for name in ("a", "b"):
        (folder / f"{name}.md").write_text(f"# Minutes\n\nNote {name}.")
    return folder


def test_a_killed_build_resumes_and_leaves_no_worker(index, builder, write_lines, tmp_path):
    source = write_lines(*({"title": f"T{n}", "text": f"Text {n}."} for n in range(6)))
    script = (
        "import os, sys, pathlib; from hoptrail.index import build, segments, splitting\n"
        "from hoptrail.core import settings, tasks\n"
        "segments.SEGMENT_BYTES = splitting._PIECE_BYTES = 1\n"
        "progress = lambda stage, done, _: done == 4 and os.kill(os.getpid(), 9)\n"
        "index, source = map(pathlib.Path, sys.argv[1:])\n"
        "build.Builder(index, settings.Settings.load(), False, progress, tasks.ProcessMap(2)).build([source])"
    )
    # The pipe closes only when the workers have ended too.
    assert subprocess.run([sys.executable, "-c", script, index, source], capture_output=True).returncode == -9
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("hoptrail.index.segments.SEGMENT_BYTES", 1)
        patch.setattr("hoptrail.index.splitting._PIECE_BYTES", 1)
        source.write_text(source.read_text().replace("Text 1", "Edit 1"))
        assert builder().build([source]).resumed == 3
    assert texts(index) == ["Text 0.", "Edit 1.", *(f"Text {n}." for n in range(2, 6))]


@pytest.mark.parametrize("change", ["build", "add"])
def test_a_crash_at_any_step_leaves_one_whole_generation(index, builder, settings, write_lines, change):
    builder().build([write_lines(OTTER)])
    for copy in range(60):
        shutil.copytree(index, f"{index}-{copy}")
    source = write_lines(HERON, name="new.jsonl")
    steps = int(subprocess.check_output([sys.executable, "-c", CRASHING, index, source, change]))
    old, new = [OTTER["text"]], [OTTER["text"]] * (change == "add") + [HERON["text"]]
    crashed = [Path(f"{index}-{step}") for step in range(steps + 1)]
    assert 20 < steps < 59 and [texts(path) for path in crashed] == [old] * (steps - 1) + [new] * 2
    for path in crashed[::4]:
        getattr(type(builder())(path, settings, dense=False), change)([source])
        assert texts(path) == new and verify(path, settings)


@pytest.mark.parametrize(("largest_file", "records"), [(100, 1), (70_000, 1), (400_000, 500)])
def test_a_full_disk_is_named_and_changes_nothing(
    index, builder, command, write_lines, largest_file, records
):
    """The limits stop the store, tantivy and FAISS in turn."""
    builder(dense=True, embedder="static").build([write_lines(OTTER)])
    before, chance = set(index.rglob("*")), random.Random(0)
    words = " ".join(f"{chance.getrandbits(24):x}" for _ in range(12_000 if largest_file == 70_000 else 1))
    source = write_lines(*({"title": str(n), "text": [words]} for n in range(records)))

    def limited():
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)

    done = subprocess.run(
        [command, "index", "build", source, "--index", index],
        preexec_fn=limited,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "Error: Cannot write to" in done.stderr and "Traceback" not in done.stderr
    assert texts(index) == [OTTER["text"]] and set(index.rglob("*")) - {index / "unfinished"} == before - {
        index / "unfinished"
    }


def test_adding_a_file_replaces_all_of_it_and_nothing_of_another(index, builder, notes, write_lines):
    builder().build([notes, write_lines(OTTER | {"id": 1}, HERON, {"text": "Old."}, name="daily.jsonl")])
    (notes / "a.md").write_text("# Minutes\n\nNote a, corrected.")
    records = OTTER | {"id": 1, "text": "Otters dive."}, {"text": "New."}
    builder().add([notes / "a.md", write_lines(*records, name="daily.jsonl")])
    other = write_lines(OTTER | {"id": 1, "text": "Another otter."}, name="other.jsonl")
    assert not builder().add([other]).replaced.count
    assert sorted(texts(index)) == ["Another otter.", "New.", "Note a, corrected.", "Note b.", "Otters dive."]


def test_records_that_share_only_an_id_or_a_title_are_distinct(index, builder, write_lines):
    builder().build([write_lines({"id": 1, "text": "Apples."}, HERON, HERON | {"text": "Another."})])
    assert not builder().add([write_lines({"id": 1, "text": "Cars."}, name="b.jsonl")]).replaced.count
    assert (
        builder()
        .add([write_lines({"id": 1, "title": "Now", "text": "Vans."}, name="b.jsonl")])
        .replaced.count
    )
    with pytest.raises(InputError, match="names 2 documents"):
        builder().remove(["Heron"])
    assert texts(index) == ["Apples.", HERON["text"], "Another.", "Vans."]


def test_a_removed_document_is_never_returned(index, builder, embedder, write_lines):
    builder(dense=True, embedder="static").build([write_lines(OTTER, HERON, HERON)])
    builder().remove(["Heron"])
    builder().add([write_lines({"title": "Eel", "text": "Eels wriggle."}, name="more.jsonl")])
    corpus = Corpus.open(index)
    assert corpus.search(Query((("heron", 1),)), 5) == [] and corpus.named(["heron"]) == {}
    nearest = corpus.nearest(embedder.embed(["heron"])[0], 5)
    assert sorted(corpus.passages[number].title for number in nearest) == ["Eel", "Otter"]


def test_a_document_is_removed_by_any_name_that_is_its_alone(index, builder, notes, write_lines, tmp_path):
    twin = shutil.copytree(notes, tmp_path / "notes-copy")
    builder().build(
        [notes, twin, write_lines(OTTER | {"id": "o1"}, HERON, {"text": "Last.", "url": "u://l"})]
    )
    for names, cause in (
        (["Minutes"], "names 4 documents"),
        (["o1", "Stork"], "nothing was removed"),
        ([""], "empty"),
    ):
        with pytest.raises(InputError, match=cause):
            builder().remove(names)
    shutil.rmtree(notes)
    builder().remove([str(notes), str(twin / "a.md"), "o1", Corpus.open(index).passages[5].id])
    assert texts(index) == ["Note b.", "Last."]
    with pytest.raises(InputError, match="empty"):
        builder().remove(["Minutes", "u://l"])


def test_a_rebuild_keeps_what_it_cannot_read_and_lists_what_is_gone(index, builder, notes):
    (notes / "c.md").write_text("Note c.")
    builder().build([notes])
    (notes / "a.md").write_bytes(b"\0\xff" * 99)
    (notes / "c.md").unlink()
    for name in ("photo.png", "~$lock.docx", ".hidden.md", "broken.pdf"):
        (notes / name).write_text("Words.")
    for gone in (1, 0):
        outcome = builder().build([notes])
        assert [Path(problem.file.name).name for problem in outcome.skipped] == ["a.md", "broken.pdf"]
        assert (outcome.kept.count, outcome.gone.count, outcome.other_kinds) == (1, gone, {".png": 1})
        assert texts(index) == ["Note b.", "Note a."]


@pytest.mark.parametrize(("name", "left"), [("c.jsonl", ""), ("c.jsonl", "\n"), ("c.json", "")])
def test_an_emptied_file_loses_its_text(index, builder, notes, name, left):
    (notes / name).write_text('{"text": "Note c."}')
    builder().build([notes])
    (notes / name).write_text(left)
    assert builder().build([notes]).gone.count == 1
    assert texts(index) == ["Note a.", "Note b."]


def test_every_command_takes_a_tilde_for_the_home_folder(cli, notes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    built = cli("index", "build", notes, "--index=~/kept", "--no-dense", HOME=str(tmp_path / "home"))
    assert built.returncode == 0 and (tmp_path / "home/kept/CURRENT").exists()


def test_skip_bad_goes_on_past_a_record_of_a_named_file(index, builder, write_lines):
    source = write_lines(OTTER, {"title": "No text"}, HERON)
    (problem,) = builder(skip_bad=True).build([source]).skipped
    assert problem.place == "line 2" and len(texts(index)) == 2


def test_a_rebuild_reuses_the_vectors_of_unchanged_passages(
    index, builder, embedder, write_lines, a_segment_a_record
):
    builder(dense=True, embedder="static").build([write_lines(OTTER, HERON)])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("hoptrail.index.segments.SEGMENT_BYTES", 10**6)
        outcome = builder(dense=True, embedder="static").build(
            [write_lines(HERON, {"text": "Eels wriggle."}, OTTER)]
        )
    stored = vectors.read_vectors(IndexFolder(index).place(outcome.manifest.segments[0].vectors))
    fresh = embedder.embed([passage.titled_text for passage in Corpus.open(index).passages])
    assert outcome.reused_vectors == 2 and np.allclose(stored, fresh, atol=1e-3)


def test_additions_reach_the_vectors_across_the_change_to_compressed_ones(
    index, builder, embedder, write_lines, monkeypatch
):
    monkeypatch.setattr(vectors, "EXACT_UP_TO", 300)
    monkeypatch.setattr("hoptrail.index.generations._MOST_OUTSIDE_FAISS", 1)
    builder(dense=True, embedder="static").build([write_lines(*({"text": f"Item {n}"} for n in range(300)))])
    for number, word in enumerate(["heron", "violin", "glacier", "bread"], 300):
        builder().add([write_lines({"text": word}, name=f"{word}.jsonl")])
        assert Corpus.open(index).nearest(embedder.embed([word])[0], 1) == [number]


def test_a_rollback_can_itself_be_undone(index, builder, write_lines):
    first = builder().build([write_lines(OTTER)]).manifest
    with pytest.raises(InputError, match="no earlier generation"):
        builder().rollback()
    second = builder().build([write_lines(HERON)]).manifest
    assert builder().rollback().generation == first.generation and texts(index) == [OTTER["text"]]
    assert builder().rollback(second.generation) and texts(index) == [HERON["text"]]


def test_only_a_build_makes_an_index(index, builder, write_lines):
    with pytest.raises(UnusableIndexError, match="no index"):
        builder().add([write_lines(OTTER)])
    assert not index.exists()


def test_verify_finds_damage_that_opening_does_not_look_for(
    index, builder, settings, write_lines, monkeypatch
):
    monkeypatch.setattr("hoptrail.index.folder._HASHED_ON_OPEN_BYTES", 0)
    builder().build([write_lines(OTTER)])
    (ids,) = index.glob("parts/*/ids.npy")
    ids.write_bytes(ids.read_bytes()[:-1] + b"?")
    assert Corpus.open(index)
    with pytest.raises(DamagedIndexError, match=r"ids\.npy has changed"):
        verify(index, settings)


def test_the_commands(index, cli, notes, write_lines):
    assert "Indexed 2 passages" in cli("index", "build", notes, "--index", index, "--no-dense").stdout
    assert "has 3 passages" in cli("index", "add", write_lines(OTTER), "--index", index).stdout
    assert (
        "Removed 2 documents: Minutes" in cli("index", "remove", "Minutes", "--all", "--index", index).stdout
    )
    assert "3 passages again" in cli("index", "rollback", "--index", index).stdout
    assert "is whole" in cli("index", "verify", "--index", index).stdout
    assert json.loads(cli("index", "info", "--json", "--index", index).stdout)["documents"] == 3
