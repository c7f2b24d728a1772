"""A benchmark from its file to its predictions, scores and report."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median
from typing import Any

from hoptrail.core.answer import Answer, SearchResult
from hoptrail.core.errors import InputError
from hoptrail.core.tasks import tracked
from hoptrail.eval import explanations, retrieval, scoring, trec
from hoptrail.eval.ablation import ablate
from hoptrail.eval.benchmarks import Benchmark, read_benchmark
from hoptrail.eval.derivations import Derivation
from hoptrail.eval.examples import Example
from hoptrail.eval.folder import FIGURES, REPORT, SCORES, TREC_LABELS, TREC_RUN
from hoptrail.eval.formats.format import Answered
from hoptrail.eval.mistakes import Graded, Mistake, mistakes
from hoptrail.eval.report import report
from hoptrail.eval.run import Run, file_record


@dataclass(frozen=True)
class Evaluation:
    questions: Path
    run: Run
    limit: int | None = None
    abstain: bool | None = None
    """None leaves it to the file."""
    derivations: Mapping[str, Sequence[Derivation]] = field(default_factory=dict)
    judge: bool = False

    def scores(self) -> dict[str, Any]:
        benchmark, run = self._prepared()
        examples, folder = benchmark.examples, run.folder
        with run.over(examples, file_record(self.questions)) as results:
            answered = [(e, r) for e, r in zip(examples, results, strict=True) if isinstance(r, Answer)]
            graded = self._submitted(benchmark, answered) if answered else []
            record, wrong = folder.record(), mistakes(graded)
            found: dict[str, Any] = {"benchmark": benchmark.format.name, "setting": _setting(record)}
            found |= self._answer_scores(graded, wrong) | {"questions": len(examples)}
            if explained := [(e, a) for e, a in answered if a.answer and a.explanation and a.evidence]:
                found["explanations"] = self._explanation_scores(explained)
            found["retrieval"] = retrieval.score(examples, results, run.seed)
            stages = results[0].timings_ms
            found["median_ms"] = {stage: median(r.timings_ms[stage] for r in results) for stage in stages}
            self._write_figures(examples, results, graded)
            folder.write(TREC_RUN, trec.run(examples, results))
            if any(example.gold for example in examples):
                folder.write(TREC_LABELS, trec.labels(examples, results))
            folder.write(REPORT, report(record, found, results, graded, wrong))
            folder.write_json(SCORES, found)
        return found

    def ablation(self) -> dict[str, Any]:
        benchmark, run = self._prepared()
        if not any(example.has_retrieval_labels for example in benchmark.examples):
            raise InputError(
                f"{self.questions} names no gold passages or evidence, so retrieval cannot be scored."
            )
        run.folder.path.mkdir(parents=True, exist_ok=True)
        table = ablate(benchmark.examples, run.system, run.spread, run.progress, run.seed)
        run.folder.write_json("ablation.json", table)
        return table

    def _prepared(self) -> tuple[Benchmark, Run]:
        """Whatever can be wrong with the file is found before the run, and not after it."""
        benchmark, path, system = read_benchmark(self.questions), self.questions, self.run.system
        if not (benchmark.format.has_distractor_setting or system.index or self.run.chains):
            raise InputError(
                f"{path} lists only gold paragraphs, so it has no distractor setting; use --index."
            )
        abstain = benchmark.expects_abstention if self.abstain is None else self.abstain
        examples = benchmark.examples[: self.limit]
        return replace(benchmark, examples=examples), replace(
            self.run, system=replace(system, abstain=abstain)
        )

    def _submitted(self, benchmark: Benchmark, answered: Answered) -> list[Graded]:
        """Scored from the file, so that `score` gives the same."""
        format, answers = benchmark.format, {example.id: answer for example, answer in answered}
        path = self.run.folder.write(format.predictions_file, format.submission(answered))
        return [
            (mark, answers[mark.example.id]) for mark in scoring.marked(benchmark, format.predictions(path))
        ]

    def _answer_scores(self, graded: Sequence[Graded], wrong: Sequence[Mistake]) -> dict[str, Any]:
        if not graded:
            return {}
        causes = {"mistakes": dict(Counter(mistake.cause for mistake in wrong))}
        scores = scoring.scores([mark for mark, _ in graded], self.run.seed) | {"labelled": len(graded)}
        return scores | scoring.calibration(graded) | causes

    def _explanation_scores(self, explained: Answered) -> dict[str, Any]:
        run, given = self.run, [answer for _, answer in explained]
        each = [explanations.figures(example, answer, self.derivations) for example, answer in explained]
        if self.judge:
            judged = run.spread(explanations.Judging(run.system.settings), given)
            each += tracked(judged, run.progress, "Explanations", len(given))
        return explanations.summary(given, each)

    def _write_figures(
        self, examples: Sequence[Example], results: Sequence[SearchResult], graded: Sequence[Graded]
    ) -> None:
        figures = {mark.example.id: mark.figures for mark, _ in graded}
        for example, result in zip(examples, results, strict=True):
            if example.has_retrieval_labels:
                figures[example.id] = figures.get(example.id, {}) | retrieval.question_figures(
                    example, result
                )
        if figures:
            rows = ({"id": id} | {name: float(v) for name, v in row.items()} for id, row in figures.items())
            self.run.folder.write_lines(FIGURES, rows)


def _setting(record: Mapping[str, Any]) -> str:
    """In plain figures, because only whoever built an index knows whether it is all of Wikipedia."""
    return (
        f"an index of {index['passages']:,} passages" if (index := record["index"]) else "its own paragraphs"
    )
