"""Tuning the generative reader with LoRA, in a way that survives a kill."""

import hashlib
import logging
import math
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from hoptrail.core.errors import InputError
from hoptrail.core.passage import Passage
from hoptrail.core.settings import Settings
from hoptrail.core.tasks import Progress
from hoptrail.eval.benchmarks import RELATION_MARK, Example
from hoptrail.index.documents import Document
from hoptrail.reader.generative import UNANSWERABLE, prompts
from hoptrail.runtime.threads import model_threads
from hoptrail.train.fit import labelled_examples

_BATCH, _PEAK_RATE, _WARM_UP_SHARE = 8, 5e-4, 0.1
_WINDOW_TOKENS = 1024
_SECONDS_BETWEEN_SAVES = 30
_STATE, _RUN = "training.pt", "training.txt"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class AdapterTraining:
    settings: Settings
    model: str
    steps: int | None
    """None makes one pass over the questions."""
    seed: int
    progress: Progress

    def fit(self, benchmarks: Sequence[Path], out: Path) -> None:
        whole = [example for path in benchmarks for example in labelled_examples(path)]
        examples = [e for e in [*whole, *(step for e in whole for step in e.steps)] if _teaches(e)]
        if not examples:
            raise InputError(
                "No question has both an answer and its paragraphs, so there is nothing to learn."
            )
        random.Random(self.seed).shuffle(examples)
        steps = self.steps or math.ceil(len(examples) / _BATCH)
        out.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(out / ".lock", blocking=False):
                self._claim(
                    out, [self.model, steps, self.seed, [(e.question, e.answers, e.gold) for e in examples]]
                )
                self._train(examples, steps, out)
        except Timeout:
            raise InputError(
                f"Another process is training in {out}; wait for it or name another folder."
            ) from None

    def _claim(self, out: Path, run: object) -> None:
        """The folder must be empty, or hold this same run."""
        digest = hashlib.sha256(repr(run).encode()).hexdigest()
        if (out / _RUN).exists() and (out / _RUN).read_text() not in ("", digest):
            raise InputError(
                f"{out} holds a run with other files or options; repeat those, or name another folder."
            )
        if not (out / _RUN).exists() and any(path.name != ".lock" for path in out.iterdir()):
            raise InputError(f"{out} is not empty; name a new folder.")
        (out / _RUN).write_text(digest)

    def _train(self, examples: Sequence[Example], steps: int, out: Path) -> None:
        from hoptrail.runtime.lora import Lora  # torch would slow the start of every command

        name = str(Path(self.model).resolve()) if Path(self.model).is_dir() else self.model
        lora = Lora(name, self.seed, model_threads(self.settings))
        done = lora.load_state(out / _STATE) if (out / _STATE).exists() else 0
        log.info("Tuning %s on the %s, from step %d of %d.", name, lora.device.upper(), done, steps)
        saved = -math.inf
        for step in range(done, steps):
            batch = [examples[place % len(examples)] for place in range(step * _BATCH, (step + 1) * _BATCH)]
            asked = (
                prompts(e.question, _passages(e), _WINDOW_TOKENS, lora.count_tokens)[0][0] for e in batch
            )
            rate = _PEAK_RATE * min((step + 1) / (_WARM_UP_SHARE * steps), 1 - step / steps)
            pairs = [(prompt, e.answers[0] or UNANSWERABLE) for prompt, e in zip(asked, batch, strict=True)]
            loss = lora.step(pairs, rate)
            if time.monotonic() - saved >= _SECONDS_BETWEEN_SAVES or step + 1 == steps:
                lora.save_state(out / _STATE, step + 1)
                saved = time.monotonic()
                log.info("Saved step %d, with a loss of %.2f.", step + 1, loss)
            self.progress("Steps", step + 1, steps)
        lora.save_adapter(out)


def _teaches(example: Example) -> bool:
    return bool(example.answers and _passages(example)) and RELATION_MARK not in example.question


def _passages(example: Example) -> list[Passage]:
    return [passage for gold in example.gold for passage in Document.of(gold.title, gold.text).passages()]
