import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import sync_playwright

from hoptrail import Hoptrail
from hoptrail.api import SAMPLE_PASSAGES
from hoptrail.core.settings import Settings
from hoptrail.index.build import Builder
from hoptrail.index.documents import Document
from hoptrail.reader.loading import load_readers
from hoptrail.runtime.embedder import load_embedder

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith("HOPTRAIL_") and name != "HOPTRAIL_CACHE_DIR"]:
    del os.environ[name]
os.environ["HOPTRAIL_PRESET"] = "fast"

COMMAND = str(Path(sys.executable).with_name("hoptrail"))
PUBLIC_DATA = Path(os.environ.get("BENCHMARK_DATA", Path(__file__).parents[2] / "shared" / "data"))
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@pytest.fixture(scope="session")
def settings():
    return Settings.load()


@pytest.fixture(scope="session")
def embedder(settings):
    return load_embedder(settings)


@pytest.fixture(scope="session")
def sample():
    return Hoptrail.open()


@pytest.fixture(scope="session")
def sample_index(tmp_path_factory, settings):
    index = tmp_path_factory.mktemp("sample") / "index"
    Builder(index, settings).build([SAMPLE_PASSAGES])
    return index


@pytest.fixture(scope="session")
def sample_questions():
    return json.loads(SAMPLE_PASSAGES.with_name("questions.json").read_text("utf-8"))


@pytest.fixture(scope="session")
def sample_benchmark(tmp_path_factory, sample, sample_questions):
    """The sample questions in HotpotQA's layout, each with its gold passages and a few others."""
    paragraphs = {p.title: [p.sentence(i) for i in range(len(p.sentences))] for p in sample.corpus.passages}
    records = []
    for place, question in enumerate(sample_questions):
        titles = [title for title, _ in question["supporting_facts"]] + list(paragraphs)[
            3 * place : 3 * place + 6
        ]
        records.append(question | {"context": [[title, paragraphs[title]] for title in sorted(set(titles))]})
    path = tmp_path_factory.mktemp("benchmark") / "questions.json"
    path.write_text(json.dumps(records))
    return path


@pytest.fixture
def public_data():
    def find(name):
        if not (PUBLIC_DATA / name).exists():
            pytest.skip(f"the public benchmark file {name} is not under BENCHMARK_DATA")
        return PUBLIC_DATA / name

    return find


@pytest.fixture
def write_lines(tmp_path):
    def write(*records, name="corpus.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def passage():
    def make(title, text):
        (only,) = Document.of(title, text).passages()
        return only

    return make


@pytest.fixture(scope="session")
def over(settings):
    return lambda texts: Hoptrail.over([Document.of(title, text) for title, text in texts.items()], settings)


@pytest.fixture(scope="session")
def command():
    return COMMAND


@pytest.fixture(scope="session")
def cli():
    def run(*arguments, **environment):
        return subprocess.run(
            [COMMAND, *map(str, arguments)], capture_output=True, text=True, env=os.environ | environment
        )

    return run


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture(scope="session")
def readers(settings):
    return load_readers(settings)
