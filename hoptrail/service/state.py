"""What the routes share."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from typing import Annotated, TypeVar

from fastapi import Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool

from hoptrail.api import Hoptrail
from hoptrail.core.answer import Answer, SearchResult
from hoptrail.service import logs
from hoptrail.service.desk import OverloadError, RequestQueue
from hoptrail.service.live import LiveIndex
from hoptrail.service.metrics import Metrics
from hoptrail.service.observer import CLIENT_GONE
from hoptrail.service.settings import ServiceSettings

Result = TypeVar("Result")

_SECONDS_TO_LOAD = 5


class Service:
    def __init__(self, live: LiveIndex, settings: ServiceSettings) -> None:
        self.live, self.settings, self.metrics = live, settings, Metrics()
        self.desk = RequestQueue(live, settings, self.metrics.stage_seconds.labels("queue").observe)
        self.metrics.present.set_function(lambda: self.desk.present)
        self.warm = self.stopping = False

    async def until_warm(self) -> None:
        """A request that comes while the models load waits for them."""
        give_up = asyncio.get_running_loop().time() + self.settings.request_timeout
        while not self.warm:
            if self.stopping or asyncio.get_running_loop().time() > give_up:
                raise OverloadError("The models are not loaded yet; try again shortly.", _SECONDS_TO_LOAD)
            await asyncio.sleep(0.05)

    def record(self, *results: SearchResult) -> None:
        for result in results:
            self.metrics.record(result)
        logs.note(generation=results[0].generation, hops=[result.hops for result in results])
        if self.settings.log_questions:
            answers = [result.answer for result in results if isinstance(result, Answer)]
            logs.note(questions=[result.question for result in results], answers=answers)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Shared = Annotated[Service, Depends(_service)]


async def _current(service: Shared) -> Hoptrail:
    await service.until_warm()
    return await run_in_threadpool(service.live.current)  # not asyncio's threads, which `/readyz` needs


Current = Annotated[Hoptrail, Depends(_current)]


async def take_place(service: Shared) -> AsyncIterator[None]:
    with service.desk.place():
        await service.until_warm()
        yield


async def while_connected(request: Request, work: Awaitable[Result]) -> Result:
    """The body has been read, so all that can still arrive is the news that the client has gone."""
    working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            logs.note(status=CLIENT_GONE)
            raise HTTPException(400, "The connection was closed before the reply.")
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()
