"""`within` through every way of asking."""

import asyncio
import json
from pathlib import Path

import pytest
from mcp import Client
from starlette.testclient import TestClient

from hoptrail import Hoptrail
from hoptrail.core.errors import InputError
from hoptrail.index.build import Builder
from hoptrail.service.app import create_app
from hoptrail.service.live import LiveIndex
from hoptrail.service.settings import ServiceSettings
from hoptrail.service.state import Service
from hoptrail.service.tools import create_server

QUESTION = "Who runs the Ledger team?"


@pytest.fixture(scope="module")
def docs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("private") / "docs"
    for city, manager in (("Oslo", "Mira Holt"), ("Lima", "Omar Reyes")):
        (folder / city).mkdir(parents=True)
        (folder / city / "team.md").write_text(
            f"# Ledger\n\n## Staff\n\nThe Ledger team is run by {manager}."
        )
    return folder


@pytest.fixture(scope="module")
def index(docs, settings):
    Builder(docs.with_name("index"), settings).build([docs])
    return docs.with_name("index")


@pytest.fixture(scope="module")
def client(index, settings):
    service = Service(LiveIndex(index, settings), ServiceSettings())
    service.warm = True
    return TestClient(create_app(service, on_loopback=True), "http://localhost")


def cities(result):
    return {Path(passage["source"]).parent.name for passage in (*result["chain"], *result["passages"])}


def test_python_takes_a_list_or_one_path(index, docs):
    hoptrail = Hoptrail.open(index)
    assert hoptrail.ask(QUESTION, within=["Lima"], explain=False).answer == "Omar Reyes"
    for within, found in (("Oslo", {"Oslo"}), (docs / "Lima", {"Lima"}), ([], {"Oslo", "Lima"})):
        assert cities(hoptrail.search(QUESTION, within=within).to_dict()) == found


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"within": [" "]}, "empty"),
        ({"within": ["Oslo"] * 101}, "at most 100"),
        ({"within": ["x" * 4097]}, "at most 4096"),
        ({"within": 3}, "string"),
        ({"within": ["Oslo"], "passages": ["Mira runs it."]}, "only one"),
    ],
)
def test_bad_paths_are_refused(index, asked, cause):
    with pytest.raises(InputError, match=cause):
        Hoptrail.open(index).search(QUESTION, **asked)


def test_the_option_confines_files_in_memory(cli, docs):
    done = cli("search", QUESTION, "--passages", docs, "--within", "Lima/")
    assert f"{docs}/Lima/team.md,Staff" in "".join(done.stdout.split()) and "Mira" not in done.stdout


def test_a_batch_line_has_its_own_paths_or_the_option_and_all_are_checked_first(cli, index, write_lines):
    lines = [{"question": QUESTION}, {"question": QUESTION, "within": ["Lima"]}]
    done = cli("search", "--batch", write_lines(*lines), "--index", index, "--within", "Oslo")
    assert [cities(json.loads(line)) for line in done.stdout.splitlines()] == [{"Oslo"}, {"Lima"}]
    done = cli("search", "--batch", write_lines(*lines, lines[0] | {"within": ["Bern"]}), "--index", index)
    assert (done.returncode, done.stdout) == (1, "") and "'Bern'" in done.stderr


@pytest.mark.parametrize("route", ["search", "answer", "search/batch", "answer/batch", "answer/stream"])
def test_every_route_takes_paths_and_refuses_one_that_matches_nothing(client, docs, route):
    def post(path):
        body = {"question": QUESTION, "within": [path]} | ({"explain": False} if "answer" in route else {})
        return client.post(f"/v1/{route}", json={"questions": [body]} if "batch" in route else body)

    found, refused = post("Lima/team.md"), post("Bern")
    assert found.status_code == 200 and "Omar" in found.text and "Mira" not in found.text
    assert refused.status_code == 422 and "Bern" in refused.text and docs.parent.name not in refused.text


def test_a_caller_cannot_tell_the_folders_above_a_source_from_any_others(client, docs):
    def status(path):
        return client.post("/v1/search", json={"question": QUESTION, "within": [str(path)]}).status_code

    assert status(docs / "Lima") == 200
    assert {status(path) for path in ("/", docs.parent, "..", "../docs", docs.parent / "absent")} == {422}


def test_an_assistant_can_confine_a_search_and_sees_where_a_passage_is_from(index, settings):
    async def converse():
        async with Client(create_server(LiveIndex(index, settings), ServiceSettings())) as client:
            calls = [("search", "Lima"), ("ask", "Bern")]
            return [await client.call_tool(tool, {"question": QUESTION, "within": [p]}) for tool, p in calls]

    found, refused = asyncio.run(converse())
    (passage,) = found.structured_content["passages"]
    assert (passage["source"], passage["section"], passage["page"]) == ("Lima/team.md", "Staff", None)
    assert refused.is_error and "Bern" in refused.content[0].text
