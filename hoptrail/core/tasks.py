"""How long jobs run: an ordered map over plain, repeatable tasks, with progress reports."""

import multiprocessing
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass
from typing import Protocol, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

Progress = Callable[[str, int, int | None], None]
"""Called with a stage's name, the items done, and their total where it is known."""


def no_progress(stage: str, done: int, total: int | None) -> None:
    """Report to nobody."""


class TaskMap(Protocol):
    """Runs a picklable function on picklable tasks, lazily, and yields the results in order."""

    def __call__(self, work: Callable[[Task], Result], tasks: Iterable[Task], /) -> Iterator[Result]: ...


def serial_map(work: Callable[[Task], Result], tasks: Iterable[Task], /) -> Iterator[Result]:
    return map(work, tasks)


@dataclass(frozen=True)
class ProcessMap:
    workers: int

    def __call__(self, work: Callable[[Task], Result], tasks: Iterable[Task], /) -> Iterator[Result]:
        # Forking a process that has used OpenMP can hang the child.
        pool = ProcessPoolExecutor(self.workers, multiprocessing.get_context("spawn"))
        pending: deque[Future[Result]] = deque()
        try:
            for task in tasks:
                pending.append(pool.submit(work, task))
                # `Executor.map` would read every task into memory first.
                if len(pending) > 4 * self.workers:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def task_map(workers: int) -> TaskMap:
    return ProcessMap(workers) if workers > 1 else serial_map


def tracked(items: Iterable[Result], progress: Progress, stage: str, total: int | None) -> Iterator[Result]:
    """The same items, with a report after each."""
    progress(stage, 0, total)
    for done, item in enumerate(items, 1):
        yield item
        progress(stage, done, total)
