"""Fitting the model that finds the clauses which a reader needs, on gold chains."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hoptrail.core.settings import Settings
from hoptrail.core.subjects import mentions
from hoptrail.eval.examples import Example
from hoptrail.question.analysis import analyze
from hoptrail.reader import clause_features as features
from hoptrail.reader.clause_features import CLAUSE_NAMES, Clause, Draft, clause_rows
from hoptrail.reader.clauses import is_aside
from hoptrail.reader.condenser import CLAUSE_WEIGHTS
from hoptrail.runtime.embedder import load_embedder
from hoptrail.runtime.threads import model_threads
from hoptrail.train.table import Table

_OPTIONS = {
    "objective": "cross_entropy",
    "num_iterations": 300,
    "learning_rate": 0.05,
    "num_leaves": 31,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.5,
    "lambda_l2": 5,
}
# What a clause is worth beside one with the answer. Chosen on HotpotQA's tuning questions.
_CONTEXT, _COMPARED = 0.1, 0.5


def fit_clauses(examples: Sequence[Example], settings: Settings, seed: int, out: Path) -> None:
    embedder = load_embedder(settings)
    chains = ((example, example.gold_passages) for example in examples)
    table = Table.joined(_table(e, Draft(e.question, chain, embedder)) for e, chain in chains if chain)
    table.fit(_OPTIONS, seed, model_threads(settings)).save(out / CLAUSE_WEIGHTS)


def _table(example: Example, draft: Draft) -> Table:
    cited = np.array([(c.sentence.passage.title, c.sentence.index) in example.facts for c in draft.clauses])
    possible = cited | (not example.facts)
    if analyze(example.question).is_side_by_side:
        needed = _COMPARED * cited * np.array(list(map(_may_be_compared, draft.clauses)))
    else:
        stating = possible & np.array([_has_answer(c, example.answers[:1]) for c in draft.clauses])
        needed = stating / max(1, stating.sum()) ** 0.5  # any one of several may do
    context = _CONTEXT * possible * np.array(list(map(_is_context, draft.clauses)))
    return Table.of(CLAUSE_NAMES, [clause_rows(draft)], np.maximum(needed, context).tolist(), fold=0)


def _has_answer(clause: Clause, answers: Sequence[str]) -> bool:
    spans = (span for answer in answers for span in mentions(answer, clause.sentence.text))
    return any(start < clause.span[1] and clause.span[0] < end for start, end in spans)


def _is_context(clause: Clause) -> bool:
    """Whether it echoes the question, or names the bridge."""
    return features.clause_coverage(clause) > 0 or features.holds_other_subject(clause) > 0.5


def _may_be_compared(clause: Clause) -> bool:
    return not is_aside(clause.text) or bool(features.asks_of_life(clause) and features.fresh_years(clause))
