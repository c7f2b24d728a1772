import json
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx
import pytest

from hoptrail import Hoptrail
from hoptrail.core.errors import ModelError
from hoptrail.runtime.models import download

QUESTION = "Who painted The Two Fridas?"
CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
EXTRACTIVE_MODEL = "distilbert/distilbert-base-cased-distilled-squad"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def real_server():
    folder, port = download(CHAT_MODEL), free_port()
    serve = [Path(sys.executable).with_name("transformers"), "serve", folder, "--host", "127.0.0.1"]
    with subprocess.Popen([*serve, "--port", str(port), "--dtype", "float32"]) as server:
        try:
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client:
                for _ in range(600):
                    assert server.poll() is None
                    try:
                        if client.get("/health").is_success:
                            break
                    except httpx.TransportError:
                        pass
                    time.sleep(0.3)
            yield f"http://127.0.0.1:{port}/v1", str(folder)
        finally:
            server.kill()


@pytest.fixture
def scripted():
    """A server that gives these replies in turn, for the faults that a real one cannot be made to have."""
    replies, requests = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(
                (self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"] or 0)))
            )
            status, body = replies.pop(0)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", replies, requests
        server.shutdown()


def completion(text, finish_reason="stop"):
    return 200, {"choices": [{"message": {"content": text}, "finish_reason": finish_reason}]}


@pytest.mark.parametrize(
    ("model", "backend"),
    [("google/flan-t5-small", "ctranslate2"), (EXTRACTIVE_MODEL, "ctranslate2"), (EXTRACTIVE_MODEL, "torch")],
)
def test_a_named_model_answers_and_is_verified(model, backend):
    answer = Hoptrail.open(reader=model, backend=backend).ask(QUESTION)
    assert (answer.answer, answer.kind) == ("Frida Kahlo", "span") and answer.confidence > 0.5


def test_a_model_of_another_sort_is_refused(tmp_path):
    with pytest.raises(ModelError, match="neither a seq2seq nor an extractive"):
        Hoptrail.open(reader=CHAT_MODEL).ask(QUESTION)
    with pytest.raises(ModelError, match="not a transformers model"):
        Hoptrail.open(reader=tmp_path).ask(QUESTION)


def test_a_real_openai_compatible_server_answers(real_server, cli):
    address, model = real_server
    options = ["--passage", "The Two Fridas was painted by Frida Kahlo.", "--json", "--no-abstain"]
    done = cli("ask", QUESTION, "--reader", address, *options, HOPTRAIL_ENDPOINT_MODEL=model)
    answer = json.loads(done.stdout)
    assert "Kahlo" in answer["answer"] and 0 < answer["confidence"] < 1


def test_the_only_model_is_used_with_the_key_and_its_thinking_is_dropped(scripted, monkeypatch):
    address, replies, requests = scripted
    monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{free_port()}")
    replies += [(200, {"data": [{"id": "only"}]}), completion("<think>Hm", "length")]
    replies += [completion("<think>Hm.</think>\n**Frida Kahlo**.")]
    assert Hoptrail.open(reader=address, endpoint_key="secret").ask(QUESTION).answer == "Frida Kahlo"
    path, headers, body = requests[-1]
    assert (path, headers["Authorization"], json.loads(body)["model"]) == (
        "/v1/chat/completions",
        "Bearer secret",
        "only",
    )


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((401, {"error": "bad key secret"}), "HOPTRAIL_ENDPOINT_KEY"),
        ((500, {"error": "out of memory"}), "500.*out of memory"),
        ((200, "<html>"), "not OpenAI-compatible"),
        ((200, {"data": [{"id": "a"}, {"id": "b"}]}), r"\(a, b\).*HOPTRAIL_ENDPOINT_MODEL"),
    ],
)
def test_a_fault_of_the_server_is_named(scripted, reply, cause):
    address, replies, _ = scripted
    replies.append(reply)
    with pytest.raises(ModelError, match=cause) as raised:
        Hoptrail.open(reader=address, endpoint_key="secret").ask(QUESTION)
    assert "secret" not in str(raised.value)


def test_a_server_that_is_down_is_named_without_its_password():
    with pytest.raises(ModelError, match=r"Cannot reach the reader at http://127\.0\.0\.1"):
        Hoptrail.open(reader=f"http://me:secret@127.0.0.1:{free_port()}/v1").ask(QUESTION)
