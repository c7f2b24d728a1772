"""Refusing requests before they are parsed."""

import ipaddress
import re

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hoptrail.service.problems import problem

MAX_BODY_BYTES = 2**20


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class RequestGuard:
    def __init__(self, app: ASGIApp, local_only: bool) -> None:
        self._app, self._local_only = app, local_only

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY_BYTES:
                raise HTTPException(413, f"The body is larger than {MAX_BODY_BYTES >> 20} MiB.")
            return message

        # Any web page can point its own name at 127.0.0.1, and would then be able to read the corpus.
        if scope["type"] == "http" and self._local_only and not is_loopback(_host(scope)):
            refusal = problem(403, "This server answers only to localhost or a loopback address.")
            await refusal(scope, receive, send)
        else:
            await self._app(scope, receive_within_limit, send)


def _host(scope: Scope) -> str:
    return re.sub(r":\d+$", "", Headers(scope=scope).get("host", "")).strip("[]")
