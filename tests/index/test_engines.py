"""One contract for every BM25 engine, then what only a cluster must do."""

import secrets
import shutil
import socket
from functools import partial

import httpx
import pytest
from starlette.testclient import TestClient

from hoptrail import Hoptrail
from hoptrail.api import SAMPLE_PASSAGES
from hoptrail.core.errors import EngineError
from hoptrail.index import cluster
from hoptrail.index.bm25 import Query
from hoptrail.index.build import Builder
from hoptrail.index.corpus import Corpus
from hoptrail.index.inspection import verify
from hoptrail.index.manifest import EngineName
from hoptrail.service.app import create_app
from hoptrail.service.live import LiveIndex
from hoptrail.service.settings import ServiceSettings
from hoptrail.service.state import Service

RECORDS = [
    {"title": "Otter", "text": "Otters swim in rivers and eat eels."},
    {"title": "Heron", "text": "Grey birds wade in marshes and eat eels."},
    {"title": "Marsh", "text": "Herons and otters live in wet reeds."},
    {"title": "Syntax", "text": 'Zoë wrote AND OR title:"x" (y*) \\ {z}.'},
]
STORK = {"title": "Stork", "text": "Storks wade too."}


@pytest.fixture
def on_cluster(settings, opensearch):
    return settings.model_copy(
        update={"cluster_url": opensearch, "cluster_prefix": f"t{secrets.token_hex(4)}"}
    )


@pytest.fixture(params=[EngineName.TANTIVY, EngineName.PYSERINI, EngineName.OPENSEARCH])
def change(request, index, settings):
    if request.param is EngineName.PYSERINI:
        request.getfixturevalue("java")
    if request.param is EngineName.OPENSEARCH:
        settings = request.getfixturevalue("on_cluster")
    return Builder(index, settings, dense=False, engine=request.param)


@pytest.fixture
def clustered(index, on_cluster, write_lines):
    change = Builder(index, on_cluster, dense=False, engine=EngineName.ELASTICSEARCH)
    change.build([write_lines(*RECORDS)])
    return change


def search(change, *weighted, limit=9, **query):
    terms = tuple(term if isinstance(term, tuple) else (term, 1.0) for term in weighted)
    return Corpus.open(change.path, change.settings).search(Query(terms, **query), limit)


def indexes(settings):
    return set(httpx.get(f"{settings.cluster_url}/{settings.cluster_prefix}*").json())


def test_terms_weights_phrases_and_filters(change, write_lines):
    change.build([write_lines(*RECORDS)])
    found = partial(search, change)
    assert found("heron") == [1, 2] and found("heron", limit=1) == [1]
    assert found(("river", 1.0), ("reed", 5.0)) == [2, 0] and found(("river", 5.0), ("reed", 1.0)) == [0, 2]
    assert found("wade", phrase=("eat", "eel")) == [1, 0] and found(phrase=("reed",)) == [2]
    assert found(phrase=("eel", "eat")) == found(phrase=("heron", "grey")) == []
    assert found("otter", within=(1, 2)) == [2, 1]
    assert found("zoe") == [3] and found("absent") == found() == []


def test_additions_removals_and_rollbacks_reach_the_engine_but_not_an_open_reader(change, write_lines):
    change.build([write_lines(*RECORDS)])
    before = Corpus.open(change.path, change.settings)
    change.add([write_lines(STORK, name="more.jsonl")])
    assert sorted(search(change, "wade")) == [1, 4] and before.search(Query((("wade", 1),)), 9) == [1]
    change.rollback()
    assert search(change, "wade") == [1]
    change.add([write_lines({"title": "Crane", "text": "Cranes dance."}, name="other.jsonl")])
    assert (search(change, "stork"), search(change, "crane")) == ([], [4])
    change.remove(["Heron"])
    assert search(change, "heron", limit=1) == [2]
    assert verify(change.path, change.settings).engine is change.engine


def test_a_sync_reaches_the_engine_before_and_after_a_compaction(change, write_lines):
    filler = write_lines(*({"text": f"Item {number}."} for number in range(10)), name="filler.jsonl")
    change.build([filler, write_lines(STORK)])
    for word, number in (("crane", 11), ("egret", 10)):
        write_lines({"text": f"The {word} waits."})
        change.sync()
        assert (search(change, word), search(change, "wait"), search(change, "stork")) == (
            [number],
            [number],
            [],
        )
    assert verify(change.path, change.settings).stored == 11


