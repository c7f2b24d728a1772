"""Fitting every shipped weight from benchmark files."""

import logging
import math
import random
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from hoptrail.core.errors import InputError
from hoptrail.core.settings import Settings
from hoptrail.core.tasks import Progress, task_map, tracked
from hoptrail.eval.benchmarks import Example, read_benchmark
from hoptrail.index.sources import check_sources
from hoptrail.reader.evidence import EVIDENCE_WEIGHTS
from hoptrail.retriever.review import REVIEW_WEIGHTS
from hoptrail.retriever.scoring import CHAIN_WEIGHTS, STEP_WEIGHTS
from hoptrail.runtime.threads import model_threads, per_worker
from hoptrail.runtime.trees import Trees
from hoptrail.train.chains import CHAIN_OPTIONS, chain_table, fold_folder
from hoptrail.train.composed import compose
from hoptrail.train.corpora import all_paragraphs
from hoptrail.train.episodes import FOLDS, Episode, Indexes, make_episodes
from hoptrail.train.evidence import EVIDENCE_OPTIONS, evidence_table
from hoptrail.train.reviews import REVIEW_OPTIONS, review_table
from hoptrail.train.steps import STEP_OPTIONS, step_table, without_easy_negatives
from hoptrail.train.table import Table

# The later models are smaller, and their rows far slower to make, so they learn from some of the episodes.
_SEARCHED_SHARE, _REVIEWED_SHARE = 0.6, 0.28

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Training:
    settings: Settings
    episodes_per_file: int
    seed: int
    workers: int
    progress: Progress

    def fit(self, benchmarks: Sequence[Path], haystack: Sequence[Path], out: Path) -> None:
        """Write the weights to `out`, once all of them are fitted."""
        check_sources(haystack)
        files = [_labelled_examples(path) for path in benchmarks]
        out.mkdir(parents=True, exist_ok=True)
        weights = {EVIDENCE_WEIGHTS: self._evidence([example for file in files for example in file])}
        with tempfile.TemporaryDirectory(prefix="hoptrail-train-") as scratch:
            weights |= self._loop(files, haystack, Path(scratch))
        for name, model in weights.items():
            model.save(out / name)

    def _evidence(self, examples: Sequence[Example]) -> Trees:
        tables = [evidence_table(example) for example in examples if example.facts]
        if not tables:
            raise InputError("No file has supporting facts; name one in HotpotQA's layout too.")
        return self._fitted(EVIDENCE_WEIGHTS, Table.joined(tables), EVIDENCE_OPTIONS)

    def _loop(
        self, files: Sequence[Sequence[Example]], haystack: Sequence[Path], scratch: Path
    ) -> dict[str, Trees]:
        indexes, worker = Indexes(scratch), per_worker(self.settings, self.workers)
        per_file, half = self.episodes_per_file, math.ceil(self.episodes_per_file / 2)
        # One-hop questions are easier, and teach less.
        counts = [per_file if any(len(example.gold) > 1 for example in file) else half for file in files]
        if composed := compose(all_paragraphs(chain(*files), haystack), half, self.seed):
            files, counts = [*files, composed], [*counts, len(composed)]
        indexes.build(files, haystack, self.settings, self.progress)
        episodes = make_episodes(files, counts, indexes, self.seed)

        steps = self._table("Following gold chains", partial(step_table, worker), episodes)
        steps = without_easy_negatives(steps, self.seed, model_threads(self.settings))
        self._fit_held_out(STEP_WEIGHTS, steps, STEP_OPTIONS, scratch)
        searched = self._share(episodes, _SEARCHED_SHARE)
        chains = self._table(
            "Searching with held-out models", partial(chain_table, worker, scratch), searched
        )
        self._fit_held_out(CHAIN_WEIGHTS, chains, CHAIN_OPTIONS, scratch)
        reviewed = self._share(episodes, _REVIEWED_SHARE)
        reviews = self._table("Reviewing doubts", partial(review_table, worker, scratch), reviewed)
        return {
            STEP_WEIGHTS: self._fitted(STEP_WEIGHTS, steps, STEP_OPTIONS),
            CHAIN_WEIGHTS: self._fitted(CHAIN_WEIGHTS, chains, CHAIN_OPTIONS),
            REVIEW_WEIGHTS: self._fitted(REVIEW_WEIGHTS, reviews, REVIEW_OPTIONS),
        }

    def _share(self, episodes: Sequence[Episode], share: float) -> list[Episode]:
        return random.Random(self.seed).sample(episodes, math.ceil(share * len(episodes)))

    def _fit_held_out(self, name: str, table: Table, options: Mapping[str, float], scratch: Path) -> None:
        """The next stage must learn from the mistakes that a model makes on questions it has not seen."""
        for fold in range(FOLDS):
            fold_folder(scratch, fold).mkdir(exist_ok=True)
            model = self._fitted(f"{name} without fold {fold + 1}", table.outside(fold), options)
            model.save(fold_folder(scratch, fold) / name)

    def _table(self, stage: str, work: Callable[[Episode], Table], episodes: Sequence[Episode]) -> Table:
        return Table.joined(
            tracked(task_map(self.workers)(work, episodes), self.progress, stage, len(episodes))
        )

    def _fitted(self, name: str, table: Table, options: Mapping[str, float]) -> Trees:
        log.info("Fitting %s on %s rows.", name, f"{len(table.rows):,}")
        return table.fit(options, self.seed, model_threads(self.settings))


def _labelled_examples(path: Path) -> list[Example]:
    examples = [e for e in read_benchmark(path).examples if e.gold and all(gold.text for gold in e.gold)]
    if not examples:
        raise InputError(
            f"{path} has no question with its gold paragraphs, so there is nothing to learn from it."
        )
    return examples
