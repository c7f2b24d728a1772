"""Errors as RFC 9457 problem details. This is the one place where an error gets its status."""

import json
import logging
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from hoptrail.core.errors import (
    BusyIndexError,
    DeadlineError,
    EngineError,
    HoptrailError,
    InputError,
    ModelError,
    UnusableIndexError,
    worded_problem,
)
from hoptrail.service import logs
from hoptrail.service.desk import OverloadError, QueueFullError

MEDIA_TYPE = "application/problem+json"

_STATUSES = {
    InputError: 422,
    BusyIndexError: 409,
    QueueFullError: 429,
    DeadlineError: 504,
    HoptrailError: 503,
}
# These errors name the server's own files and addresses.
_PRIVATE = {UnusableIndexError: "The index", ModelError: "A model", EngineError: "The search engine"}
_MEANINGS = {
    400: "The body is not UTF-8, or is nested too deeply.",
    401: "The key is missing or wrong.",
    403: "The Host or Origin is not allowed, or the route is off.",
    404: "There is no such thing.",
    408: "The body did not arrive in time.",
    409: "The index or the job is not in a state for that.",
    413: "The body is too large.",
    422: "A field is missing, wrong or past its limit.",
    429: "The queue is full. See Retry-After.",
    503: "The wait was too long (see Retry-After), or a model or the search engine is down.",
    504: "The request itself took too long.",
}

log = logging.getLogger(__name__)


class Problem(BaseModel):
    type: str
    title: str
    status: int
    detail: str
    request_id: str

    @classmethod
    def of(cls, status: int, detail: str) -> "Problem":
        # The detail may quote a field name that is not valid Unicode.
        title, detail = HTTPStatus(status).phrase, detail.encode(errors="replace").decode()
        return cls(
            type="about:blank", title=title, status=status, detail=detail, request_id=logs.request_id()
        )

    @classmethod
    def from_error(cls, error: Exception, for_admin: bool = False) -> "Problem":
        logs.note(error=type(error).__name__)
        if not isinstance(error, HoptrailError):
            logs.failure(error)
            return cls.of(500, "The server failed. Its log has the place, under this request's id.")
        status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
        failed = next((part for kind, part in _PRIVATE.items() if isinstance(error, kind)), None)
        if failed and not for_admin:
            log.warning("%s", error)
            return cls.of(
                status, f"{failed} failed. The server's log has the cause, under this request's id."
            )
        return cls.of(status, str(error))

    def response(self, headers: dict[str, str] | None = None) -> Response:
        return Response(json.dumps(self.model_dump()), self.status, headers, MEDIA_TYPE)


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    content = {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}
    return {status: {"description": _MEANINGS[status], "content": content} for status in statuses}


def report_errors_as_problems(app: FastAPI) -> None:
    @app.exception_handler(HoptrailError)
    async def refused(request: Request, error: HoptrailError) -> Response:
        wait = {"Retry-After": str(error.retry_after)} if isinstance(error, OverloadError) else None
        return Problem.from_error(error, getattr(request.state, "is_admin", False)).response(wait)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        detail = f"{worded_problem(first['loc'][1:], first['msg'])}."
        if first["type"] == "json_invalid" or len(first["loc"]) == 1:
            detail = "The body must be a JSON object, sent with Content-Type: application/json."
        return Problem.of(422, detail).response()

    @app.exception_handler(HTTPException)
    async def failed(request: Request, error: HTTPException) -> Response:
        return Problem.of(error.status_code, error.detail).response(dict(error.headers or {}))
