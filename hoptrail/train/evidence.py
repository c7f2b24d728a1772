"""Fitting the evidence selector, on gold chains with their supporting facts."""

from hoptrail.eval.benchmarks import Example
from hoptrail.index.documents import Document
from hoptrail.reader.features.evidence import EVIDENCE, Case
from hoptrail.train.table import Table

EVIDENCE_OPTIONS = {
    "num_iterations": 300,
    "learning_rate": 0.03,
    "num_leaves": 24,
    "min_data_in_leaf": 30,
    "feature_fraction": 0.6,
    "lambda_l2": 5,
}


def evidence_table(example: Example) -> Table:
    passages = [passage for gold in example.gold for passage in Document.of(gold.title, gold.text).passages()]
    case = Case(example.question, passages, next(iter(example.answers), None))
    labels = [(sentence.passage.title, sentence.index) in example.facts for sentence in case.all]
    return Table.of(
        EVIDENCE.names, [EVIDENCE.matrix(sentences) for sentences in case.sentences], labels, fold=0
    )
