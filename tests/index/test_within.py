import unicodedata
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.core.errors import InputError
from hoptrail.index import corpus as corpus_module
from hoptrail.index import vectors
from hoptrail.index.bm25 import Query
from hoptrail.index.corpus import Corpus
from hoptrail.index.scope import Scope
from hoptrail.index.sources import read_documents

RENT = Query((("rent", 1),))
FILES = {
    "Acme/lease.txt": "The rent is 100.",
    "Acme/Old/lease.txt": "The rent is 200.",
    "Acme 2/lease.txt": "The rent is 300.",
    "Acme.txt": "The rent is 400.",
    "Café/menu.txt": "The rent is 500.",
    unicodedata.normalize("NFD", "Zoë.txt"): "The rent is 600.",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def rents(corpus, *paths):
    found = corpus.within(paths).search(RENT, 9)
    return sorted(int(corpus.passages[number].text[-4:-1]) for number in found)


@pytest.fixture
def docs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write(Path("docs"), FILES)


@pytest.fixture(params=["index", "memory"])
def corpus(request, docs, index, builder, embedder):
    if request.param == "memory":
        return Corpus.in_memory(read_documents([docs]), embedder, paths=[docs])
    builder().build([docs])
    return Corpus.open(index)


def test_a_path_may_be_spelled_in_many_ways(corpus, tmp_path):
    (tmp_path / "link").symlink_to("docs")
    for folder in ("Acme", "Acme/", "./Acme", "docs/Acme", f"{tmp_path}/docs/Acme", f"{tmp_path}/link/Acme/"):
        assert rents(corpus, folder) == [100, 200], folder
    assert rents(corpus, "Acme/lease.txt") == rents(corpus, "Acme/Old/../lease.txt") == [100]
    assert rents(corpus, unicodedata.normalize("NFD", "Café"), "Zoë.txt") == [500, 600]
    assert rents(corpus, "Acme", "Acme/Old", "Acme.txt") == [100, 200, 400]
    assert rents(corpus) == rents(corpus, ".") == rents(corpus, str(tmp_path)) == [*range(100, 700, 100)]
    assert all(len(rents(corpus, passage.source)) == 1 for passage in corpus.passages)


@pytest.mark.parametrize(
    "path", ["Acm", "lease.txt", "acme", "Acme/lease", "../x", "/nowhere", "a\0b", "x" * 4000]
)
def test_a_path_that_matches_nothing_is_named_even_beside_others(corpus, path):
    with pytest.raises(InputError, match="No searchable file") as refusal:
        corpus.within(["Acme", path])
    assert repr(path) in str(refusal.value)


def test_files_that_were_named_one_by_one_go_by_their_names(docs, index, builder, monkeypatch):
    builder().build([docs / "Acme/lease.txt", docs / "Acme.txt", docs / "Café/menu.txt"])
    monkeypatch.chdir("/")
    corpus = Corpus.open(index)
    assert rents(corpus, "lease.txt") == rents(corpus, "docs/Acme") == [100]
    assert rents(corpus, "docs") == [100, 400, 500]


def test_a_record_is_found_by_its_file_or_by_the_source_that_it_states(index, builder, write_lines):
    records = ({"text": f"The rent is {n}.", "url": f"https://example.org/{n}"} for n in (100, 200))
    builder().build([write_lines(*records)])
    corpus = Corpus.open(index)
    assert (rents(corpus, "https://example.org/200"), rents(corpus, "corpus.jsonl")) == ([200], [100, 200])


def test_edited_and_removed_files_are_as_they_are_now(docs, index, builder, embedder):
    filler = {f"filler/{n}.txt": f"Item {n}." for n in range(30)}
    builder(dense=True, embedder="static").build([write(docs, filler)])
    write(docs, {"Acme/lease.txt": "The rent is 150."})
    builder().sync()
    assert builder().remove(["docs/Acme.txt"]).manifest.faiss_lacks == 1
    corpus = Corpus.open(index)
    assert rents(corpus, "Acme") == [150, 200]
    nearest = corpus.within(["Acme"]).nearest(embedder.embed(["rent"])[0], 9)
    assert sorted(corpus.passages[n].text for n in nearest) == ["The rent is 150.", "The rent is 200."]
    with pytest.raises(InputError, match=r"Acme\.txt"):
        corpus.within(["Acme.txt"])


def test_a_copy_is_searchable_within_itself_and_is_found_once(index, builder, tmp_path, embedder):
    sources = [write(tmp_path / name, {"lease.txt": "The rent is 100."}) for name in "abc"]
    assert builder(dense=True, embedder="static").build(sources).manifest.passages == 1
    corpus = Corpus.open(index)
    for inside, number in (("a", 0), ("c", 2), ("bc", 1), ("ac", 0)):
        narrowed = corpus.within([str(tmp_path / name) for name in inside])
        assert narrowed.search(RENT, 5) == narrowed.nearest(embedder.embed(["rent"])[0], 5) == [number]
        assert narrowed.named(["lease"]) == {"lease": [number]}


def test_a_name_that_is_too_common_in_the_whole_index_is_found_within_a_file(index, builder, write_lines):
    many = write_lines(*({"title": "Summary", "text": f"Item {n}."} for n in range(2001)))
    builder().build([many, write_lines({"title": "Summary", "text": "Mine."}, name="one.jsonl")])
    corpus = Corpus.open(index)
    narrowed = corpus.within(["one.jsonl"])
    assert (corpus.named(["summary"]), narrowed.named(["summary"])) == ({}, {"summary": [2001]})
    assert (len(narrowed), narrowed.bm25.frequency("item")) == (2002, 2001)


@pytest.mark.parametrize("exact_up_to", [300, 30_000])
@pytest.mark.parametrize("compared_directly", [0, 2000])
def test_the_nearest_vectors_are_those_of_the_scope(
    index, builder, embedder, write_lines, monkeypatch, exact_up_to, compared_directly
):
    monkeypatch.setattr(vectors, "EXACT_UP_TO", exact_up_to)
    monkeypatch.setattr(vectors, "_LEAST_PROBES", 1)
    monkeypatch.setattr(corpus_module, "_MOST_COMPARED_DIRECTLY", compared_directly)
    fiddles = write_lines(*({"text": f"Violin {n}"} for n in range(400)))
    others = write_lines({"text": "Volcano"}, {"text": "Cello"}, name="others.jsonl")
    builder(dense=True, embedder="static").build([fiddles, others])
    builder().add([write_lines({"text": "Violin"}, name="late.jsonl")])
    corpus, violin = Corpus.open(index), embedder.embed(["violin"])[0]
    assert corpus.within(["others.jsonl"]).nearest(violin, 5) == [401, 400]
    assert corpus.within(["others.jsonl", "late.jsonl"]).nearest(violin, 2) == [402, 401]


def test_an_index_of_format_1_is_searched_within_a_file(embedder):
    corpus = Corpus.open(Path(__file__).with_name("format-1"))
    (row,) = corpus.search(zoe := Query((("zoe", 1),)), 5)
    cited = corpus.passages[row].source
    for path in (cited, Path(cited).name):
        narrowed = corpus.within([path])
        assert narrowed.search(zoe, 5) == [row] and narrowed.search(Query((("heron", 1),)), 5) == []
        assert {corpus.passages[n].source for n in narrowed.nearest(embedder.embed(["eel"])[0], 5)} == {cited}


@given(st.lists(st.tuples(st.integers(0, 900), st.integers(1, 4)), min_size=1, max_size=200))
def test_every_form_of_a_scope_holds_the_same_numbers(runs):
    starts, lengths = np.array(runs).T
    scope = Scope.covering(starts, starts + lengths)
    wanted = sorted({start + step for start, length in runs for step in range(length)})
    ranges, rest = scope.clauses
    assert [*scope] == np.flatnonzero(scope.holds(range(1000))).tolist() == wanted and len(scope) == len(
        wanted
    )
    assert np.flatnonzero(np.unpackbits(scope.bitmap, bitorder="little")).tolist() == wanted
    assert sorted([*rest, *(number for bounds in ranges for number in range(*bounds))]) == wanted
