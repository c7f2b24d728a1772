"""Fitting every shipped weight from benchmark files."""

import logging
import math
import random
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from hoptrail.core.errors import InputError
from hoptrail.core.settings import Preset, Settings
from hoptrail.core.tasks import Progress, Result, Task, task_map, tracked
from hoptrail.eval.answers import RIGHT_ABOVE, calibration_error
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.eval.examples import Example
from hoptrail.index.build import Builder
from hoptrail.index.sources import check_sources
from hoptrail.reader.verifier import VERIFIER_WEIGHTS, Verifier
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
from hoptrail.train.echoes import fit_echoes
from hoptrail.train.episodes import FOLDS, UNSEEN, Episode, Indexes, make_episodes, tuning_episodes
from hoptrail.train.evidence import fit_evidence
from hoptrail.train.reviews import REVIEW_OPTIONS, review_table
from hoptrail.train.steps import STEP_OPTIONS, step_table, without_easy_negatives
from hoptrail.train.table import Table
from hoptrail.train.verifier import (
    VERIFIER_OPTIONS,
    TrainingQuestion,
    drills,
    for_fitting,
    verifier_table,
    with_near_misses,
)

# The later models are smaller, and their rows far slower to make, so they learn from some of the episodes.
_SEARCHED_SHARE, _REVIEWED_SHARE = 0.5, 0.25
_DOCUMENT_SHARE, _READ_DOCUMENT_SHARE = 0.45, 0.6
# The small generator errs much as the large one does, in a third of the time.
_SMALL_READINGS_PER_READING = 1.5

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
            unseen = self._loop([*episodes, *self._document_episodes(sets, scratch)], scratch)
            if not loop_only:
                fit_evidence(list(chain(*files)), self.settings, self.seed, self.progress, scratch)
                fit_clauses(list(chain(*files)), self.settings, self.seed, scratch)
                every = list(chain(*files, *(documents.examples for documents in sets)))
                fit_echoes(every, self.settings, self.seed, scratch)
                self._verifier(self._verifier_questions(unseen, sets, scratch), scratch)
            if tuning:
                self._check_verifier(tuning, scratch)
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

    def _loop(self, episodes: Sequence[Episode], scratch: Path) -> list[Episode]:
        """Fit each stage on the mistakes of the one before. Return episodes new to the cross-encoder."""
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
        return shuffled[searched:][:reviewed]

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

    def _verifier_questions(
        self, unseen: Sequence[Episode], sets: Sequence[DocumentSet], scratch: Path
    ) -> list[TrainingQuestion]:
        """Mix benchmark and document questions that the cross-encoder was not tuned on."""
        total = math.ceil(self.readings * (1 + _SMALL_READINGS_PER_READING))
        questions, texts = list[TrainingQuestion](), {episode.question for episode in unseen}
        for number, documents in enumerate(sets):
            held_back = documents.held_back(
                math.ceil(_READ_DOCUMENT_SHARE * total / len(sets)), texts, self.seed
            )
            builder = self._builder(scratch / f"held-back-{number}")
            if held_back.examples:
                held_back.build(builder)
                questions += held_back.questions(builder.path)
        questions += [TrainingQuestion(e) for e in unseen if any(e.answers)][: total - len(questions)]
        random.Random(self.seed).shuffle(questions)
        large = [replace(question, preset=self.settings.preset) for question in questions[: self.readings]]
        small = [replace(question, preset=Preset.FAST) for question in questions[self.readings :]]
        return [
            *with_near_misses(large),
            *with_near_misses(small),
            *drills(unseen[::-1], questions, self.readings),
        ]

    def _verifier(self, questions: Sequence[TrainingQuestion], scratch: Path) -> None:
        table = for_fitting(Table.joined(self._read(questions, scratch)))
        self._fit(scratch / VERIFIER_WEIGHTS, table, VERIFIER_OPTIONS)

    def _check_verifier(self, tuning: Sequence[Example], scratch: Path) -> None:
        """Log how well the likeliest answers to the tuning questions are calibrated."""
        episodes = tuning_episodes(tuning, self._builder(scratch / "tuning"))[: self.readings]
        tables = self._read([TrainingQuestion(e, preset=self.settings.preset) for e in episodes], scratch)
        verifier = Verifier.load(scratch)
        scored = (
            zip(verifier.chances(table.rows), table.labels > RIGHT_ABOVE, strict=True) for table in tables
        )
        outcomes = [max(answers, default=(0.0, False)) for answers in scored]
        log.info(
            "Calibration error on %d tuning questions: %.3f.", len(outcomes), calibration_error(outcomes)
        )

    def _read(self, questions: Sequence[TrainingQuestion], scratch: Path) -> list[Table]:
        work = partial(verifier_table, per_worker(self.settings, self.workers), scratch)
        return self._each("Reading", work, questions)

    def _each(self, stage: str, work: Callable[[Task], Result], items: Sequence[Task]) -> list[Result]:
        return list(tracked(task_map(self.workers)(work, items), self.progress, stage, len(items)))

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
