"""Fitting the evidence models, on gold chains with their supporting facts."""

import random
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from hoptrail.core.errors import InputError
from hoptrail.core.settings import Settings
from hoptrail.core.tasks import Progress
from hoptrail.eval.examples import Example
from hoptrail.evidence.features import EVIDENCE, Case, Sentence, evidence_rows
from hoptrail.evidence.selector import EVIDENCE_WEIGHTS
from hoptrail.runtime.embedder import load_embedder
from hoptrail.runtime.threads import model_threads
from hoptrail.train.table import Table

_TREE_OPTIONS = {
    "num_iterations": 300,
    "learning_rate": 0.04,
    "num_leaves": 24,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.6,
    "lambda_l2": 5,
}

_MOST_LESSONS = 20_000  # the networks hold theirs in memory, at about 100 kB each

Labelled = tuple[Case, list[Sentence], str]
"""A case, its supporting sentences, and the answer if the case hides it."""


def fit_evidence(
    examples: Sequence[Example], settings: Settings, seed: int, progress: Progress, out: Path
) -> None:
    # torch would slow the start of every command.
    from hoptrail.evidence.networks.fitting import TrainingExample, fit_network
    from hoptrail.evidence.networks.trained import NETWORKS, save_network, weights_name

    shuffled = random.Random(seed).sample(examples, len(examples))
    if not (cases := [case for example in shuffled if example.facts for case in _cases(example)]):
        raise InputError("No file has supporting facts; name one in HotpotQA's layout too.")
    table = Table.joined(_table(case, supporting) for case, supporting, _ in cases)
    table.fit(_TREE_OPTIONS, seed, model_threads(settings)).save(out / EVIDENCE_WEIGHTS)
    embedder = load_embedder(settings)
    lessons = [TrainingExample.of(*case, embedder) for case in cases[:_MOST_LESSONS]]
    for model, kind in NETWORKS.items():
        save_network(fit_network(kind, lessons, seed, progress), out / weights_name(model))


def refit_evidence(
    examples: Sequence[Example], settings: Settings, seed: int, progress: Progress, out: Path
) -> None:
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="hoptrail-train-") as scratch:
        fit_evidence(examples, settings, seed, progress, Path(scratch))
        for others in filter(Path.is_file, settings.weights_dir.iterdir()):
            if not (out / others.name).exists():
                shutil.copyfile(others, out / others.name)
        for fitted in Path(scratch).iterdir():
            shutil.copyfile(fitted, out / fitted.name)


def _cases(example: Example) -> Iterator[Labelled]:
    """With the answer and without, as evidence is also chosen before there is one."""
    passages = example.gold_passages
    answer = next(iter(example.answers), "")
    for told, hidden in ((answer, ""), (None, answer)) if passages else ():
        case = Case(example.question, passages, told)
        yield case, [s for s in case.all if (s.passage.title, s.index) in example.facts], hidden


def _table(case: Case, supporting: Sequence[Sentence]) -> Table:
    return Table.of(
        EVIDENCE.names, [evidence_rows(case)], [sentence in supporting for sentence in case.all], fold=0
    )
