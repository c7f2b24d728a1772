"""The FastAPI application."""

from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from hoptrail.service.guards import Guard
from hoptrail.service.observer import LoggingMiddleware
from hoptrail.service.problems import documented, report_errors_as_problems
from hoptrail.service.routes import corpus, health, jobs, questions
from hoptrail.service.state import Service

_PAGE = Path(__file__).with_name("page")
# For OpenAPI alone. `Guard` checks the key, before a body is read.
_BEARER = HTTPBearer(auto_error=False, description="The API key, or for jobs the admin key.")


def create_app(service: Service, on_loopback: bool) -> FastAPI:
    app = FastAPI(
        title="Hoptrail",
        summary="Multi-hop question answering with citations.",
        version=version("hoptrail"),
        docs_url=None,  # the interactive documentation pages would load scripts from other hosts
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    for routes in (questions, corpus, jobs):
        app.include_router(routes.router, dependencies=[Depends(_BEARER)], responses=documented(401, 403))
    app.include_router(health.router)
    app.mount("/page", StaticFiles(directory=_PAGE))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_PAGE / "index.html")

    report_errors_as_problems(app)
    # The last is the outermost.
    app.add_middleware(Guard, settings=service.settings, on_loopback=on_loopback)
    if service.settings.allowed_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=service.settings.allowed_origins,
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization", "X-Request-ID"],
            expose_headers=["Retry-After", "X-Request-ID"],
        )
    app.add_middleware(LoggingMiddleware, metrics=service.metrics)
    return app
