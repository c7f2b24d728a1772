"""From each question's figures to a benchmark's scores."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from hoptrail.core.answer import Answer
from hoptrail.core.errors import InputError
from hoptrail.eval.answers import RIGHT_ABOVE, Overlap, calibration_error
from hoptrail.eval.benchmarks import Benchmark, read_benchmark
from hoptrail.eval.documents import OUTCOMES
from hoptrail.eval.examples import Example
from hoptrail.eval.formats.format import Figures, Prediction
from hoptrail.eval.intervals import columns, interval, summary


@dataclass(frozen=True)
class Marked:
    example: Example
    overlap: Overlap
    figures: Figures
    """The official ones."""

    @property
    def answer_figures(self) -> Figures:
        outcomes = {name: self.figures[name] for name in OUTCOMES if name in self.figures}
        return {"em": float(self.overlap.exact), "f1": self.overlap.f1} | outcomes

    @property
    def is_mistake(self) -> bool:
        """Whether the answer is wrong, or is withheld though the question has one."""
        if "wrong" in self.figures:
            return bool(self.figures["wrong"]) or self.figures.get("right") == 0
        return self.overlap.f1 <= RIGHT_ABOVE


def marked(benchmark: Benchmark, predictions: Mapping[str, Prediction]) -> list[Marked]:
    """Every question that has a label. One without a prediction scores 0."""
    format = benchmark.format
    pairs = ((e, predictions.get(e.id, Prediction())) for e in benchmark.examples if e.answers)
    return [Marked(e, format.overlap(e, given), format.figures(e, given)) for e, given in pairs]


def scores(marks: Sequence[Marked], seed: int) -> dict[str, Any]:
    """The official figures, then the answers' by group and by hop count."""
    found = _summary([mark.figures for mark in marks], seed)
    groups, hops = _split(marks, lambda e: e.group), _split(marks, lambda e: str(e.hops or ""))
    for name, parts in (("by_group", groups), ("by_hops", hops)):
        if len(parts) > 1:
            found[name] = {part: _summary(rows, seed) for part, rows in parts.items()}
    for name in ("em", "f1") if len(groups) > 1 else ():
        found[f"macro_{name}"] = fmean(group[name] for group in found["by_group"].values())
        found["intervals"][f"macro_{name}"] = interval(
            *(columns(g)[name] for g in groups.values()), seed=seed
        )
    return found


def confidences(graded: Iterable[tuple[Marked, Answer]]) -> list[tuple[float, Marked]]:
    """Of the answers that were given, and have one."""
    return [(a.confidence, mark) for mark, a in graded if a.answer and a.confidence is not None]


def calibration(graded: Iterable[tuple[Marked, Answer]]) -> dict[str, float]:
    if not (given := confidences(graded)):
        return {}
    return {
        "ece": calibration_error([(confidence, not mark.is_mistake) for confidence, mark in given]),
        "ece_exact": calibration_error(
            [(confidence, bool(mark.overlap.exact)) for confidence, mark in given]
        ),
    }


def score_file(gold: Path, predictions: Path, seed: int) -> tuple[dict[str, Any], dict[str, Any]]:
    """All the scores, and those of them that the benchmark's own scorer gives."""
    benchmark = read_benchmark(gold)
    given = benchmark.format.predictions(predictions)
    if not (marks := marked(benchmark, given)):
        raise InputError(f"{gold} has no answers, so it cannot be scored against.")
    if given and not any(example.id in given for example in benchmark.examples):
        raise InputError(f"No id in {predictions} is one of {gold}; check that they belong together.")
    found, official = scores(marks, seed), [*columns([mark.figures for mark in marks])]
    official += ["by_group", "macro_em", "macro_f1"] if benchmark.format.scores_by_group else []
    return found, {name: found[name] for name in official if name in found}


def _summary(rows: Sequence[Figures], seed: int) -> dict[str, Any]:
    """Summarise the figures, and count the questions behind `right`, which may be fewer than all."""
    found = summary(rows, seed)
    if "wrong" in found:
        found["answerable"] = sum("right" in row for row in rows)
    return found


def _split(marks: Sequence[Marked], key: Callable[[Example], str]) -> dict[str, list[Figures]]:
    parts = defaultdict(list)
    for mark in marks:
        parts[key(mark.example) or "other"].append(mark.answer_figures)
    return dict(sorted(parts.items()))
