"""The report's plots, as points for its template to draw."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import fmean, median
from typing import Any

import numpy as np

from hoptrail.core.answer import SearchResult
from hoptrail.eval.answers import confidence_bin
from hoptrail.eval.mistakes import Graded
from hoptrail.eval.retrieval import RETRIEVAL_FIGURES
from hoptrail.eval.scoring import confidences

_MOST_POINTS = 200


@dataclass(frozen=True)
class Bars:
    title: str
    x_label: str
    y_label: str
    series: Sequence[str]
    groups: Mapping[str, Sequence[float]]
    top: float


@dataclass(frozen=True)
class Curve:
    """Both axes run from 0 to 1."""

    title: str
    x_label: str
    y_label: str
    points: Sequence[tuple[float, float, int]]
    """With the number of questions behind each."""
    diagonal: bool = False


def plots(
    scores: Mapping[str, Any], results: Sequence[SearchResult], graded: Sequence[Graded]
) -> list[Bars | Curve]:
    outcomes = [(confidence, not mark.is_mistake) for confidence, mark in confidences(graded)]
    return [
        *([_recall(scores["retrieval"]["by_hops"])] if "by_hops" in scores["retrieval"] else []),
        *([_calibration(outcomes), _coverage(outcomes, len(graded))] if outcomes else []),
        _times(results),
    ]


def _recall(by_hops: Mapping[str, Mapping[str, Any]]) -> Bars:
    names = ("r@2", "r@5", "chain_em")
    groups = {
        f"{hops} (n={row['questions']})": [100 * row[n] for n in names] for hops, row in by_hops.items()
    }
    return Bars(
        "Recall by hop count", "Gold passages", "%", [RETRIEVAL_FIGURES[n] for n in names], groups, 100
    )


def _calibration(outcomes: Sequence[tuple[float, bool]]) -> Curve:
    bins = defaultdict(list)
    for outcome in sorted(outcomes):
        bins[confidence_bin(outcome[0])].append(outcome)
    points = [
        (fmean(c for c, _ in some), fmean(right for _, right in some), len(some)) for some in bins.values()
    ]
    return Curve("Calibration", "Confidence, %", "Right, %", points, diagonal=True)


def _coverage(outcomes: Sequence[tuple[float, bool]], questions: int) -> Curve:
    surest = sorted(outcomes, key=lambda outcome: -outcome[0])
    points = [(n / questions, right / n, n) for n, right in enumerate(accumulate(r for _, r in surest), 1)]
    some = points[:: -1 - len(points) // _MOST_POINTS][::-1]
    return Curve("Accuracy against coverage", "Answered, surest first, %", "Right, %", some)


def _times(results: Sequence[SearchResult]) -> Bars:
    stages = {stage: [result.timings_ms[stage] for result in results] for stage in results[0].timings_ms}
    groups = {stage: [median(ms), float(np.quantile(ms, 0.95))] for stage, ms in stages.items() if any(ms)}
    longest = max((slow for _, slow in groups.values()), default=1)
    top = next(step * 10**power for power in range(12) for step in (4, 8, 20) if step * 10**power >= longest)
    return Bars("Time by stage", "", "ms", ["Median", "95th percentile"], groups, top)
