"""A run as one HTML page, which loads nothing and runs no script."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hoptrail.core.answer import SearchResult
from hoptrail.eval.mistakes import Graded, Mistake
from hoptrail.eval.report.plots import plots
from hoptrail.eval.retrieval import is_relevant


def report(
    record: Mapping[str, Any],
    scores: Mapping[str, Any],
    results: Sequence[SearchResult],
    graded: Sequence[Graded],
    mistakes: Sequence[Mistake],
) -> str:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    pages.filters["percent"] = lambda share: f"{100 * share:.1f}"
    pages.tests |= {"relevant_to": is_relevant}
    return pages.get_template("report.html").render(
        scores=scores,
        plots=plots(scores, results, graded),
        mistakes=mistakes,
        record=json.dumps(record, indent=2, ensure_ascii=False),
    )
