"""Fitting every shipped weight from benchmark files."""

import logging
import math
import random
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from hoptrail.core.errors import InputError
from hoptrail.core.settings import Settings
from hoptrail.core.tasks import Progress, Result, task_map, tracked
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.eval.examples import Example
from hoptrail.index.build import Builder
from hoptrail.index.sources import check_sources
from hoptrail.reader.calibration import CALIBRATION
from hoptrail.reader.panel import CHOICE_WEIGHTS, GATE_WEIGHTS
from hoptrail.retriever.review import REVIEW_WEIGHTS
from hoptrail.retriever.scoring import CHAIN_WEIGHTS, STEP_WEIGHTS
from hoptrail.runtime.cross_encoder import CROSS_ENCODER_ADAPTER
from hoptrail.runtime.threads import model_threads, per_worker
from hoptrail.runtime.trees import Trees
from hoptrail.train.chains import CHAIN_OPTIONS, chain_table, fold_folder
from hoptrail.train.clauses import fit_clauses
from hoptrail.train.composed import compose
from hoptrail.train.corpora import all_paragraphs
from hoptrail.train.cross_encoder import fit_cross_encoder, hard_negatives
from hoptrail.train.documents import DocumentSet
from hoptrail.train.episodes import FOLDS, UNSEEN, Episode, Indexes, make_episodes, tuning_episodes
from hoptrail.train.evidence import fit_evidence
from hoptrail.train.readings import CHOICE_OPTIONS, GATE_OPTIONS, Withheld, calibrated, hear
from hoptrail.train.reviews import REVIEW_OPTIONS, review_table
from hoptrail.train.steps import STEP_OPTIONS, step_table, without_easy_negatives
from hoptrail.train.table import Table

