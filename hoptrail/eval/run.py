"""Running a benchmark's questions, and writing the predictions and the scores."""

import json
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from hoptrail.core.answer import Answer
from hoptrail.core.errors import InputError
from hoptrail.core.files import read_json
from hoptrail.core.tasks import Progress, TaskMap
from hoptrail.eval import hotpotqa, retrieval
from hoptrail.eval.ablation import ablate
from hoptrail.eval.benchmarks import Example, Layout, read_benchmark
from hoptrail.eval.system import System


@dataclass(frozen=True)
class Evaluation:
    questions: Path
    system: System
    out: Path
    limit: int | None
    run: TaskMap
    progress: Progress

    def scores(self) -> dict[str, Any]:
        """Write `results.jsonl`, `scores.json` and, where there are answers, `predictions.json`."""
        examples = self._prepare()
        results = self.system.results(examples, self.run, self.progress)
        by_id = {example.id: result for example, result in zip(examples, results, strict=True)}

        scores: dict[str, Any] = {"questions": len(examples)}
        if answers := {id: result for id, result in by_id.items() if isinstance(result, Answer)}:
            predictions = hotpotqa.Predictions.of(answers)
            self._write("predictions.json", predictions.model_dump())
            if all(example.answers for example in examples):
                scores |= hotpotqa.score(examples, predictions)
        else:
            (self.out / "predictions.json").unlink(
                missing_ok=True
            )  # an earlier run's would pass for this one's
        scores["retrieval"] = retrieval.score(examples, results)
        scores["median_ms"] = {
            stage: median(r.timings_ms[stage] for r in results) for stage in results[0].timings_ms
        }
        self._write("results.jsonl", *({"id": id} | result.to_dict() for id, result in by_id.items()))
        self._write("scores.json", scores, indent=2)
        return scores

    def ablation(self) -> dict[str, Any]:
        """Write `ablation.json`."""
        table = ablate(self._prepare(), self.system, self.run, self.progress)
        self._write("ablation.json", table, indent=2)
        return table

    def _prepare(self) -> list[Example]:
        """Whatever can be wrong with the file or the folder is found before the run, and not after it."""
        benchmark, path = read_benchmark(self.questions), self.questions
        examples = benchmark.examples[: self.limit]
        if benchmark.layout is not Layout.HOTPOTQA and not self.system.retrieval_only:
            raise InputError(
                f"Answers are scored for HotpotQA's layout only; run {path} with --retrieval-only."
            )
        if benchmark.layout in (Layout.BEERQA, Layout.SQUAD_LINES) and self.system.index is None:
            raise InputError(
                f"{path} lists only gold paragraphs, so it has no distractor setting; use --index."
            )
        if self.system.retrieval_only and not any(example.gold for example in examples):
            raise InputError(f"{path} names no gold passages, so retrieval cannot be scored.")
        self.out.mkdir(parents=True, exist_ok=True)
        return examples

    def _write(self, name: str, *values: Any, indent: int | None = None) -> None:
        (self.out / name).write_text("".join(json.dumps(value, indent=indent) + "\n" for value in values))


def score_file(gold: Path, predictions: Path) -> dict[str, float]:
    benchmark = read_benchmark(gold)
    if benchmark.layout is not Layout.HOTPOTQA:
        raise InputError(f"{gold} is not in HotpotQA's layout, the only one whose predictions can be scored.")
    if not all(example.answers for example in benchmark.examples):
        raise InputError(f"{gold} has questions without an answer, so it cannot be scored against.")
    return hotpotqa.score(benchmark.examples, read_json(predictions, hotpotqa.Predictions))
