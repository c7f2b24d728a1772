"""The FastAPI application."""

import threading
from importlib.metadata import version

from fastapi import FastAPI
from pydantic import ConfigDict, Field

from hoptrail.api import Hoptrail
from hoptrail.core.answer import Answer, SearchResult
from hoptrail.core.limits import DEFAULT_TOP, MAX_TOP
from hoptrail.core.request import Request, Search
from hoptrail.service.guards import RequestGuard
from hoptrail.service.problems import report_errors_as_problems


class SearchRequest(Search):
    model_config = ConfigDict(extra="forbid")

    top: int = Field(DEFAULT_TOP, ge=1, le=MAX_TOP)


class AnswerRequest(SearchRequest, Request):
    explain: bool = True
    abstain: bool = True


def create_app(hoptrail: Hoptrail, local_only: bool = True) -> FastAPI:
    # The interactive documentation pages would load scripts from other hosts.
    app = FastAPI(title="Hoptrail", version=version("hoptrail"), docs_url=None, redoc_url=None)
    app.add_middleware(RequestGuard, local_only=local_only)
    report_errors_as_problems(app)
    # One question already keeps every core busy.
    turn = threading.Lock()

    @app.post("/v1/answer")
    def answer(request: AnswerRequest) -> Answer:
        """Answer a question, with its evidence and its trail of hops."""
        with turn:
            return hoptrail.ask(**request.model_dump())

    @app.post("/v1/search")
    def search(request: SearchRequest) -> SearchResult:
        """Find the passages that answer a question."""
        with turn:
            return hoptrail.search(**request.model_dump())

    @app.get("/healthz")
    async def health() -> dict[str, str]:
        """Answers while the process is alive."""
        return {"status": "ok"}

    return app
