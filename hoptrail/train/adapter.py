"""Fitting a LoRA adapter to prompts and their targets, in a way that survives a kill."""

import hashlib
import json
import logging
import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from hoptrail.core.errors import InputError
from hoptrail.core.files import read_json
from hoptrail.core.settings import Settings
from hoptrail.core.tasks import Progress

if TYPE_CHECKING:
    from hoptrail.runtime.lora import GeneratorLora

TrainingExample = tuple[str, str]
"""A prompt and its target."""

_WARM_UP_SHARE = 0.1
_SECONDS_BETWEEN_SAVES = 30
_STATE, _RUN, _LESSONS = "training.pt", "training.txt", "lessons.json"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class FinetuneConfig:
    """What an adapter is to learn, and how."""

    material: object
    """Whatever the lessons are made from. A run resumes only with the same."""
    lessons: Callable[[Callable[[str], int]], list[TrainingExample]]
    """Called once, with the model's way to count tokens."""
    batch: int
    peak_rate: float
    passes: int
    every_layer: bool
    """A new task needs more than the attention's queries and values."""


@dataclass(frozen=True)
class AdapterTraining:
    settings: Settings
    model: str
    steps: int | None
    """None makes the course's passes."""
    seed: int
    progress: Progress

    def fit(self, course: FinetuneConfig, out: Path) -> None:
        from hoptrail.runtime.lora import GeneratorLora  # torch would slow the start of every command

        out.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(out / ".lock", blocking=False):
                self._claim(out, [self.model, self.steps, self.seed, course.material])
                name = str(Path(self.model).resolve()) if Path(self.model).is_dir() else self.model
                lora = GeneratorLora(name, self.seed, self.settings, course.every_layer)
                self._train(lora, course, self._lessons(lora, course, out), out)
        except Timeout:
            raise InputError(
                f"Another process is training in {out}; wait for it or name another folder."
            ) from None

    def _claim(self, out: Path, run: object) -> None:
        """The folder must be empty, or hold this same run."""
        digest = hashlib.sha256(repr(run).encode()).hexdigest()
        begun = (out / _LESSONS).exists() or (out / _STATE).exists()
        if begun and (out / _RUN).exists() and (out / _RUN).read_text() != digest:
            raise InputError(
                f"{out} holds a run with other files or options; repeat those, or name another folder."
            )
        if not (out / _RUN).exists() and any(path.name != ".lock" for path in out.iterdir()):
            raise InputError(f"{out} is not empty; name a new folder.")
        if not begun:
            (out / _RUN).write_text(digest)

    def _lessons(self, lora: "GeneratorLora", course: FinetuneConfig, out: Path) -> list[TrainingExample]:
        if not (out / _LESSONS).exists():
            if not (made := course.lessons(lora.count_tokens)):
                raise InputError("No question has the labels that are needed, so there is nothing to learn.")
            unfinished = (out / _LESSONS).with_suffix(".partial")
            unfinished.write_text(json.dumps(made, indent=0))
            unfinished.replace(out / _LESSONS)
        return read_json(out / _LESSONS, list[TrainingExample])

    def _train(
        self, lora: "GeneratorLora", course: FinetuneConfig, lessons: Sequence[TrainingExample], out: Path
    ) -> None:
        steps = self.steps or math.ceil(course.passes * len(lessons) / course.batch)
        chance, order = random.Random(self.seed), list[TrainingExample]()
        while len(order) < steps * course.batch:
            order += chance.sample(lessons, len(lessons))
        done = lora.load_state(out / _STATE) if (out / _STATE).exists() else 0
        log.info("Tuning %s on the %s, from step %d of %d.", self.model, lora.device.upper(), done, steps)
        saved = -math.inf
        for step in range(done, steps):
            rate = learning_rate(course.peak_rate, step, steps)
            loss = lora.step(order[step * course.batch : (step + 1) * course.batch], rate)
            if time.monotonic() - saved >= _SECONDS_BETWEEN_SAVES or step + 1 == steps:
                lora.save_state(out / _STATE, step + 1)
                saved = time.monotonic()
                log.info("Saved step %d, with a loss of %.2f.", step + 1, loss)
            self.progress("Steps", step + 1, steps)
        lora.save_adapter(out)


def learning_rate(peak: float, step: int, steps: int) -> float:
    """Return the rate of a linear warm-up and decay."""
    return peak * min((step + 1) / (_WARM_UP_SHARE * steps), 1 - step / steps)
