"""Hit@1, Hit@5 and the time of `search` on real documents, against hybrid search with a reranker.

python benchmarks/documents.py DATA SCRATCH --split dev --sets syllabi manuals papers covid wiki --limit 400

`docs/evaluation.md` describes the DATA folder and the baseline. Indexes that are in SCRATCH are reused.
"""

import argparse
import tarfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean, median

from hoptrail.api import Hoptrail
from hoptrail.cli.console import showing_progress
from hoptrail.core.answer import RankedPassage
from hoptrail.core.passage import Passage
from hoptrail.core.settings import Settings
from hoptrail.core.tasks import task_map, tracked
from hoptrail.core.text import terms
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.eval.examples import Example
from hoptrail.eval.retrieval import HIT_FIGURES, hit_figures
from hoptrail.index.bm25 import Query
from hoptrail.index.build import Builder
from hoptrail.index.corpus import Corpus
from hoptrail.runtime.cross_encoder import CrossEncoder
from hoptrail.runtime.devices import Device
from hoptrail.runtime.encoder import DEFAULT_TRANSFORMER, load_encoder
from hoptrail.runtime.models import converted
from hoptrail.runtime.threads import model_threads, per_worker

SETS = ("syllabi", "manuals", "papers", "covid", "wiki")
RERANKER, CANDIDATES_EACH = "cross-encoder/ms-marco-MiniLM-L6-v2", 20
WARM_UP = "What is this document about, and who wrote it?"

Figures = dict[str, float]


class Product:
    def __init__(self, index: Path, settings: Settings) -> None:
        self.corpus, self.settings = Corpus.open(index, settings), settings

    def search(self, question: str, within: Sequence[str]) -> Sequence[RankedPassage]:
        # A new object keeps the models, but nothing of earlier questions, as the baseline keeps nothing.
        return Hoptrail(self.corpus, self.settings).search(question, within=within).passages


class Baseline:
    """BM25's and the transformer's best passages, reranked. Its corpus and reranker are its own copies."""

    def __init__(self, index: Path, settings: Settings) -> None:
        self.corpus = Corpus.open(index, settings)
        self.encoder = load_encoder(self.corpus.embedder, settings)
        self.reranker = CrossEncoder(converted(RERANKER, "cross-encoder", settings), Device.of(settings))

    def search(self, question: str, within: Sequence[str]) -> Sequence[Passage]:
        corpus = self.corpus.within(within)
        query = Query(tuple((term, 1.0) for term in dict.fromkeys(terms(question))))
        sparse = corpus.search(query, CANDIDATES_EACH)
        dense = corpus.nearest(self.encoder.embed([question])[0], CANDIDATES_EACH)
        passages = [corpus.passages[number] for number in dict.fromkeys([*sparse, *dense])]
        scores = self.reranker.score([(question, passage.titled_text) for passage in passages])
        return [passages[at] for at in sorted(range(len(passages)), key=lambda at: -scores[at])]


SYSTEMS: dict[str, type[Product | Baseline]] = {"Hoptrail": Product, "Baseline": Baseline}


@cache
def warmed_up(name: str, index: Path, settings: Settings) -> Product | Baseline:
    system = SYSTEMS[name](index, settings)
    system.search(WARM_UP, ())
    return system


@dataclass(frozen=True)
class Trial:
    """Puts one question to each system. They take turns to go first, as the second finds pages in memory."""

    index: Path
    settings: Settings
    names: Sequence[str]

    def __call__(self, numbered: tuple[int, Example]) -> dict[str, Figures]:
        number, example = numbered
        systems = {name: warmed_up(name, self.index, self.settings) for name in self.names}
        figures = {}
        for name in self.names[::-1] if number % 2 else self.names:
            start = time.perf_counter()
            ranked = systems[name].search(example.question, example.within)
            milliseconds = 1000 * (time.perf_counter() - start)
            figures[name] = hit_figures(example, ranked) | {"ms": milliseconds}
        return figures


def built_index(archive: Path, scratch: Path, settings: Settings) -> Path:
    files, index, finished = scratch / "files", scratch / "index", scratch / "built"
    # An index can be searched before it has its vectors, so its being there does not prove it whole.
    if not (finished.exists() and index.exists()):
        finished.unlink(missing_ok=True)
        with tarfile.open(archive) as packed:
            packed.extractall(files, filter="data")
        with showing_progress() as progress:
            Builder(index, settings, progress=progress, run=task_map(model_threads(settings))).build([files])
        finished.touch()
    return index


def table_rows(name: str, index: Path, arguments: argparse.Namespace, settings: Settings) -> Iterator[str]:
    examples = read_benchmark(arguments.data / name / f"{arguments.split}.jsonl.gz").examples
    examples = [example for example in examples if example.evidence][: arguments.limit]
    if not examples:
        raise SystemExit(f"No question of {name} has evidence; leave it out of --sets.")
    corpus, systems = Corpus.open(index, settings), ["Hoptrail"]
    if name in arguments.baseline_for:
        if corpus.embedder != DEFAULT_TRANSFORMER:
            raise SystemExit(f"{index} lacks the baseline's vectors; leave {name} out of --baseline-for.")
        systems.append("Baseline")
    trial = Trial(index, per_worker(settings, arguments.workers), systems)
    with showing_progress() as progress:
        trials = task_map(arguments.workers)(trial, enumerate(examples))
        results = list(tracked(trials, progress, name, len(examples)))
    for system in systems:
        rows = [result[system] for result in results]
        hits = [f"{100 * fmean(row[figure] for row in rows):.1f}" for figure in HIT_FIGURES]
        milliseconds = f"{median(row['ms'] for row in rows):.0f}" if arguments.workers == 1 else ""
        yield table_row(f"`{name}`", f"{len(corpus):,}", f"{len(rows):,}", system, *hits, milliseconds)


def table_row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def parsed_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--sets", nargs="+", default=SETS, metavar="SET")
    parser.add_argument("--limit", type=int, help="take only the first questions with evidence of each set")
    parser.add_argument("--workers", type=int, default=1, help="with more than one, times are left out")
    baseline = parser.add_mutually_exclusive_group()
    baseline.add_argument("--baseline-for", nargs="+", metavar="SET", help="run the baseline only on these")
    baseline.add_argument("--no-baseline", action="store_const", const=(), dest="baseline_for")
    arguments = parser.parse_args()
    if arguments.baseline_for is None:
        arguments.baseline_for = arguments.sets
    return arguments


def main() -> None:
    arguments, settings = parsed_arguments(), Settings.load()
    indexes = {
        name: built_index(
            arguments.data / name / f"{arguments.split}-files.tar.gz",
            arguments.scratch / name / arguments.split,
            settings,
        )
        for name in arguments.sets
    }
    columns = ["Set", "Passages", "Questions", "System", *HIT_FIGURES.values(), "Median ms"]
    print(table_row(*columns), "|---" * len(columns) + "|", sep="\n", flush=True)
    for name, index in indexes.items():
        print(*table_rows(name, index, arguments, settings), sep="\n", flush=True)


if __name__ == "__main__":
    main()
