import json
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from hoptrail import Hoptrail
from hoptrail.index.build import Builder
from hoptrail.service.app import create_app
from hoptrail.service.live import LiveIndex
from hoptrail.service.settings import ServiceSettings
from hoptrail.service.state import Service

ASKED = {"question": "Who runs the Ledger team?"}


@pytest.fixture
def build(tmp_path, settings, monkeypatch):
    """Builds an index from paths as they are typed in a folder beside the documents."""
    (teams := tmp_path / "our döcs" / "Teams").mkdir(parents=True)
    (teams / "ledger.md").write_text("# Ledger\n\n## Staff\n\nThe Ledger team is run by Mira Holt.")
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "link").symlink_to(teams.parent)
    monkeypatch.chdir(tmp_path / "work")

    def built(*typed):
        Builder(tmp_path / "index", settings, dense=False).build([Path(path) for path in typed])
        return tmp_path / "index"

    return built


@pytest.fixture
def connect(settings):
    def client(index):
        service = Service(LiveIndex(index, settings), ServiceSettings(admin_key="admin-key"))
        service.warm = True
        return TestClient(create_app(service, on_loopback=True), "http://localhost")

    return client


@pytest.mark.parametrize(
    ("typed", "source"),
    [
        ("{}/our döcs", "Teams/ledger.md"),
        ("../our döcs", "Teams/ledger.md"),
        ("link", "Teams/ledger.md"),
        ("link/Teams/..", "Teams/ledger.md"),
        ("{}/our döcs/Teams/ledger.md", "ledger.md"),
        ("link/Teams/ledger.md", "ledger.md"),
    ],
)
def test_a_file_is_cited_by_its_path_within_its_source(build, connect, tmp_path, typed, source):
    found = connect(build(typed.format(tmp_path))).post("/v1/search", json=ASKED).json()
    for passage in (found["chain"][0], found["passages"][0]):
        assert (passage["source"], passage["section"], passage["page"]) == (source, "Staff", None)


def test_no_reply_shows_the_servers_paths(build, connect, tmp_path):
    asked = ASKED | {"explain": False}
    client = connect(build(tmp_path / "our döcs"))
    replies = [
        client.post("/v1/answer", json=asked),
        client.post("/v1/answer/stream", json=asked),
        client.post("/v1/search/batch", json={"questions": [ASKED]}),
    ]
    replies.append(client.get(f"/v1/passages/{replies[0].json()['chain'][0]['passage_id']}"))
    assert all('"Teams/ledger.md"' in reply.text and tmp_path.name not in reply.text for reply in replies)


def test_a_record_keeps_the_source_that_it_states(build, write_lines, settings):
    urls = ["https://example.org/corpus.jsonl", "/wiki/B", None]
    path = write_lines(*({"title": f"T{n}", "text": "Text.", "url": url} for n, url in enumerate(urls)))
    passages = LiveIndex(build(path), settings).current().corpus.passages
    assert [passages[number].source for number in range(3)] == [*urls[:2], "corpus.jsonl"]


def test_python_and_the_terminal_keep_the_path_as_typed(build, cli):
    index = build("link")
    assert Hoptrail.open(index).search(ASKED["question"]).chain[0].source == "link/Teams/ledger.md"
    assert "link/Teams/ledger.md, Staff" in cli("search", ASKED["question"], "--index", index).stdout


def test_only_the_admin_learns_where_a_damaged_index_is(build, connect, tmp_path, caplog):
    index = build("link")
    client = connect(index)
    (stored,) = index.rglob("passages.bin")
    stored.chmod(0o600)
    stored.write_bytes(bytes(stored.stat().st_size))
    searched, streamed = (client.post(f"/v1/{route}", json=ASKED) for route in ("search", "answer/stream"))
    (index / "CURRENT").write_text("?")
    described = client.get("/v1/index", headers={"Authorization": "Bearer admin-key"})
    assert searched.status_code == json.loads(streamed.text.partition("data: ")[2])["status"] == 503
    assert tmp_path.name not in searched.text + streamed.text
    assert str(index) in caplog.text and str(index) in described.json()["detail"]


def test_a_moved_folder_and_a_renamed_file_are_cited_as_they_are_now(build, connect, tmp_path, cli):
    index = build(tmp_path / "our döcs")
    moved = (tmp_path / "our döcs").rename(tmp_path / "moved")
    (moved / "Teams" / "ledger.md").rename(moved / "Teams" / "books.md")
    (moved / "pier.md").write_text("The pier is long.")
    assert cli("index", "sync", moved, "--index", index).returncode == 0
    found = connect(index).post("/v1/search", json=ASKED).json()
    assert found["chain"][0]["source"] == "Teams/books.md"