# The later models are smaller, and their rows far slower to make, so they learn from some of the episodes.
_SEARCHED_SHARE, _REVIEWED_SHARE = 0.5, 0.25
_READ_SHARES = {Withheld.NOTHING: 1, Withheld.PASSAGE: 0.7, Withheld.SENTENCE: 0.4}
_CALIBRATION_SHARE, _DOCUMENT_SHARE = 0.25, 0.45

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Training:
    settings: Settings
    episodes_per_file: int
    readings: int
    seed: int
    workers: int
    progress: Progress

    def fit(
        self,
        benchmarks: Sequence[Path],
        documents: Sequence[Path],
        haystack: Sequence[Path],
        tune: Path | None,
        out: Path,
        loop_only: bool = False,
    ) -> None:
        """Write the weights to `out`, once all of them are fitted. `loop_only` copies the readers' own."""
        check_sources(haystack)
        files = [labelled_examples(path) for path in benchmarks]
        tuning = [example for example in labelled_examples(tune) if any(example.answers)] if tune else []
        sets = [
            DocumentSet.read(path, math.ceil(_DOCUMENT_SHARE * self.episodes_per_file), self.seed)
            for path in documents
        ]
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="hoptrail-train-") as folder:
            scratch = Path(folder)
            for weights in filter(Path.is_file, self.settings.weights_dir.iterdir()) if loop_only else ():
                shutil.copyfile(weights, scratch / weights.name)
            episodes = self._episodes(files, haystack, scratch)
            self._loop([*episodes, *self._document_episodes(sets, scratch)], scratch)
            if not loop_only:
                fit_evidence(list(chain(*files)), self.settings, self.seed, self.progress, scratch)
                fit_clauses(list(chain(*files)), self.settings, self.seed, scratch)
                self._panel(episodes, tuning, scratch)
            for weights in filter(Path.is_file, scratch.iterdir()):
                shutil.copyfile(weights, out / weights.name)
            shutil.copytree(scratch / CROSS_ENCODER_ADAPTER, out / CROSS_ENCODER_ADAPTER, dirs_exist_ok=True)

    def _episodes(
        self, files: Sequence[Sequence[Example]], haystack: Sequence[Path], scratch: Path
    ) -> list[Episode]:
        indexes, per_file = Indexes(scratch), self.episodes_per_file
        half = math.ceil(per_file / 2)
        # One-hop questions are easier, and teach less.
        counts = [per_file if any(len(example.gold) > 1 for example in file) else half for file in files]
        if composed := compose(all_paragraphs(chain(*files), haystack), half, self.seed):
            files, counts = [*files, composed], [*counts, len(composed)]
        indexes.build(files, haystack, self._builder(scratch))
        return make_episodes(files, counts, indexes, self.seed)

    def _document_episodes(self, sets: Sequence[DocumentSet], scratch: Path) -> Iterator[Episode]:
        for number, documents in enumerate(sets):
            documents.build(builder := self._builder(scratch / f"documents-{number}"))
            yield from documents.episodes(builder, self.seed)

    def _builder(self, path: Path) -> Builder:
        return Builder(path, self.settings, progress=self.progress, run=task_map(self.workers), skip_bad=True)

    def _loop(self, episodes: Sequence[Episode], scratch: Path) -> None:
        """Each stage must learn from the mistakes that the one before makes on what it has not seen."""
        worker = per_worker(self.settings, self.workers)
        steps = Table.joined(self._each("Following gold chains", partial(step_table, worker), episodes))
        steps = without_easy_negatives(steps, self.seed, model_threads(self.settings))
        for fold in range(FOLDS + 1):
            fold_folder(scratch, fold).mkdir()
            self._fit(fold_folder(scratch, fold) / STEP_WEIGHTS, steps.outside(fold), STEP_OPTIONS)
        shutil.copy(fold_folder(scratch, UNSEEN) / STEP_WEIGHTS, scratch)

        shuffled = random.Random(self.seed).sample(episodes, len(episodes))
        searched, reviewed = (
            math.ceil(share * len(episodes)) for share in (_SEARCHED_SHARE, _REVIEWED_SHARE)
        )
        chains = self._each(
            "Searching with held-out models", partial(chain_table, worker, scratch), shuffled[:searched]
        )
        self._fit(scratch / CHAIN_WEIGHTS, Table.joined(chains), CHAIN_OPTIONS)
        self._cross_encoder([*shuffled[:searched], *shuffled[searched + reviewed :]], scratch)
        self._review(shuffled[searched:][:reviewed], scratch)

    def _cross_encoder(self, episodes: Sequence[Episode], scratch: Path) -> None:
        """Documents are what the published model knows least, so they get two thirds of the episodes."""
        documents = [episode for episode in episodes if episode.parts]
        others = [episode for episode in episodes if not episode.parts][: len(documents) // 2 or None]
        work = partial(hard_negatives, per_worker(self.settings, self.workers), scratch)
        groups = list(filter(None, self._each("Mining hard negatives", work, [*documents, *others])))
        fit_cross_encoder(groups, self.settings, self.seed, self.progress, scratch / CROSS_ENCODER_ADAPTER)

    def _review(self, episodes: Sequence[Episode], scratch: Path) -> None:
        work = partial(review_table, per_worker(self.settings, self.workers), scratch)
        reviews = Table.joined(self._each("Reviewing doubts", work, episodes))
        self._fit(scratch / REVIEW_WEIGHTS, reviews, REVIEW_OPTIONS)

    def _panel(self, episodes: Sequence[Episode], tuning: Sequence[Example], scratch: Path) -> None:
        shuffled = [e for e in random.Random(self.seed).sample(episodes, len(episodes)) if any(e.answers)]
        held_back = math.ceil(self.readings * _CALIBRATION_SHARE)
        if tuning:
            unseen = tuning_episodes(tuning, scratch / "tuning", self.settings)[:held_back]
        else:
            unseen = shuffled[::-1][: min(held_back, len(shuffled) // 4)]
            shuffled = [episode for episode in shuffled if all(episode.gold != one.gold for one in unseen)]

        work, heard = partial(hear, per_worker(self.settings, self.workers), scratch), []
        for withheld, share in _READ_SHARES.items():
            stage = f"Reading with {withheld.name.lower()} withheld"
            heard += self._each(stage, partial(work, withheld), shuffled[: math.ceil(share * self.readings)])
        gate = self._fit(scratch / GATE_WEIGHTS, Table.joined(one.gate for one in heard), GATE_OPTIONS)
        choices = Table.joined(table for one in heard for table in one.choices.values())
        chooser = self._fit(scratch / CHOICE_WEIGHTS, choices, CHOICE_OPTIONS)
        heard = self._each("Calibrating", partial(work, Withheld.NOTHING), unseen)
        calibrated(heard, gate, chooser).save(scratch / CALIBRATION)

    def _each(
        self, stage: str, work: Callable[[Episode], Result], episodes: Sequence[Episode]
    ) -> list[Result]:
        return list(tracked(task_map(self.workers)(work, episodes), self.progress, stage, len(episodes)))

    def _fit(self, path: Path, table: Table, options: Mapping[str, Any]) -> Trees:
        log.info("Fitting %s on %s rows.", path.name, f"{len(table.rows):,}")
        model = table.fit(options, self.seed, model_threads(self.settings))
        model.save(path)
        return model


def labelled_examples(path: Path) -> list[Example]:
    examples = [e for e in read_benchmark(path).examples if e.gold and all(gold.text for gold in e.gold)]
    if not examples:
        raise InputError(
            f"{path} has no question with its gold paragraphs, so there is nothing to learn from it."
        )
    return examples
