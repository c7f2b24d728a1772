"""The bounded queue in front of the models."""

import asyncio
import contextvars
import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from hoptrail.api import Hoptrail
from hoptrail.core.errors import DeadlineError, HoptrailError
from hoptrail.service.live import LiveIndex
from hoptrail.service.settings import ServiceSettings

Step = TypeVar("Step")
Work = Callable[[Hoptrail], Iterator[Step]]

_WEIGHT_OF_LATEST = 0.2


class OverloadError(HoptrailError):
    def __init__(self, message: str, retry_after: float) -> None:
        super().__init__(message)
        self.retry_after = max(1, math.ceil(retry_after))


class QueueFullError(OverloadError):
    """A request was turned away at once."""


class RequestQueue:
    """Runs work in threads a step at a time, so that work which nobody awaits ends with its step."""

    def __init__(self, live: LiveIndex, settings: ServiceSettings, on_wait: Callable[[float], None]) -> None:
        self.present = 0
        """The requests that are waiting or being answered."""
        self._live, self._settings, self._on_wait = live, settings, on_wait
        self._threads = ThreadPoolExecutor(settings.concurrency, "hoptrail")
        self._lanes = asyncio.Semaphore(settings.concurrency)
        self._usual_seconds = 1.0

    @contextmanager
    def place(self) -> Iterator[None]:
        if self.present >= self._settings.concurrency + self._settings.queue_size:
            raise QueueFullError("The server's queue is full; try again shortly.", self._usual_seconds)
        self.present += 1
        try:
            yield
        finally:
            self.present -= 1

    async def run(self, work: Work[Step], report: Callable[[Step], object] = lambda step: None) -> Step:
        """Report each step of the work, and return the last. All of it sees one generation."""
        allowed, arrived, waited = self._settings.request_timeout, time.monotonic(), math.inf
        try:
            async with asyncio.timeout(allowed):
                await self._lanes.acquire()
                self._on_wait(waited := time.monotonic() - arrived)
                last = await self._in_lane(work, report)
        except TimeoutError:
            if waited > allowed / 2:
                message = f"The server was too busy to answer within {allowed:g} seconds; try again shortly."
                raise OverloadError(message, self._usual_seconds * self.present / 2) from None
            raise DeadlineError(f"The question took more than the server's {allowed:g} seconds.") from None
        self._usual_seconds += _WEIGHT_OF_LATEST * (time.monotonic() - arrived - waited - self._usual_seconds)
        return last

    async def _in_lane(self, work: Work[Step], report: Callable[[Step], object]) -> Step:
        def steps() -> Iterator[Step]:
            yield from work(self._live.current())

        remaining, context, loop = steps(), contextvars.copy_context(), asyncio.get_running_loop()

        def advance() -> Step | None:
            return context.run(next, remaining, None)

        try:
            while (
                step := await asyncio.shield(running := loop.run_in_executor(self._threads, advance))
            ) is not None:
                report(last := step)
            return last
        finally:
            # A thread cannot be stopped, so the lane is taken until its step ends.
            running.add_done_callback(lambda _: self._lanes.release())
