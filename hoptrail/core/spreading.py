"""Running tasks on a Ray cluster."""

import socket
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from hoptrail.core.errors import HoptrailError, InputError
from hoptrail.core.tasks import Result, Task

_RETRIES, _CONNECT_SECONDS = 5, 10


@dataclass(frozen=True)
class RayMap:
    """A task whose worker dies is run again. Every node needs Hoptrail installed."""

    address: str

    def __call__(self, work: Callable[[Task], Result], tasks: Iterable[Task], /) -> Iterator[Result]:
        ray = self._connected()
        remote, shared = ray.remote(max_retries=_RETRIES)(_call), ray.put(work)
        pending: deque[Any] = deque()
        try:
            for task in tasks:
                pending.append(remote.remote(shared, task))
                if len(pending) > 2 * ray.cluster_resources().get("CPU", 1):
                    yield ray.get(pending.popleft())
            while pending:
                yield ray.get(pending.popleft())
        except ray.exceptions.RayTaskError as error:
            raise error.cause if isinstance(error.cause, HoptrailError) else error from None
        except ray.exceptions.RayError as error:
            raise HoptrailError(f"The Ray cluster failed a task: {str(error).splitlines()[0]}") from None
        finally:
            for unwanted in pending:
                ray.cancel(unwanted)

    def _connected(self) -> Any:
        try:
            import ray
        except ImportError:
            raise InputError("--ray needs Ray; run `pip install 'hoptrail[ray]'`.") from None
        try:
            if not ray.is_initialized():
                # Ray would go on trying for many minutes.
                if (place := urlsplit(f"//{self.address.removeprefix('ray://')}")).port:
                    socket.create_connection((place.hostname, place.port), _CONNECT_SECONDS).close()
                ray.init(self.address, logging_level="error", log_to_driver=False)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot join the Ray cluster at {self.address}: {error}") from None
        return ray


def _call(work: Callable[[Task], Result], task: Task) -> Result:
    return work(task)
