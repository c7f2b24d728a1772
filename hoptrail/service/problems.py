"""Errors as RFC 9457 problem details. This is the one place where an error gets its status."""

import json
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from hoptrail.core.errors import HoptrailError, InputError


def problem(status: int, detail: str) -> Response:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    # ASCII escapes, because the detail may quote a field name that is not valid Unicode.
    return Response(json.dumps(body), status, media_type="application/problem+json")


def report_errors_as_problems(app: FastAPI) -> None:
    @app.exception_handler(HoptrailError)
    async def refused(request: Request, error: HoptrailError) -> Response:
        return problem(422 if isinstance(error, InputError) else 503, str(error))

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        if first["type"] == "json_invalid" or len(first["loc"]) == 1:
            return problem(422, "The body must be a JSON object, sent with Content-Type: application/json.")
        return problem(
            422, f"{'.'.join(map(str, first['loc'][1:]))}: {first['msg'].removeprefix('Value error, ')}."
        )

    @app.exception_handler(HTTPException)
    async def failed(request: Request, error: HTTPException) -> Response:
        response = problem(error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response