def test_a_scope_filters_before_ranking_however_scattered_it_is(change, write_lines):
    records = [{"text": f"Eel eel {n}.", "url": f"https://example.org/{n % 2}"} for n in range(2400)]
    change.build([write_lines(*records), write_lines(*RECORDS, name="fen.jsonl")])
    change.add(
        [write_lines(STORK, {"text": "One eel hides in the mud of the old mill pond."}, name="more.jsonl")]
    )
    corpus, eel = Corpus.open(change.path, change.settings), (("eel", 1.0),)

    def found(paths, limit, **query):
        return corpus.engine.search(Query(scope=corpus.within(paths).scope, **query), limit)

    assert sorted(found(["fen.jsonl", "more.jsonl"], 9, terms=eel)) == [2400, 2401, 2405]
    assert found(["fen.jsonl"], 1, terms=(*eel, ("wade", 1.0))) == [2401]
    assert found(["more.jsonl"], 9, phrase=("wade",)) == [2404] and found(["more.jsonl"], 9) == []
    assert sorted(found(["https://example.org/1"], 2400, terms=eel)) == [*range(1, 2400, 2)]


def test_the_loop_finds_the_same_chain(change):
    change.build([SAMPLE_PASSAGES])
    hoptrail = Hoptrail(Corpus.open(change.path, change.settings), change.settings)
    chain = hoptrail.search("Where was the composer of the opera Rusalka born?").chain
    assert [hop.title for hop in chain] == ["Rusalka (opera)", "Antonín Dvořák"]


def test_a_cluster_keeps_two_builds_and_nothing_else_is_touched(clustered, on_cluster, write_lines, tmp_path):
    theirs = f"{on_cluster.cluster_prefix}-theirs"
    httpx.put(f"{on_cluster.cluster_url}/{theirs}").raise_for_status()
    first = indexes(on_cluster)
    copy = Builder(shutil.copytree(clustered.path, tmp_path / "copy"), on_cluster, dense=False)
    for _ in range(3):
        copy.build([write_lines(STORK)])
    assert first < indexes(on_cluster) and len(indexes(on_cluster)) == 4
    assert search(clustered, "heron") == [1, 2]


def test_the_next_build_clears_what_a_killed_one_left(clustered, on_cluster):
    orphan = clustered.path / "parts" / "cluster-killed"
    orphan.mkdir()
    before = indexes(on_cluster)
    cluster.Cluster(on_cluster).create(clustered.path, orphan)
    (left,) = indexes(on_cluster) - before
    clustered.remove(["Heron"])
    assert left not in indexes(on_cluster) and not orphan.exists()


def test_settings_shape_the_index_and_no_secret_is_stored(index, on_cluster, write_lines):
    url = on_cluster.cluster_url.replace("//", "//user:hunter2@")
    settings = on_cluster.model_copy(update={"cluster_url": url, "cluster_shards": 2, "cluster_replicas": 1})
    Builder(index, settings, dense=False, engine=EngineName.OPENSEARCH).build([write_lines(*RECORDS)])
    (made,) = httpx.get(f"{on_cluster.cluster_url}/{on_cluster.cluster_prefix}*").json().values()
    assert (
        made["settings"]["index"]["number_of_shards"],
        made["settings"]["index"]["number_of_replicas"],
    ) == ("2", "1")
    assert not any(b"hunter2" in path.read_bytes() for path in index.rglob("*") if path.is_file())


def test_a_bulk_error_is_reported_and_changes_nothing(clustered, on_cluster, write_lines):
    (name,) = indexes(on_cluster)
    httpx.put(
        f"{on_cluster.cluster_url}/{name}/_settings", json={"index.blocks.write": True}
    ).raise_for_status()
    with pytest.raises(EngineError, match=r"refused passage 4 .*blocked"):
        clustered.add([write_lines(STORK, name="more.jsonl")])
    assert len(Corpus.open(clustered.path, on_cluster)) == 4


def test_a_cluster_that_is_down_or_has_lost_the_index_is_named(clustered, on_cluster, write_lines):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        down = on_cluster.model_copy(
            update={"cluster_url": f"http://u:hunter2@127.0.0.1:{closed.getsockname()[1]}"}
        )
        rebuild = partial(Builder(clustered.path, down, dense=False).build, [write_lines(STORK)])
        for attempt in (partial(Corpus.open, clustered.path, down), rebuild):
            with pytest.raises(
                EngineError, match=r"Cannot reach the cluster at http://127\.0\.0\.1:\d+ \(Connection refused"
            ):
                attempt()
    httpx.delete(f"{on_cluster.cluster_url}/{min(indexes(on_cluster))}")
    with pytest.raises(EngineError, match="no such index"):
        Corpus.open(clustered.path, on_cluster)


def test_a_server_is_ready_only_while_its_cluster_answers(clustered, on_cluster):
    service = Service(LiveIndex(clustered.path, on_cluster), ServiceSettings())
    service.warm = True
    caller = TestClient(create_app(service, on_loopback=True), base_url="http://localhost")
    assert caller.get("/readyz").status_code == 200
    httpx.post(
        f"{on_cluster.cluster_url}/{service.live.serving.corpus.engine.name}/_close"
    ).raise_for_status()
    assert [caller.get(path).status_code for path in ("/readyz", "/healthz")] == [503, 200]
