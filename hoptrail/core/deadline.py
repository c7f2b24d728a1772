"""A time limit that long work checks between its steps."""

import math
import time

from hoptrail.core.errors import DeadlineError


class Deadline:
    def __init__(self, seconds: float | None = None) -> None:
        self._seconds = math.inf if seconds is None else seconds
        self._start = time.monotonic()

    def check(self) -> None:
        if time.monotonic() - self._start >= self._seconds:
            raise DeadlineError(f"The question took more than its {self._seconds:g} seconds; allow it more.")
