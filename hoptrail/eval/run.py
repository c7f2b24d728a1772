"""Running a benchmark's questions, and writing the predictions and the scores."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median
from typing import Any

from hoptrail.core.answer import Answer
from hoptrail.core.errors import InputError
from hoptrail.core.files import read_json
from hoptrail.core.tasks import Progress, TaskMap, tracked
from hoptrail.eval import answers, explanations, hotpotqa, retrieval
from hoptrail.eval.ablation import ablate
from hoptrail.eval.benchmarks import Benchmark, Example, Layout, read_benchmark
from hoptrail.eval.derivations import Derivation
from hoptrail.eval.system import System

_HOTPOT_LAYOUTS = (Layout.HOTPOTQA, Layout.TWO_WIKI)


@dataclass(frozen=True)
class Evaluation:
    questions: Path
    system: System
    out: Path
    limit: int | None
    run: TaskMap
    progress: Progress
    derivations: Mapping[str, Sequence[Derivation]] = field(default_factory=dict)
    judge: bool = False

    def scores(self) -> dict[str, Any]:
        """Write `results.jsonl`, `scores.json` and, for HotpotQA's layout, `predictions.json`."""
        benchmark = self._prepare()
        examples, system = benchmark.examples, replace(self.system, abstain=benchmark.has_unanswerable)
        results = system.results(examples, self.run, self.progress)
        by_id = {example.id: result for example, result in zip(examples, results, strict=True)}

        # An earlier run's would pass for this one's.
        (self.out / "predictions.json").unlink(missing_ok=True)
        scores: dict[str, Any] = {"questions": len(examples)}
        if answered := {id: result for id, result in by_id.items() if isinstance(result, Answer)}:
            scores |= self._answer_scores(benchmark, answered)
        if explained := [
            e for e in examples if e.id in answered and answered[e.id].answer and system.explain
        ]:
            scores["explanations"] = self._explanation_scores(explained, [answered[e.id] for e in explained])
        scores["retrieval"] = retrieval.score(examples, results)
        scores["median_ms"] = {
            stage: median(r.timings_ms[stage] for r in results) for stage in results[0].timings_ms
        }
        self._write("results.jsonl", *({"id": id} | result.to_dict() for id, result in by_id.items()))
        self._write("scores.json", scores, indent=2)
        return scores

    def ablation(self) -> dict[str, Any]:
        """Write `ablation.json`."""
        table = ablate(self._prepare().examples, self.system, self.run, self.progress)
        self._write("ablation.json", table, indent=2)
        return table

    def _answer_scores(self, benchmark: Benchmark, answered: dict[str, Answer]) -> dict[str, Any]:
        examples, predictions = (
            benchmark.examples,
            hotpotqa.Predictions.of(answered, benchmark.layout is Layout.TWO_WIKI),
        )
        if benchmark.layout in _HOTPOT_LAYOUTS:
            self._write("predictions.json", predictions.model_dump(exclude_none=True))
        if not all(example.answers for example in examples):
            return {}
        yes_no_rule = benchmark.layout in (*_HOTPOT_LAYOUTS, Layout.BEERQA)
        scores = answers.score(examples, [*answered.values()], yes_no_rule)
        return scores | hotpotqa.score(examples, predictions) if any(e.facts for e in examples) else scores

    def _explanation_scores(self, examples: Sequence[Example], given: Sequence[Answer]) -> dict[str, Any]:
        each = [explanations.figures(e, a, self.derivations) for e, a in zip(examples, given, strict=True)]
        if self.judge:
            judged = self.run(explanations.Judging(self.system.settings), given)
            each += tracked(judged, self.progress, "Explanations", len(given))
        return explanations.summary(given, each)

    def _prepare(self) -> Benchmark:
        """Whatever can be wrong with the file or the folder is found before the run, and not after it."""
        benchmark, path = read_benchmark(self.questions), self.questions
        examples = benchmark.examples[: self.limit]
        if benchmark.layout in (Layout.BEERQA, Layout.SQUAD_LINES) and self.system.index is None:
            raise InputError(
                f"{path} lists only gold paragraphs, so it has no distractor setting; use --index."
            )
        if self.system.retrieval_only and not any(example.gold for example in examples):
            raise InputError(f"{path} names no gold passages, so retrieval cannot be scored.")
        self.out.mkdir(parents=True, exist_ok=True)
        return replace(benchmark, examples=examples)

    def _write(self, name: str, *values: Any, indent: int | None = None) -> None:
        (self.out / name).write_text("".join(json.dumps(value, indent=indent) + "\n" for value in values))


def score_file(gold: Path, predictions: Path) -> dict[str, float]:
    benchmark = read_benchmark(gold)
    if benchmark.layout not in _HOTPOT_LAYOUTS:
        raise InputError(f"{gold} is not in HotpotQA's layout, the only one whose predictions can be scored.")
    if not all(example.answers for example in benchmark.examples):
        raise InputError(f"{gold} has questions without an answer, so it cannot be scored against.")
    return hotpotqa.score(benchmark.examples, read_json(predictions, hotpotqa.Predictions))
