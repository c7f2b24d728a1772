"""Putting questions to the system, with each result kept as it comes."""

import hashlib
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hoptrail.core.answer import SearchResult
from hoptrail.core.errors import InputError
from hoptrail.core.files import shown
from hoptrail.core.tasks import Progress, TaskMap
from hoptrail.core.trail import Retrieval
from hoptrail.eval.examples import Example
from hoptrail.eval.folder import RunFolder
from hoptrail.eval.system import System

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    system: System
    folder: RunFolder
    spread: TaskMap
    progress: Progress
    seed: int = 0
    restart: bool = False
    chains: RunFolder | None = None
    """An earlier run, whose chains are read instead of searching."""

    @contextmanager
    def over(self, examples: Sequence[Example], questions: Mapping[str, Any]) -> Iterator[list[SearchResult]]:
        """Yields every question's result, and keeps the folder locked meanwhile."""
        saved = self._saved_chains(self.chains, examples, questions) if self.chains else {}
        tasks = {example.id: self.system.task(example, saved.get(example.id)) for example in examples}
        record = {"questions": dict(questions), **self.system.record(), "seed": self.seed}
        if self.chains:
            source = self.chains.record()
            record |= {"index": source["index"], "chains": source}
        with self.folder.running(record, self.restart):
            results = {id: found.result for id, found in self.folder.results().items() if id in tasks}
            if results:
                log.info("Resuming: %s of %s questions are done.", f"{len(results):,}", f"{len(tasks):,}")
            left = [id for id in tasks if id not in results]
            self.progress("Questions", len(results), len(tasks))
            for id, found in zip(left, self.spread(self.system, [tasks[id] for id in left]), strict=True):
                if record["index"] and found.result.generation != record["index"]["generation"]:
                    raise InputError("The index changed during the run; roll it back, or pass --restart.")
                self.folder.add(id, found)
                results[id] = found.result
                self.progress("Questions", len(results), len(tasks))
            yield [results[id] for id in tasks]

    def _saved_chains(
        self, chains: RunFolder, examples: Sequence[Example], questions: Mapping[str, Any]
    ) -> dict[str, Retrieval]:
        if not examples:
            raise InputError(f"{chains.path} has no chains yet; let it go on first.")
        if chains.path.resolve() == self.folder.path.resolve():
            raise InputError("--out is the run whose chains are read; name another folder.")
        if chains.record()["questions"]["sha256"] != questions["sha256"]:
            raise InputError(f"{chains.path} is a run of other questions.")
        saved = chains.results(answers=False)
        if lacking := next((example.id for example in examples if example.id not in saved), None):
            raise InputError(f"{chains.path} has no chain for question {lacking}; finish it, or use --limit.")
        return saved


def file_record(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        return {"path": shown(path.resolve()), "sha256": hashlib.file_digest(file, "sha256").hexdigest()}
