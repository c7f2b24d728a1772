"""An index stays in step with its files, and what was deleted or removed stays away."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from hoptrail.core.errors import BusyIndexError, InputError
from hoptrail.core.tasks import ProcessMap
from hoptrail.index import downloads, splitting
from hoptrail.index.bm25 import Query
from hoptrail.index.build import Builder
from hoptrail.index.corpus import Corpus
from hoptrail.index.documents import Document, Section
from hoptrail.index.folder import IndexFolder
from hoptrail.index.identity import identity
from hoptrail.index.inspection import describe, verify
from hoptrail.index.sources import read_documents
from hoptrail.index.survey import Changes
from hoptrail.index.watching import watch
from hoptrail.service.jobs import JobRequest, Jobs

SECRET = "The partner is Zebrafish. The price is nine million. Nobody may know."
CANTEEN, LEASE = "The canteen opens at nine.", "The lease ends in May."


def served(index):
    corpus = Corpus.open(index)
    live = [passage for number, passage in enumerate(corpus.passages) if number not in corpus.removed]
    return sorted(live, key=lambda passage: passage.id)


def texts(index):
    return {passage.text for passage in served(index)}


def write(path, text):
    """Save as an editor does, to a new inode."""
    path.parent.mkdir(parents=True, exist_ok=True)
    (draft := path.with_name(".draft")).write_text(text)
    return draft.replace(path)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def dump(*pages):
    return f"<mediawiki>{''.join(f'<page><ns>0</ns>{page}</page>' for page in pages)}</mediawiki>"


def state(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_ctime_ns) for path in [folder, *folder.rglob("*")]}


@pytest.fixture
def docs(tmp_path, builder):
    folder = tmp_path / "docs"
    for place, text in {"canteen.txt": CANTEEN, "deals/secret.txt": SECRET, "deals/lease.txt": LEASE}.items():
        write(folder / place, text)
    builder().build([folder])
    return folder


@pytest.fixture
def fresh(tmp_path_factory, settings):
    def build(*sources):
        Builder(index := tmp_path_factory.mktemp("fresh"), settings, dense=False).build(sources)
        return served(index)

    return build


@pytest.mark.parametrize("seed", range(6))
def test_any_changes_and_syncs_give_what_a_fresh_build_would(index, builder, fresh, tmp_path, seed):
    chance, numbers = random.Random(seed), iter(range(10**6))
    folder, removed, shared = tmp_path / "docs", set(), {"id": "twin", "text": "In several files."}

    def place(suffix):
        return folder / chance.choice(["", "a", "b", "a/c"]) / f"file{next(numbers)}{suffix}"

    def fill(path):
        facts = [f"Fact {next(numbers)}." for _ in range(chance.randrange(4))]
        records = [{"text": fact} for fact in facts] + [shared, {"text": None}][: chance.randrange(3)]
        write(path, lines(*records) if path.suffix == ".jsonl" else " ".join(facts))

    def move(old, new):
        new.parent.mkdir(parents=True, exist_ok=True)
        old.rename(new)
        return {new / path.relative_to(old) if path.is_relative_to(old) else path for path in removed}

    write(folder / "anchor.md", "Always here.")
    for _ in range(8):
        fill(place(chance.choice([".txt", ".jsonl"])))
    builder().build([folder])
    for _ in range(12):
        given, untouched = [], sorted(folder.rglob("file*"))
        chance.shuffle(untouched)
        for action in chance.choices(["create", "edit", "rename", "delete", "touch"], k=chance.randrange(4)):
            if action == "create" or not untouched:
                fill(place(chance.choice([".txt", ".jsonl"])))
            elif action == "rename":
                removed = move(path := untouched.pop(), place(path.suffix))
            else:
                {"edit": fill, "delete": Path.unlink, "touch": Path.touch}[action](untouched.pop())
        if chance.random() < 0.2:
            removed = move(folder, folder := tmp_path / f"docs{next(numbers)}")
            given = [folder]
        chance.choice([lambda: builder().sync(given)] * 4 + [lambda: builder().build([folder])])()  # noqa: B023
        sources = sorted({Path(p.source) for p in served(index)} - {folder / "anchor.md"})
        if sources and chance.random() < 0.4:
            removed.add(path := chance.choice(sources))
            builder().remove([str(path)])
        aside = {path: path.with_name(f".{path.name}") for path in removed if path.exists()}
        for path, hidden in aside.items():
            path.rename(hidden)
        expected = fresh(folder)
        for path, hidden in aside.items():
            hidden.rename(path)
        assert served(index) == expected and not describe(index).stale


def test_a_sync_from_another_folder_cites_files_as_the_build_did(index, builder, docs, fresh, monkeypatch):
    monkeypatch.chdir(docs.parent)
    builder().build([Path("docs")])
    write(docs / "deals/new.txt", "New.")
    write(docs / "canteen.txt", "It has closed.")
    (docs / "deals/lease.txt").unlink()
    expected = fresh(Path("docs"))
    monkeypatch.chdir("/")
    assert describe(index).stale and describe(index).changes == Changes(1, 1, 1)
    assert builder().sync().changes == Changes(1, 1, 1)
    assert served(index) == expected and not describe(index).stale


def test_an_edit_that_keeps_size_and_time_is_noticed(index, builder, docs):
    before = (path := docs / "canteen.txt").stat()
    path.write_text(CANTEEN.replace("nine", "five"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    builder().sync()
    assert "The canteen opens at five." in texts(index)


def test_a_sync_with_no_change_writes_nothing(index, builder, docs):
    write(docs / "broken.pdf", "Not one.")
    write(docs / "empty.txt", "")
    (docs / "link.txt").symlink_to("nowhere")
    builder().remove([str(docs / "deals/secret.txt")])
    builder().sync()
    before = state(index)
    for path in docs.rglob("*.*"):
        os.utime(path, follow_symlinks=False)
    outcome = builder().sync()
    assert outcome.changes is None and state(index) == before
    assert len(outcome.skipped) == 3 and outcome.withheld.count == 1


@pytest.mark.parametrize("way", ["sync", "add", "add one file", "build"])
def test_a_moved_folder_is_recognised(index, builder, docs, fresh, way):
    builder().remove([str(docs / "deals/secret.txt")])
    moved = shutil.copytree(docs, docs.with_name("moved"))
    shutil.rmtree(docs)
    write(moved / "canteen.txt", "It has closed.")
    write(moved / "deals/secret.txt", "Another secret.")
    getattr(builder(), way.split()[0])([moved / "canteen.txt" if way == "add one file" else moved])
    (moved / "deals/secret.txt").unlink()
    assert served(index) == fresh(moved) and describe(index).sources == (moved.as_uri(),)


@pytest.mark.parametrize("kept_in", ["index", "docs/index"])
def test_a_folder_that_moved_with_its_index_is_found(settings, tmp_path, fresh, kept_in):
    write(tmp_path / "old/docs/a.txt", LEASE)
    Builder(tmp_path / "old" / kept_in, settings, dense=False).build([tmp_path / "old/docs"])
    new = (tmp_path / "old").rename(tmp_path / "new")
    write(new / "docs/b.txt", CANTEEN)
    assert Builder(new / kept_in, settings).sync().changes == Changes(new=1)
    assert served(new / kept_in) == fresh(new / "docs")


@pytest.mark.parametrize("emptied", [False, True])
def test_a_missing_or_empty_folder_is_refused_until_it_is_given_up(index, builder, docs, tmp_path, emptied):
    builder().add([write(tmp_path / "other/a.txt", "Other.").parent])
    shutil.rmtree(docs)
    if emptied:
        docs.mkdir()
    with pytest.raises(InputError, match=r"nothing was changed.*index sync NEW_PLACE.*index remove"):
        builder().sync()
    assert len(texts(index)) == 4 and describe(index).missing_sources == (str(docs),)
    builder().remove([str(docs)])
    assert builder().sync().changes is None and texts(index) == {"Other."}


def test_another_folder_is_not_taken_for_a_source(index, builder, docs, tmp_path):
    other = write(tmp_path / "other/canteen.txt", "Another canteen.").parent
    with pytest.raises(InputError, match="not a source"):
        builder().sync([other])
    docs.rename(tmp_path / "unmounted")
    builder().add([other])
    assert len(texts(index)) == 4


def test_a_named_file_is_followed_until_it_is_deleted(index, builder, docs, tmp_path):
    builder().add([note := write(tmp_path / "note.txt", "A note.")])
    note = note.rename(tmp_path / "memo.txt")
    builder().sync()
    assert [p.source for p in served(index) if p.text == "A note."] == [str(note)]
    note.unlink()
    builder().sync()
    assert "A note." not in texts(index)


def test_a_file_that_is_added_alone_takes_its_place_in_its_folder(index, builder, docs, fresh):
    (docs / "canteen.txt").rename(docs / "deals/food.txt")
    builder().add([docs / "deals/food.txt"])
    assert served(index) == fresh(docs) and describe(index).sources == (docs.as_uri(),)


def test_a_named_corpus_is_left_alone(index, builder, settings, docs, tmp_path, monkeypatch):
    monkeypatch.setitem(downloads.CORPORA, "wiki", downloads.Download("https://example.org/wiki.jsonl"))
    cached = write(tmp_path / "cache/corpora/wiki.jsonl", lines({"text": "An article."}))
    builder(settings=settings.model_copy(update={"cache_dir": tmp_path / "cache"})).add([Path("wiki")])
    cached.unlink()
    (docs / "canteen.txt").unlink()
    assert builder().sync().changes == Changes(gone=1) and texts(index) == {"An article.", LEASE, SECRET}
    assert describe(index).sources == (docs.as_uri(), "wiki")


def rename_and_rewrite(path):
    path.write_text("Quite another text.")
    if not identity(path.rename(path.with_name("b.txt"))):
        pytest.skip("this file system keeps no birth times")


def rename_and_edit(path):
    write(path.with_name("b.txt"), SECRET.replace("nine", "ten"))
    path.unlink()


@pytest.mark.parametrize("again", ["sync", "build", "add"])
@pytest.mark.parametrize(
    "change",
    [
        lambda path: write(path, "Another secret."),
        lambda path: shutil.copy(path, path.with_name("copy.txt")),
        lambda path: path.parent.rename(path.parent.with_name("closed")),
        rename_and_rewrite,
        rename_and_edit,
    ],
)
def test_a_removed_file_stays_out(index, builder, docs, change, again):
    builder().remove(["secret"])
    change(docs / "deals/secret.txt")
    for _ in range(2):
        outcome = getattr(builder(), again)([docs])
        assert texts(index) == {CANTEEN, LEASE} and "hoptrail index add" in " ".join(outcome.notes())


def test_a_new_file_is_not_taken_for_a_removed_one_that_was_deleted(index, builder, docs):
    builder().remove(["secret"])
    (docs / "deals/secret.txt").unlink()
    (docs / "deals/new.txt").write_text("The partner is Walrus.")
    builder().sync()
    assert "The partner is Walrus." in texts(index)


def test_a_removal_is_undone_by_adding_what_was_named_or_by_a_rollback(index, builder, docs):
    builder().add([write(docs / "deals/draft.txt", "").parent])
    builder().remove([str(docs / "deals")])
    write(docs / "deals/later.txt", "Later.")
    write(docs / "deals/draft.txt", "Later.")
    builder().add([docs])
    assert texts(index) == {CANTEEN}
    assert builder().add([docs / "deals/lease.txt"]).back.count == 1 and texts(index) == {CANTEEN, LEASE}
    builder().add([docs / "deals"])
    builder().remove(["canteen"])
    builder().rollback()
    builder().build([docs])
    assert texts(index) == {CANTEEN, LEASE, SECRET, "Later."}


def test_removed_records_stay_out_of_a_file_that_is_edited_and_renamed(index, builder, docs):
    twins = [{"title": "Twin", "text": f"Twin {number}."} for number in range(2)]
    people = write(docs / "p.jsonl", lines({"id": 1, "text": "Ann."}, {"title": "Bo", "text": "Bo."}, *twins))
    builder().sync()
    builder().remove(["1", "Bo", next(p.id for p in served(index) if p.text == "Twin 0.")])
    write(people, lines(*twins, {"id": 1, "text": "Ann moved."}, {"title": "Bo", "text": "Bo moved."}))
    builder().sync()
    people.rename(docs / "people.jsonl")
    assert builder().sync().withheld.count == 3 and texts(index) == {CANTEEN, LEASE, SECRET, "Twin 1."}


def test_a_bad_line_keeps_no_deleted_record(index, builder, docs):
    write(docs / "p.jsonl", lines({"text": "Bo."}, {"text": None}))
    builder().sync()
    write(docs / "p.jsonl", lines({"text": None}))
    builder().sync()
    assert "Bo." not in texts(index)


def test_the_only_file_can_be_emptied_and_filled_again(index, builder, tmp_path):
    builder(dense=True, embedder="static").build([note := write(tmp_path / "note.txt", SECRET)])
    for text in ("", LEASE):
        write(note, text)
        builder().sync()
        assert texts(index) == {text} - {""}


def test_an_unreadable_file_keeps_its_earlier_version_and_counts_as_stale(index, builder, docs):
    write(docs / "deals/deck.pptx", "Not one.")
    builder().add([write(docs / "list.json", json.dumps({"owner": "Ann"}))])
    before = texts(index)
    write(docs / "list.json", '{"owner": "B')
    moved = docs.with_name("moved")
    for step in (lambda: [], lambda: [], lambda: [docs.rename(moved)]):
        assert builder().sync(step()).kept.count == 1
        assert texts(index) == before and describe(index).changes == Changes(changed=1)
    (moved / "list.json").unlink()
    builder().sync()
    assert texts(index) == {CANTEEN, LEASE, SECRET}


def test_an_unreadable_file_is_tried_again_when_other_packages_are_installed(builder, docs, monkeypatch):
    write(docs / "broken.pdf", "Not one.")
    builder().sync()
    assert builder().sync().changes is None
    monkeypatch.setattr("sys.path", [*sys.path, str(docs / ".site-packages")])
    (docs / ".site-packages/reader-1.dist-info").mkdir(parents=True)
    assert builder().sync().changes is not None and builder().sync().changes is None


def test_redirects_follow_their_file(index, builder, docs):
    heron = "<title>Heron</title><revision><text>Herons wade.</text></revision>"
    write(docs / "articles.xml", dump(heron))
    for name in ("Ardea", "Hern"):
        write(docs / "redirects.xml", dump(f'<title>{name}</title><redirect title="Heron"/>'))
        builder().sync()
        assert [*Corpus.open(index).named(["ardea", "hern"])] == [name.lower()]


def test_many_syncs_pile_nothing_up(index, builder, settings, embedder, docs):
    write(docs / "many.jsonl", lines(*({"text": f"Item {number}"} for number in range(120))))
    builder(dense=True, embedder="static").build([docs])
    for number in range(30):
        write(docs / "canteen.txt", f"The violin number {number}.")
        manifest = builder().sync().manifest
        assert len(manifest.segments) <= 8 and len(manifest.deleted) <= 13
        corpus = Corpus.open(index)
        found = corpus.nearest(embedder.embed(["violin"])[0], 1)
        assert found == corpus.search(Query((("violin", 1),)), 5) == corpus.named(["canteen"])["canteen"]
        assert corpus.passages[found[0]].text == f"The violin number {number}."
    assert verify(index, settings).passages == 123


def read_with_charts(data, file):
    return [Document(file.key, file.title, (Section(data.decode()),), file.name, left_out=(("chart", 2),))]


def test_what_readers_leave_out_is_reported(builder, docs, monkeypatch, caplog, a_segment_a_record):
    monkeypatch.setitem(splitting.DOCUMENT_READERS, ".rtf", (read_with_charts, 99))
    monkeypatch.chdir(docs)
    for name in ("a.rtf", "b.rtf", "c.png"):
        write(docs / name, "Words.")
    notes = ["Left out 4 charts: a.rtf; b.rtf.", "Left out 1 file of other kinds: 1 .png."]
    with pytest.raises(InputError):
        builder().build([Path(), write(docs.parent / "bad.jsonl", "{")])
    resumed = builder().build([Path()])
    assert resumed.resumed and [*resumed.notes()][:2] == notes
    assert set(notes) <= {*builder(run=ProcessMap(2)).add([Path()]).notes()}
    assert [*read_documents([Path()])] and caplog.messages[-2:] == notes


def test_a_job_keeps_a_removal_and_names_files_from_the_source_folder(index, builder, docs):
    builder().remove(["secret"])
    write(docs / "deals/empty.txt", "")
    job = (jobs := Jobs(index)).start(JobRequest(dense=False), docs)
    while not (job := jobs.find(job.id)).has_ended:
        time.sleep(0.05)
    assert job.notes[0] == "Skipped deals/empty.txt: it has no text." and texts(index) == {CANTEEN, LEASE}
    assert "removed: secret (deals/secret.txt)" in job.notes[-1]


def test_a_watch_outlives_a_missing_source_and_a_busy_index(index, builder, docs):
    events = watch(builder(), stop := threading.Event(), seconds=0.01)
    assert next(events).changes is None
    away = docs.rename(docs.with_name("away"))
    assert "is missing" in str(next(events))
    write(away / "new.txt", "New.")
    away.rename(docs)
    with IndexFolder(index).building(lambda _: True):
        assert isinstance(next(events), BusyIndexError)
    assert next(events).changes == Changes(new=1) and "New." in texts(index)
    stop.set()
    assert not list(events)


def test_the_commands_watch_an_index_inside_its_source(cli, command, docs):
    index = docs / "index"
    cli("index", "build", docs, "--index", index, "--no-dense")
    write(docs / "new.txt", "New.")
    assert "yes: 1 new, 0 changed, 0 gone" in cli("index", "info", "--index", index).stdout
    arguments = [command, "index", "sync", "--watch", "--index", index]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as watcher:
        try:
            assert "1 new" in watcher.stdout.readline()
            (docs / "canteen.txt").unlink()
            assert "Removed 1 document" in watcher.stdout.readline()
        finally:
            watcher.send_signal(signal.SIGTERM)
    assert watcher.returncode == 0 and texts(index) == {"New.", LEASE, SECRET}
    assert "Nothing has changed" in cli("index", "sync", "--index", index).stdout


@pytest.fixture
def format_1(index):
    """Commit dc883a7 built it from /srv/example/fen, added a file, and removed a file and a record."""
    return shutil.copytree(Path(__file__).with_name("format-1"), index)


def test_an_index_of_format_1_answers_whole_without_its_sources(format_1, settings, embedder):
    corpus, description = Corpus.open(format_1), describe(format_1)

    def text(numbers):
        return [corpus.passages[number].text for number in numbers]

    assert verify(format_1, settings).passages == 5 and (description.format, description.documents) == (1, 4)
    assert text(corpus.named(["ardeacinerea"])["ardeacinerea"]) == ["The grey heron wades in the Marl Fen."]
    assert text(corpus.nearest(embedder.embed(["eels hatch"])[0], 1)) == ["Eels hatch in the Sargasso Sea."]
    (row,) = (corpus.passages[number] for number in corpus.search(Query((("zoe", 1),)), 5))
    assert (row.text, row.subject) == ("Name: Zoe; Role: Warden", "Zoe")
    assert corpus.search(Query((("zebrafish", 1),)), 5) == [] and description.missing_sources


def test_an_index_of_format_1_can_be_changed_and_rolled_back(format_1, builder, settings, write_lines):
    before = texts(format_1)
    builder().add([write_lines({"text": "Otters swim."})])
    builder().rollback()
    assert texts(format_1) == before and describe(format_1).format == 1
    builder().remove(["Eel"])
    builder().add([write_lines({"text": "Otters swim."})])
    assert texts(format_1) == before - {"Eels hatch in the Sargasso Sea."} | {"Otters swim."}
    assert verify(format_1, settings).format == 2 and Corpus.open(format_1).named(["ardeacinerea"])


@pytest.mark.parametrize("again", ["sync", "build"])
def test_what_was_removed_in_format_1_stays_removed(format_1, builder, tmp_path, again):
    fen = tmp_path / "fen"
    write(fen / "secret.txt", "The buyer is Zebrafish, and it will pay more.")
    write(fen / "staff.csv", "Name,Role\nZoe,Warden\n")
    write(
        fen / "eels.jsonl", lines({"id": "e", "title": "Eel", "text": "Eels."}, {"id": "p", "text": "Pike."})
    )
    write(fen / "birds.xml", dump("<title>Grey heron</title><revision><text>Herons.</text></revision>"))
    assert getattr(builder(), again)([fen]).withheld.count == 2
    assert texts(format_1) == {"Name: Zoe; Role: Warden", "Eels.", "Herons."}
    assert not Corpus.open(format_1).named(["ardeacinerea"])


def test_a_pipe_is_read_only_once_though_an_empty_file_has_its_size(index, builder, tmp_path):
    (folder := tmp_path / "files").mkdir()
    (folder / "a.txt").write_text("Otters swim.")
    (folder / "empty.txt").touch()
    builder().build([folder])
    os.mkfifo(pipe := tmp_path / "piped.jsonl")

    def feed():
        pipe.write_text('{"text": "Herons wade."}')
        pipe.unlink()

    threading.Thread(target=feed, daemon=True).start()
    assert builder().add([pipe]).manifest.passages == 2
