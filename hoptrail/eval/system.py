"""The system under evaluation, and the little that it is told of each question."""

import hashlib
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from hoptrail.api import Hoptrail
from hoptrail.core.addresses import without_secrets
from hoptrail.core.deadline import Deadline
from hoptrail.core.errors import InputError
from hoptrail.core.limits import DEFAULT_TOP
from hoptrail.core.request import Request
from hoptrail.core.settings import Settings
from hoptrail.core.text import WORD
from hoptrail.core.trail import Retrieval
from hoptrail.eval.examples import Example, Paragraph
from hoptrail.index.corpus import Corpus
from hoptrail.index.documents import Document
from hoptrail.index.folder import IndexFolder
from hoptrail.inventory import prepare_models
from hoptrail.pipeline import Pipeline
from hoptrail.runtime.devices import Device

_RESULT_SETTINGS = {"preset", "evidence", "adapter", "endpoint_model", "backend", "max_hops"}


@dataclass(frozen=True, slots=True)
class Task:
    """A question with no id and no label."""

    request: Request
    context: tuple[Paragraph, ...]
    found: Retrieval | None = None
    """An earlier run's chain, to read instead of searching."""


@dataclass(frozen=True)
class System:
    """Without an index, each question is put to its own paragraphs."""

    settings: Settings
    index: Path | None
    retrieval_only: bool = False
    abstain: bool = False
    explain: bool = True
    top: int = DEFAULT_TOP

    def __call__(self, task: Task) -> Retrieval:
        """Return what was found, with an answer for its result unless the run is of retrieval only."""
        found = task.found or self.hoptrail(task).retrieve(task.request, self.top)
        if self.retrieval_only:
            return found
        pipeline = Pipeline.load(self.settings, self.explain)
        *_, answer = pipeline.answer(found, task.request.choices, self.abstain, Deadline())
        return replace(found, result=answer)

    def hoptrail(self, task: Task) -> Hoptrail:
        if self.index is None:
            return Hoptrail.over((Document.of(p.title, p.text) for p in task.context), self.settings)
        return _opened(self.index, self.settings)

    def task(self, example: Example, found: Retrieval | None = None) -> Task:
        """Strip a question of its labels, and check that it can be asked."""
        choices = list(filter(WORD.search, example.choices))
        try:
            request = Request.of(example.question, choices=choices, within=list(example.within))
            if self.index and request.within:
                _opened(self.index, self.settings).corpus.within(request.within)
        except InputError as error:
            raise InputError(f"Question {example.id}: {error}") from None
        if self.index or found:
            return Task(request, (), found)
        if not any(WORD.search(paragraph.joined) for paragraph in example.context):
            raise InputError(f"Question {example.id} has no paragraphs of its own; use --index.")
        return Task(request, example.context)

    def record(self) -> dict[str, Any]:
        """All that its results depend on, and no secret. The models are made ready meanwhile."""
        settings, reader = self.settings, self.settings.reader_model
        options = {name: getattr(self, name) for name in ("retrieval_only", "abstain", "explain", "top")}
        weights = b"".join(
            file.read_bytes() for file in sorted(settings.weights_dir.rglob("*.*")) if file.is_file()
        )
        return {
            "version": version("hoptrail"),
            "index": self._index_record(self.index) if self.index else None,
            "settings": settings.model_dump(mode="json", include=_RESULT_SETTINGS) | options,
            "reader": reader and without_secrets(reader),
            "models": prepare_models(settings, not self.retrieval_only, self.explain),
            "gpu": Device.of(settings).gpu,
            "weights": hashlib.sha256(weights).hexdigest(),
        }

    def _index_record(self, index: Path) -> dict[str, Any]:
        manifest, _pin = IndexFolder(index).pin_current()
        return {
            "generation": manifest.generation,
            "passages": manifest.passages,
            "engine": manifest.engine.value,
        }


@cache
def _opened(index: Path, settings: Settings) -> Hoptrail:
    return Hoptrail(Corpus.open(index, settings), settings)
