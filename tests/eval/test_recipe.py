"""The fullwiki recipe of docs/evaluation.md, against a mirror that holds miniature dumps."""

import bz2
import hashlib
import io
import json
import tarfile
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from typer.testing import CliRunner

from hoptrail.cli.main import app
from hoptrail.eval.named import QUESTION_FILES
from hoptrail.index.downloads import CORPORA

QUESTION = "Where was the author of Glass Tide born?"
PAGES = {
    "Glass Tide": ['Glass Tide is a novel by the author <a href="Mira%20Holt">Mira Holt</a>.'],
    "Mira Holt": ["Mira Holt is a Norwegian writer of novels, plays and poems.", " She was born in Bergen."],
}
RECIPES = {
    "hotpotqa": ("hotpotqa-abstracts", [{"_id": "q", "question": QUESTION, "context": []}]),
    "beerqa": ("beerqa", {"version": "1.0", "split": "test", "data": [{"id": "q", "question": QUESTION}]}),
}


def dump(benchmark):
    def text(title, linked):
        plain = [sentence.replace('<a href="Mira%20Holt">', "").replace("</a>", "") for sentence in linked]
        return (
            {"text": [f"{title}\n\n", *linked]}
            if benchmark == "beerqa"
            else {"text": plain, "text_with_links": linked}
        )

    records = (
        {"id": title, "url": "", "title": title} | text(title, linked) for title, linked in PAGES.items()
    )
    shard = bz2.compress("".join(json.dumps(record) + "\n" for record in records).encode())
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:bz2") as tar:
        (member := tarfile.TarInfo("enwiki/AA/wiki_00.bz2")).size = len(shard)
        tar.addfile(member, io.BytesIO(shard))
    return packed.getvalue()


@pytest.fixture
def publish(tmp_path, monkeypatch, settings, sample):
    (mirror := tmp_path / "mirror").mkdir()
    (cache := tmp_path / "cache").mkdir()
    (cache / "models").symlink_to(settings.cache_dir / "models")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=mirror)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HOPTRAIL_CORPUS_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HOPTRAIL_CACHE_DIR", str(cache))
        monkeypatch.chdir(tmp_path)
        yield lambda download, data: (mirror / download.name).write_bytes(data)
        server.shutdown()


def run(line):
    return CliRunner().invoke(app, line.split())


@pytest.mark.parametrize("benchmark", RECIPES)
def test_from_nothing_to_a_submission(publish, monkeypatch, tmp_path, benchmark):
    (corpus, questions), data = RECIPES[benchmark], dump(benchmark)
    monkeypatch.setitem(
        CORPORA, corpus, replace(CORPORA[corpus], size=len(data), md5=hashlib.md5(data).hexdigest())
    )
    publish(CORPORA[corpus], data)
    publish(QUESTION_FILES[f"{benchmark}-test"], json.dumps(questions).encode())

    assert run(f"index build {corpus} --index wiki").exception is None
    assert run(f"eval {benchmark}-test --index wiki --out submission --no-explain").exception is None
    submission = json.loads((tmp_path / "submission/predictions.json").read_text())
    assert submission["answer"] == {"q": "Bergen"}
    assert benchmark == "beerqa" or ["Mira Holt", 1] in submission["sp"]["q"]


def test_a_download_that_is_no_question_file_is_not_kept(publish, tmp_path):
    publish(QUESTION_FILES["hotpotqa-dev"], b"<html>Sign in to this network</html>")
    assert "was deleted" in str(run("eval hotpotqa-dev --distractor --out run").exception)
    assert not list((tmp_path / "cache").rglob("hotpot*.json"))
