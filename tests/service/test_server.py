import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from hoptrail import Hoptrail

QUESTION = "Where was the composer of the opera Rusalka born?"


@pytest.fixture(scope="module")
def client(command, sample_index):
    arguments = [command, "serve", "--index", sample_index, "--port", "0"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(line.split()[-1] for line in server.stderr if line.startswith("Serving on"))
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                yield client
        finally:
            server.terminate()


def untimed(result):
    return {name: value for name, value in result.items() if name != "timings_ms"}


@pytest.mark.parametrize(("verb", "route"), [("ask", "/v1/answer"), ("search", "/v1/search")])
def test_http_the_command_line_and_python_give_the_same_object(client, cli, sample_index, verb, route):
    over_http = client.post(route, json={"question": QUESTION}).json()
    printed = json.loads(cli(verb, QUESTION, "--index", sample_index, "--json").stdout)
    returned = getattr(Hoptrail.open(sample_index), verb)(QUESTION).to_dict()
    assert untimed(over_http) == untimed(printed) == untimed(returned)
    assert over_http["hops"] == 2 and ("answer" in over_http) == (verb == "ask")


def test_a_request_may_have_choices_passages_and_a_history(client):
    body = {
        "question": "Where was she born?",
        "history": [{"question": "Who wrote Glass Tide?", "answer": "Mira Holt"}],
        "passages": [{"title": "Mira Holt", "text": "Mira Holt was born in Bergen."}, "Oslo is a city."],
        "choices": ["Oslo", "Bergen"],
    }
    answer = client.post("/v1/answer", json=body).json()
    assert (answer["answer"], answer["kind"], answer["read_as"]) == (
        "Bergen",
        "choice",
        "Where was Mira Holt born?",
    )


def test_questions_asked_at_once_get_their_own_answers(client, sample_questions):
    def answer(question):
        return client.post("/v1/answer", json={"question": question["question"]}).json()["answer"]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(answer, sample_questions[:4])) == list(map(answer, sample_questions[:4]))


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"question": " "}', 422, "empty"),
        (b'{"question": "%s"}' % (b"x" * 1001), 422, "1,000"),
        (b'{"question": 7}', 422, "question"),
        (b'{"question": "Who?", "top": 0}', 422, "top"),
        (b'{"question": "Who?", "\\ud800": 0}', 422, ""),
        (b'{"question": "\\ud800"}', 422, "question"),
        (b"{}", 422, "question"),
        (b"{", 422, "JSON"),
        (b'{"question": "\xff"}', 400, "body"),
        (b"[" * 50_000, 400, "body"),
        (b" " * (2**20 + 1), 413, "larger"),
        (b'{"question": "Who?", "passages": [7]}', 422, "passages.0"),
        (b'{"question": "Who?", "choices": [""]}', 422, "choices.0"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_gets_a_4xx_that_names_the_cause(client, body, status, cause):
    reply = client.post("/v1/answer", content=body, headers={"Content-Type": "application/json"})
    assert (reply.status_code, reply.headers["content-type"]) == (status, "application/problem+json")
    assert cause in reply.json()["detail"]


def test_on_loopback_it_answers_only_to_loopback_names(client):
    assert client.get("/healthz", headers={"Host": "localhost:8000"}).json() == {"status": "ok"}
    assert client.get("/healthz", headers={"Host": "rebound.example"}).status_code == 403


def test_a_port_in_use_is_one_clear_line(client, cli, sample_index):
    done = cli("serve", "--index", sample_index, "--port", client.base_url.port)
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1 and "Cannot listen" in done.stderr
