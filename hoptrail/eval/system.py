"""The system under evaluation, and the little that it is told of each question."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from hoptrail.api import Hoptrail
from hoptrail.core.answer import SearchResult
from hoptrail.core.errors import InputError
from hoptrail.core.limits import check_question
from hoptrail.core.settings import Settings
from hoptrail.core.tasks import Progress, TaskMap, tracked
from hoptrail.eval.benchmarks import Example, Paragraph
from hoptrail.index.corpus import Corpus
from hoptrail.index.documents import Document


@dataclass(frozen=True, slots=True)
class Task:
    """A question with no id and no label."""

    question: str
    context: tuple[Paragraph, ...]


@dataclass(frozen=True)
class System:
    """Without an index, each question is put to its own paragraphs."""

    settings: Settings
    index: Path | None
    retrieval_only: bool = False
    abstain: bool = False
    explain: bool = True

    def __call__(self, task: Task) -> SearchResult:
        hoptrail = self.hoptrail(task)
        return (
            hoptrail.search(task.question)
            if self.retrieval_only
            else hoptrail.ask(task.question, abstain=self.abstain, explain=self.explain)
        )

    def results(self, examples: Sequence[Example], run: TaskMap, progress: Progress) -> list[SearchResult]:
        tasks = [self.task(example) for example in examples]
        return list(tracked(run(self, tasks), progress, "Questions", len(tasks)))

    def hoptrail(self, task: Task) -> Hoptrail:
        if self.index is None:
            return Hoptrail.over((Document.of(p.title, p.text) for p in task.context), self.settings)
        return _opened(self.index, self.settings)

    def task(self, example: Example) -> Task:
        try:
            question = check_question(example.question)
        except InputError as error:
            raise InputError(f"Question {example.id}: {error}") from None
        if self.index is None and not example.context:
            raise InputError(f"Question {example.id} has no paragraphs of its own; use --index.")
        return Task(question, () if self.index else example.context)


@cache
def _opened(index: Path, settings: Settings) -> Hoptrail:
    return Hoptrail(Corpus.open(index, settings), settings)
