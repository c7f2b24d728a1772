"""The outermost layer: every request gets an id, a log line and a count, and a crash gets a problem."""

import logging
import re
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hoptrail.core.deadline import Stopwatch
from hoptrail.service import logs
from hoptrail.service.metrics import Metrics
from hoptrail.service.problems import Problem

CLIENT_GONE = 499
"""nginx's status for it, which only logs and metrics ever show."""

_ROUTINE = ("/healthz", "/readyz", "/metrics", "/page/")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

log = logging.getLogger(__name__)


class LoggingMiddleware:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        given, watch, status = Headers(scope=scope).get("x-request-id", ""), Stopwatch(), None
        id = given if re.fullmatch(r"[\w.-]{1,64}", given, re.ASCII) else secrets.token_hex(8)

        async def send_marked(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(_HEADERS | {"X-Request-ID": id})
            await send(message)

        with logs.about_request(id) as noted:
            try:
                await self._app(scope, receive, send_marked)
            except Exception as error:
                problem = Problem.from_error(error)
                if status is None:
                    await problem.response()(scope, receive, send_marked)
            finally:
                # The route's pattern, because a path may hold anything.
                route = getattr(scope.get("route"), "path", "other")
                fields = {"method": scope["method"], "route": route, "status": status or CLIENT_GONE} | noted
                self._metrics.requests.labels(route, fields["status"]).inc()
                self._metrics.request_seconds.labels(route).observe(watch.milliseconds / 1000)
                if status != 200 or not scope["path"].startswith(_ROUTINE):
                    log.info("request", extra={"fields": fields | {"ms": watch.milliseconds}})
