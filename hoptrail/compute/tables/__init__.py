"""Answers that are worked out over a table's rows or a list's items."""

from collections.abc import Callable
from functools import partial

from hoptrail.compute.tables.calculations import Computation
from hoptrail.compute.tables.cells import read_rows
from hoptrail.compute.tables.figures import compute_over_figures
from hoptrail.compute.tables.lists import compute_over_list
from hoptrail.compute.tables.records import compare_named_rows, compute_over_set
from hoptrail.core.answer import NO_READING
from hoptrail.core.trail import Retrieval
from hoptrail.question.analysis import AnalyzedQuestion
from hoptrail.question.wording import Unsure

__all__ = ["Computation", "compute_over_rows"]


def compute_over_rows(question: AnalyzedQuestion, found: Retrieval) -> Computation | None:
    """Return the computed answer, one without text to withhold any, or None to leave it to the readers."""
    gathered, rows = found.result.set, read_rows([*found.rows, *found.members])
    is_list = bool(found.members) and not found.members[0].row
    attempts: list[Callable[[], Computation | None]] = [partial(compare_named_rows, question, rows)]
    if gathered and is_list:
        attempts.append(partial(compute_over_list, question, found.members, gathered.complete))
    elif gathered and rows:
        attempts.append(partial(compute_over_set, question, gathered, read_rows(found.members), rows))
    attempts.append(partial(compute_over_figures, question, rows))
    is_unsure = False
    for attempt in attempts:
        try:
            if result := attempt():
                return result
        except Unsure:
            is_unsure = True
    # Where prose is in the best chain, it may state what the rows could not give.
    chain = found.trails[0].passages if found.trails else ()
    is_about_rows = bool(chain) and all(passage.row or passage in found.members for passage in chain)
    return Computation(NO_READING, ()) if is_unsure and is_about_rows else None
