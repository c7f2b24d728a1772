import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from hoptrail import Hoptrail
from hoptrail.api import SAMPLE_PASSAGES

QUESTION = "Where was the composer of the opera Rusalka born?"


def untimed(result):
    return {name: value for name, value in result.items() if name != "timings_ms"}


@pytest.mark.parametrize(("verb", "route"), [("ask", "/v1/answer"), ("search", "/v1/search")])
def test_http_the_command_line_and_python_give_the_same_object(client, cli, sample_index, verb, route):
    over_http = client.post(route, json={"question": QUESTION}).json()
    printed = json.loads(cli(verb, QUESTION, "--index", sample_index, "--json").stdout)
    returned = getattr(Hoptrail.open(sample_index), verb)(QUESTION).to_dict()
    assert untimed(printed) == untimed(returned)
    # The server alone leaves out the folder of each source.
    within_source = json.loads(json.dumps(printed).replace(f"{SAMPLE_PASSAGES.parent}/", ""))
    assert untimed(over_http) == untimed(within_source)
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


def events(client, **body):
    reply = client.post("/v1/answer/stream", json=body)
    assert reply.headers["content-type"].startswith("text/event-stream")
    blocks = (dict(line.split(": ", 1) for line in block.splitlines()) for block in reply.text.split("\n\n"))
    return [(block["event"], json.loads(block["data"])) for block in blocks if "event" in block]


def test_a_stream_has_each_hop_then_the_answer_then_the_explanation(client):
    *hops, (second_last, answer), (last, explanation) = events(client, question=QUESTION)
    assert len(hops) >= 2 and {name for name, _ in hops} == {"hop"}
    assert (second_last, last) == ("answer", "explanation")
    assert answer["explanation"] is None and answer["chain"] == hops[-1][1]["chain"]
    assert untimed(answer | explanation) == untimed(
        client.post("/v1/answer", json={"question": QUESTION}).json()
    )
    assert events(client, question=QUESTION, explain=False)[-1][0] == "answer"


def test_a_hop_names_the_bridge_that_led_to_it(client):
    chain = client.post("/v1/search", json={"question": QUESTION}).json()["chain"]
    assert [(hop["bridge"], hop["follows"]) for hop in chain] == [(None, None), ("Antonín Dvořák", 0)]


@pytest.mark.parametrize("route", ["/v1/answer", "/v1/search"])
def test_a_batch_gives_what_its_questions_give_alone(client, route):
    bodies = {"a": {"question": QUESTION, "top": 1}, 2: {"question": "The Two Fridas was painted by ___."}}
    batch = {"questions": [body | {"id": id} for id, body in bodies.items()]}
    alone = [untimed(client.post(route, json=body).json()) | {"id": id} for id, body in bodies.items()]
    assert list(map(untimed, client.post(f"{route}/batch", json=batch).json()["results"])) == alone
    too_many = client.post(f"{route}/batch", json={"questions": [bodies["a"]] * 33})
    assert too_many.status_code == 422 and "32" in too_many.json()["detail"]


def test_a_cited_passage_can_be_looked_up(client):
    cited = client.post("/v1/answer", json={"question": QUESTION, "explain": False}).json()["evidence"][-1]
    passage = client.get(f"/v1/passages/{cited['passage_id']}").json()
    sentence = passage["sentences"][cited["sentence"]]
    assert passage["text"][sentence["start"] : sentence["end"]] == cited["text"]
    assert client.get(f"/v1/passages/{'0' * 16}").status_code == 404


def test_the_examples_for_an_index_are_about_its_own_passages(client):
    overview = client.get("/v1/corpus").json()
    assert overview["passages"] == 121 and len(overview["examples"]) == 3
    for question in overview["examples"]:
        first = client.post("/v1/search", json={"question": question}).json()["passages"][0]
        assert question.split(" is ")[1].rstrip("?") in first["title"]


@pytest.mark.parametrize("route", ["answer", "search", "answer/stream", "answer/batch", "search/batch"])
@pytest.mark.parametrize("hostile", [rb"\u0000", rb"\ud800", b"\x00", b"\xed\xa0\x80", b"\xff"], ids=repr)
def test_broken_text_in_any_field_is_never_the_servers_fault(client, route, hostile):
    bodies = [
        {"question": "Who is @?"},
        {"question": "Who is Ann?", "passages": [{"title": "Ann@", "text": "Ann is a cook."}]},
        {"question": "Who is Ann?", "passages": ["Ann@ is a cook."]},
        {"question": "Who is he?", "history": [{"question": "Who?", "answer": "@"}]},
        {"question": "Who?", "choices": ["a@"]},
        {"question": "Who?", "id": "@"},
        {"question": "Who?", "@": 1},
    ]
    for body in bodies:
        body |= {"explain": False} if "answer" in route else {}
        content = (
            json.dumps({"questions": [body]} if "batch" in route else body).encode().replace(b"@", hostile)
        )
        reply = client.post(f"/v1/{route}", content=content, headers={"Content-Type": "application/json"})
        assert reply.status_code in (200, 400, 422) and "event: error" not in reply.text, content


@pytest.mark.parametrize("depth", [200, 900, 990, 100_000])
def test_deep_nesting_is_refused(client, depth):
    content = b'{"question": "Who?", "history": [%s%s]}' % (b"[" * depth, b"]" * depth)
    reply = client.post("/v1/answer", content=content, headers={"Content-Type": "application/json"})
    assert reply.status_code in (400, 422)
