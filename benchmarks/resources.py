"""The time, memory and disk that a command takes."""

import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Usage:
    seconds: float
    gigabytes: float
    """The peak of all its processes' own memory, without mapped files."""
    was_killed: bool


def measured(*command: object, kill_if: Callable[[float], bool] = lambda gigabytes: False) -> Usage:
    start, peak, was_killed = time.perf_counter(), 0.0, False
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not was_killed:
            with suppress(psutil.Error):
                used = (p.memory_info() for p in (process, *process.children(recursive=True)))
                peak = max(peak, sum(memory.rss - memory.shared for memory in used) / 1e9)
            if was_killed := kill_if(peak):
                process.kill()
            time.sleep(0.1)
    if process.returncode and not was_killed:
        raise subprocess.CalledProcessError(process.returncode, command[:4])
    return Usage(time.perf_counter() - start, peak, was_killed)


def gigabytes_in(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*")) / 1e9
