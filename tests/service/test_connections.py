import socket
from contextlib import suppress

import pytest

HALF = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n"
SECONDS = 0.5


@pytest.fixture(scope="module")
def impatient(serving, sample_index):
    with serving("--index", sample_index, header_timeout=SECONDS) as server:
        yield server.client


@pytest.fixture
def connection(impatient):
    with socket.create_connection(("127.0.0.1", impatient.base_url.port), timeout=30) as connected:
        yield connected


def until_closed(connection):
    return connection.makefile("rb").read()


@pytest.mark.parametrize("sent", [b"", HALF])
def test_a_connection_without_a_request_is_closed(connection, sent):
    connection.sendall(sent)
    assert until_closed(connection) == b""


@pytest.mark.parametrize(
    "start",
    [
        HALF + b"X-Slow: ",
        HALF + b"\r\n" + HALF + b"X-Slow: ",
        b"POST /v1/search HTTP/1.1\r\nHost: refused.example\r\nContent-Length: 9999\r\n\r\n",
    ],
    ids=["first request", "after a reply", "body of a refused request"],
)
def test_a_byte_now_and_then_does_not_keep_a_connection_open(connection, start):
    connection.sendall(start)
    connection.settimeout(SECONDS / 5)
    with suppress(ConnectionError):
        for _ in range(300):
            connection.sendall(b"x")
            with suppress(TimeoutError):
                if not connection.recv(9999):
                    return
        pytest.fail("it is still open")


@pytest.mark.parametrize("route", ["answer", "answer/stream"])
def test_a_request_under_way_outlasts_the_timeout(connection, route):
    body = b'{"question": "Where was the composer of the opera Rusalka born?", "explain": false}'
    head = f"POST /v1/{route} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    connection.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n".encode())
    connection.settimeout(3 * SECONDS)
    with pytest.raises(TimeoutError):
        connection.recv(1)
    connection.settimeout(120)
    connection.sendall(body)
    assert b'"answer":"Nelahozeves"' in until_closed(connection).replace(b'": "', b'":"')
